// kernel k
// bytes: 16 of parameters, 0 shared, 0 local, 32 of stack
// range caches: 0
// its blocks run in order
#define ADDRESS(i) AT(ulong, PARAMETERS + 16 + 8 * i)
#define CACHE(i) ((global struct range_cache *)(PARAMETERS + 16) + i)
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void run(ulong envs) {
global struct kernel_env *env = (global struct kernel_env *)AT(ulong, envs + 8 * get_group_id(0));
for (ulong stops = 0, count; (count = serve(env, 0xc0, stops, 0, 0, 0));) {
ulong ready = env->ready, end = ready + 8 * count, shared = env->shared;
uint shared_size = env->shared_size;
for (stops = 0; ready != end; ready += 8) {
global struct thread *t = (global struct thread *)AT(ulong, ready);
ulong stack, v, p; uint top, resume; 
global struct kernel_env *dims = env; goto begin;
{
uint r2;
routine0:;
/* ld.param.b64 */ p = PARAMETERS + 0;AT(ulong, stack + 16) = (ulong)(ulong)(AT(ulong, p + 0));
/* call */ stops += 4294967296UL;t->resume = 1; t->wait = 2; goto yield; resume1:;t->value = 0; if (!serve(env, 0xc7UL, (ulong)(ulong)(AT(ulong, stack + 16)), 0, 0, (ulong)t)) return;AT(ulong, stack + 24) = (ulong)(ulong)(t->value);
/* call */ stops += 4294967296UL;t->resume = 2; t->wait = 2; goto yield; resume2:;t->value = 0; if (!serve(env, 0xc5UL, (ulong)(ulong)(AT(ulong, stack + 24)), (ulong)(ulong)(AT(ulong, stack + 16)), 0, (ulong)t)) return;r2 = (ulong)(ulong)(t->value);
goto done;
}
dispatch: switch (resume) {
case 0: goto start;
case 1: goto resume1;
case 2: goto resume2;
default: __builtin_unreachable(); }
bad_target: serve(env, 0xcbUL, 0, 0, 0, (ulong)t); return;
overflow: serve(env, 0xcaUL, 0, 0, 0, (ulong)t); return;
yield:  continue;
done: stops += 65536; t->resume = 0; t->wait = 1; continue;
begin: resume = t->resume; stack = t->stack; top = 0; goto dispatch;
start: t->spins = 0;  goto routine0;
}}}
