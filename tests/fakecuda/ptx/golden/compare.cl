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
uint r0;uint r1;uint r2;uint r3;uint r4;uint r5;uint r6;uint r7;uint r8;uint r9;
routine0:;
/* ld.param.b32 */ p = PARAMETERS + 0;r0 = (ulong)(uint)(AT(uint, p + 0));
/* ld.param.b32 */ p = PARAMETERS + 4;r1 = (ulong)(uint)(AT(uint, p + 0));
/* ld.param.f32 */ p = PARAMETERS + 8;r2 = (ulong)(uint)(AT(uint, p + 0));
/* ld.param.b16 */ p = PARAMETERS + 12;r3 = (ulong)(ushort)(AT(ushort, p + 0));
/* setp.lt.s32 */ v = ((long)(ulong)(int)(r0) < (long)(ulong)(int)(r1));r4 = (ulong)(uchar)(v & 1);
/* setp.hs.u32 */ v = ((ulong)(uint)(r0) >= (ulong)(uint)(r1));r5 = (ulong)(uchar)(v & 1);
/* setp.neu.and.f32 */ v = !(as_float((uint)(ulong)(uint)(r2)) == as_float((uint)0UL));v = 2 - v;v &= 3 * (ulong)(r4 == 0);r6 = (ulong)(uchar)(v & 1);r7 = (ulong)(uchar)(v >> 1);
/* setp.gt.f16 */ v = serve(env, 0x40000001451UL, (ulong)(ushort)(r3), (ulong)(ushort)(r3), 0, (ulong)0);r6 = (ulong)(uchar)(v & 1);
/* set.eq.f32.s32 */ v = ((ulong)(int)(r0) == (ulong)(int)(r1));r8 = (ulong)(uint)((v & 1) * 1065353216UL | (v >> 1 & 1) * 0UL);
/* or.pred */ v = (ulong)(r4 != 0) | (ulong)(r5 != 0);r4 = (ulong)(uchar)(v);
/* selp.b32 */ v = (ulong)(r4 != 0) ? (ulong)(uint)(r0) : 7UL;r9 = (ulong)(uint)(v);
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
