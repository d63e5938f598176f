// kernel k
// bytes: 16 of parameters, 0 shared, 0 local, 16 of stack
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
uint r0;uint r1;uint r2;
routine0:;
/* ld.param.b32 */ p = PARAMETERS + 0;r0 = (ulong)(uint)(AT(uint, p + 0));
/* ld.param.b32 */ p = PARAMETERS + 4;r1 = (ulong)(uint)(AT(uint, p + 0));
/* bfe.s32 */ v = serve(env, 0xc0cUL, (ulong)(int)(r0), 4UL, 8UL, (ulong)0);r2 = (ulong)(int)(v);
/* bfi.b32 */ v = serve(env, 0x40dUL, (ulong)(uint)(r0), (ulong)(uint)(r1), 4UL, (ulong)8UL);r2 = (ulong)(uint)(v);
/* bfind.shiftamt.u32 */ v = serve(env, 0x400000000000809UL, (ulong)(uint)(r0), 0, 0, (ulong)0);r2 = (ulong)(uint)(v);
/* brev.b32 */ v = serve(env, 0x40bUL, (ulong)(uint)(r0), 0, 0, (ulong)0);r2 = (ulong)(uint)(v);
/* prmt.b32.f4e */ v = serve(env, 0x10000000412UL, (ulong)(uint)(r0), (ulong)(uint)(r1), 1UL, (ulong)0);r2 = (ulong)(uint)(v);
/* dp4a.u32.s32 */ v = serve(env, 0xc0810UL, (ulong)(uint)(r0), (ulong)(int)(r1), (ulong)(uint)(r2), (ulong)0);r2 = (ulong)(uint)(v);
/* mul24.lo.s32 */ v = serve(env, 0xc04UL, (ulong)(int)(r0), (ulong)(int)(r1), 0, (ulong)0);r2 = (ulong)(int)(v);
/* max.s16x2.relu */ v = serve(env, 0x4000000000f08UL, (ulong)(uint)(r0), (ulong)(uint)(r1), 0, (ulong)0);r2 = (ulong)(uint)(v);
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
