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
uint r0;uint r1;uint r2;uint r3;uint r4;uint r5;uint r6;uint r7;
routine0:;
/* ld.param.f32 */ p = PARAMETERS + 0;r0 = (ulong)(uint)(AT(uint, p + 0));
/* ld.param.f32 */ p = PARAMETERS + 4;r1 = (ulong)(uint)(AT(uint, p + 0));
/* ld.param.b16 */ p = PARAMETERS + 8;r2 = (ulong)(ushort)(AT(ushort, p + 0));
/* ld.param.b32 */ p = PARAMETERS + 12;r3 = (ulong)(uint)(AT(uint, p + 0));
/* add.rz.f32 */ v = serve(env, 0x200001b40UL, (ulong)(uint)(r0), (ulong)(uint)(r1), 0, (ulong)0);r4 = (ulong)(uint)(v);
/* mul.ftz.sat.f32 */ v = serve(env, 0x3000000001b42UL, (ulong)(uint)(r4), (ulong)(uint)(r1), 0, (ulong)0);r4 = (ulong)(uint)(v);
/* min.NaN.f32 */ v = serve(env, 0x8000000001b4fUL, (ulong)(uint)(r4), (ulong)(uint)(r0), 0, (ulong)0);r4 = (ulong)(uint)(v);
/* ex2.approx.f32 */ v = serve(env, 0x80000000001b4bUL, (ulong)(uint)(r4), 0, 0, (ulong)0);r4 = (ulong)(uint)(v);
/* testp.finite.f32 */ v = serve(env, 0x70000001b52UL, (ulong)(uint)(r4), 0, 0, (ulong)0);r5 = (ulong)(uchar)(v);
/* add.f16 */ v = serve(env, 0x1440UL, (ulong)(ushort)(r2), (ulong)(ushort)(r2), 0, (ulong)0);r6 = (ulong)(ushort)(v);
/* fma.rn.bf16x2 */ v = serve(env, 0x100001743UL, (ulong)(uint)(r3), (ulong)(uint)(r3), (ulong)(uint)(r3), (ulong)0);r7 = (ulong)(uint)(v);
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
