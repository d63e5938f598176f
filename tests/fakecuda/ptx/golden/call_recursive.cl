// kernel k
// bytes: 16 of parameters, 0 shared, 32 local, 48 of stack
// range caches: 0
// it may recurse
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
routine0:;if (top + 0 > env->local_size || stack - t->first_stack + 16 > env->stack_size) goto overflow;
/* ld.param.b32 */ p = PARAMETERS + 0;r0 = (ulong)(uint)(AT(uint, p + 0));
/* call */ if (top + 16 > env->local_size || stack - t->first_stack + 32 > env->stack_size) goto overflow;AT(ulong, t->locals + top + 0) = (ulong)(ulong)(r0);t->kernel_position = 1;stack += 16; top += 0; AT(uint, stack) = 1; AT(uint, stack + 4) = t->call_path; t->call_path = t->call_path * 1000003 + 1;goto routine1;
resume1: t->call_path = AT(uint, stack + 4); stack -= 16; top -= 0;r1 = (ulong)(ulong)(AT(ulong, t->locals + top + 16));
goto done;
}
{
uint r2;uint r3;
routine1:;if (top + 32 > env->local_size || stack - t->first_stack + 32 > env->stack_size) goto overflow;AT(uint, stack + 20) = (ulong)(ulong)(AT(ulong, t->locals + top + 0));
/* mov.b32 */ v = 0UL;AT(uint, stack + 16) = (ulong)(uint)(v);
/* setp.eq.u32 */ v = ((ulong)(uint)(AT(uint, stack + 20)) == 0UL);r2 = (ulong)(uchar)(v & 1);
/* ret */ if ((ulong)(r2 != 0)) {AT(ulong, t->locals + top + 16) = AT(uint, stack + 16);resume = AT(uint, stack); goto dispatch;}
/* sub.u32 */ v = (ulong)(uint)(AT(uint, stack + 20)) - 1UL;r3 = (ulong)(uint)(v);
/* call */ if (top + 48 > env->local_size || stack - t->first_stack + 48 > env->stack_size) goto overflow;AT(ulong, t->locals + top + 32) = (ulong)(ulong)(r3);stack += 32; top += 32; AT(uint, stack) = 2; AT(uint, stack + 4) = t->call_path; t->call_path = t->call_path * 1000003 + 2;goto routine1;
resume2: t->call_path = AT(uint, stack + 4); stack -= 32; top -= 32;AT(uint, stack + 16) = (ulong)(ulong)(AT(ulong, t->locals + top + 48));
/* ret */ AT(ulong, t->locals + top + 16) = AT(uint, stack + 16);resume = AT(uint, stack); goto dispatch;
AT(ulong, t->locals + top + 16) = AT(uint, stack + 16);resume = AT(uint, stack); goto dispatch;
}
dispatch: switch (resume) {
case 0: goto start;
case 1: goto resume1;
case 2: goto resume2;
default: __builtin_unreachable(); }
bad_target: serve(env, 0xcbUL, 0, 0, 0, (ulong)t); return;
overflow: serve(env, 0xcaUL, 0, 0, 0, (ulong)t); return;
yield: t->stack = stack; t->local_top = top; continue;
done: stops += 65536; t->resume = 0; t->wait = 1; continue;
begin: resume = t->resume; stack = t->stack; top = t->local_top; goto dispatch;
start: t->spins = 0; stack = t->first_stack; top = t->call_path = 0; goto routine0;
}}}
