// kernel k
// bytes: 16 of parameters, 0 shared, 0 local, 32 of stack
// range caches: 0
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
uint r1;uint r2;
routine0:;
/* ld.param.b32 */ p = PARAMETERS + 0;AT(uint, stack + 16) = (ulong)(uint)(AT(uint, p + 0));
/* add.u32 */ v = (ulong)(uint)(AT(uint, stack + 16)) + 1UL;r1 = (ulong)(uint)(v);
/* add.u32 */ v = (ulong)(uint)(r1) + 1UL;AT(uint, stack + 16) = (ulong)(uint)(v);
/* bar.sync */ stops += 1UL;t->resume = 1; t->wait = 4; goto yield; resume1:;
/* add.u32 */ v = (ulong)(uint)(AT(uint, stack + 16)) + 1UL;r2 = (ulong)(uint)(v);
/* exit */ goto done;
goto done;
}
dispatch: switch (resume) {
case 0: goto start;
case 1: goto resume1;
default: __builtin_unreachable(); }
bad_target: serve(env, 0xcbUL, 0, 0, 0, (ulong)t); return;
overflow: serve(env, 0xcaUL, 0, 0, 0, (ulong)t); return;
yield:  continue;
done: stops += 65536; t->resume = 0; t->wait = 1; continue;
begin: resume = t->resume; stack = t->stack; top = 0; goto dispatch;
start: t->spins = 0;  goto routine0;
}}}
