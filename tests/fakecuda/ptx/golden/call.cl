// kernel k
// bytes: 16 of parameters, 0 shared, 48 local, 32 of stack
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
uint r0;uint r1;
routine0:;
/* ld.param.b32 */ p = PARAMETERS + 0;r0 = (ulong)(uint)(AT(uint, p + 0));
/* st.param.b32 */ p = t->locals + top + 0;AT(uint, p + 0) = (ulong)(uint)(r0);
/* call.uni */ AT(uint, t->locals + top + 16) = AT(uint, t->locals + top + 0);t->kernel_position = 1;stack += 16; top += 16; AT(uint, stack) = 1; AT(uint, stack + 4) = t->call_path; t->call_path = t->call_path * 1000003 + 1;goto routine1;
resume1: t->call_path = AT(uint, stack + 4); stack -= 16; top -= 16;AT(uint, t->locals + top + 4) = AT(uint, t->locals + top + 32);
/* ld.param.b32 */ p = t->locals + top + 4;r1 = (ulong)(uint)(AT(uint, p + 0));
goto done;
}
{
uint r0;
routine1:;
/* ld.param.b32 */ p = t->locals + top + 0;r0 = (ulong)(uint)(AT(uint, p + 0));
/* shl.b32 */ v = 1UL < 32 ? (ulong)(uint)(r0) << 1UL : 0;r0 = (ulong)(uint)(v);
/* st.param.b32 */ p = t->locals + top + 16;AT(uint, p + 0) = (ulong)(uint)(r0);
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
