// kernel k
// bytes: 0 of parameters, 0 shared, 0 local, 16 of stack
// range caches: 0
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
uint r0;ulong r1;
routine0:;
/* mov.u32 */ v = (ulong)(uint)(t->tid[1]);r0 = (ulong)(uint)(v);
/* mov.u32 */ v = (ulong)(uint)(dims->ctaid[0]);r0 = (ulong)(uint)(v);
/* mov.u32 */ v = (ulong)(uint)(dims->nctaid[2]);r0 = (ulong)(uint)(v);
/* mov.u32 */ v = (ulong)(uint)((t->index & 31));r0 = (ulong)(uint)(v);
/* mov.u32 */ v = (ulong)(uint)(((1U << (t->index & 31)) - 1));r0 = (ulong)(uint)(v);
/* mov.u32 */ v = (ulong)(uint)(env->dynamic_size);r0 = (ulong)(uint)(v);
/* mov.u64 */ v = (ulong)(ulong)(tick(env));r1 = (ulong)(ulong)(v);
/* exit */ goto done;
goto done;
}
dispatch: switch (resume) {
case 0: goto start;
default: __builtin_unreachable(); }
bad_target: serve(env, 0xcbUL, 0, 0, 0, (ulong)t); return;
overflow: serve(env, 0xcaUL, 0, 0, 0, (ulong)t); return;
yield:  continue;
done: stops += 65536;  continue;
begin: resume = 0; stack = t->stack; top = 0; goto dispatch;
start:   goto routine0;
}}}
