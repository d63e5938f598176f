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
uint r0;uint r1;ulong r2;uint r3;ulong r4;
routine0:;
/* ld.param.b32 */ p = PARAMETERS + 0;r0 = (ulong)(uint)(AT(uint, p + 0));
/* ld.param.b32 */ p = PARAMETERS + 4;r1 = (ulong)(uint)(AT(uint, p + 0));
/* ld.param.b64 */ p = PARAMETERS + 8;r2 = (ulong)(ulong)(AT(ulong, p + 0));
/* add.s32 */ v = (ulong)(int)(r0) + (ulong)(int)(r1);r3 = (ulong)(int)(v);
/* sub.u32 */ v = (ulong)(uint)(r3) - 1UL;r3 = (ulong)(uint)(v);
/* add.sat.s32 */ v = saturate((ulong)(int)(r3) + (ulong)(int)(r0));r3 = (ulong)(int)(v);
/* mul.lo.s32 */ v = (ulong)(int)(r3) * 18446744073709551613UL;r3 = (ulong)(int)(v);
/* mul.hi.u32 */ v = (ulong)(uint)(r3) * (ulong)(uint)(r1) >> 32;r3 = (ulong)(uint)(v);
/* mul.wide.s32 */ v = (ulong)(int)(r3) * (ulong)(int)(r1);r4 = (ulong)(long)(v);
/* mul.hi.s64 */ v = mul_hi((long)(ulong)(long)(r4), (long)(ulong)(long)(r2));r4 = (ulong)(long)(v);
/* mad.lo.s32 */ v = (ulong)(int)(r0) * (ulong)(int)(r1) + (ulong)(int)(r3);r3 = (ulong)(int)(v);
/* min.s32 */ v = (long)(ulong)(int)(r3) < (long)(ulong)(int)(r0) ? (ulong)(int)(r3) : (ulong)(int)(r0);r3 = (ulong)(int)(v);
/* abs.s32 */ v = (long)(ulong)(int)(r3) < 0 ? -(ulong)(int)(r3) : (ulong)(int)(r3);r3 = (ulong)(int)(v);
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
