// kernel k
// bytes: 0 of parameters, 0 shared, 0 local, 48 of stack
// range caches: 0
// it may recurse
#define ADDRESS(i) AT(ulong, PARAMETERS + 0 + 8 * i)
#define CACHE(i) ((global struct range_cache *)(PARAMETERS + 0) + i)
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

routine0:;if (top + 0 > env->local_size || stack - t->first_stack + 32 > env->stack_size) goto overflow;
/* mov.u64 */ v = (ulong)(ulong)(136927197273088UL);AT(ulong, stack + 16) = (ulong)(ulong)(v);
/* call */ if (top + 0 > env->local_size || stack - t->first_stack + 48 > env->stack_size) goto overflow;v = (ulong)(ulong)(AT(ulong, stack + 16));t->kernel_position = 1;stack += 32; top += 0; AT(uint, stack) = 1; AT(uint, stack + 4) = t->call_path; t->call_path = t->call_path * 1000003 + 1;if (v == 136927197273088UL) goto routine1;goto bad_target;
resume1: t->call_path = AT(uint, stack + 4); stack -= 32; top -= 0;
goto done;
}
{

routine1:;if (top + 0 > env->local_size || stack - t->first_stack + 16 > env->stack_size) goto overflow;
/* ret */ resume = AT(uint, stack); goto dispatch;
resume = AT(uint, stack); goto dispatch;
}
dispatch: switch (resume) {
case 0: goto start;
case 1: goto resume1;
default: __builtin_unreachable(); }
bad_target: serve(env, 0xcbUL, 0, 0, 0, (ulong)t); return;
overflow: serve(env, 0xcaUL, 0, 0, 0, (ulong)t); return;
yield: t->stack = stack; t->local_top = top; continue;
done: stops += 65536; t->resume = 0; t->wait = 1; continue;
begin: resume = t->resume; stack = t->stack; top = t->local_top; goto dispatch;
start: t->spins = 0; stack = t->first_stack; top = t->call_path = 0; goto routine0;
}}}
