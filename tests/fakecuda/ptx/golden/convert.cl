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
uint r0;uint r1;ulong r2;uint r3;uint r4;ulong r5;uint r6;
routine0:;
/* ld.param.b32 */ p = PARAMETERS + 0;r0 = (ulong)(uint)(AT(uint, p + 0));
/* ld.param.f32 */ p = PARAMETERS + 4;r1 = (ulong)(uint)(AT(uint, p + 0));
/* cvt.s64.s32 */ v = (ulong)(int)(r0);r2 = (ulong)(long)(v);
/* cvt.u16.u32 */ v = (ulong)(uint)(r0);r3 = (ulong)(ushort)(v);
/* cvt.rn.f32.s32 */ v = as_uint((float)(long)(ulong)(int)(r0));r4 = (ulong)(uint)(v);
/* cvt.rn.f64.u32 */ v = as_ulong((double)(ulong)(uint)(r0));r5 = (ulong)(ulong)(v);
/* cvt.sat.u8.s32 */ v = serve(env, 0x20000000c0670UL, (ulong)(int)(r0), 0, 0, (ulong)0);r6 = (ulong)(uchar)(v);
/* cvt.rzi.s32.f32 */ v = serve(env, 0x400002001b0c70UL, (ulong)(uint)(r1), 0, 0, (ulong)0);r6 = (ulong)(int)(v);
/* cvt.rn.f16x2.f32 */ v = serve(env, 0x1001b1670UL, (ulong)(uint)(r1), (ulong)(uint)(r4), 0, (ulong)0);r6 = (ulong)(uint)(v);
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
