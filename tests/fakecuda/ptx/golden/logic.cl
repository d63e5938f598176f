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
/* and.b32 */ v = (ulong)(uint)(r0) & 255UL;r2 = (ulong)(uint)(v);
/* xor.b32 */ v = (ulong)(uint)(r2) ^ (ulong)(uint)(r1);r2 = (ulong)(uint)(v);
/* not.b32 */ v = ~(ulong)(uint)(r2);r2 = (ulong)(uint)(v);
/* lop3.b32 */ v = lop3((ulong)(uint)(r0), (ulong)(uint)(r1), (ulong)(uint)(r2), 202UL);r2 = (ulong)(uint)(v);
/* shl.b32 */ v = (ulong)(uint)(r1) < 32 ? (ulong)(uint)(r2) << (ulong)(uint)(r1) : 0;r2 = (ulong)(uint)(v);
/* shr.s32 */ v = (long)(ulong)(int)(r2) >> ((ulong)(uint)(r1) < 32 ? (ulong)(uint)(r1) : 63);r2 = (ulong)(int)(v);
/* shf.l.wrap.b32 */ v = ((ulong)(uint)(r2) << 32 | (ulong)(uint)(r0)) << (7UL & 31) >> 32;r2 = (ulong)(uint)(v);
/* popc.b32 */ v = __builtin_popcountl((ulong)(uint)(r2));r2 = (ulong)(uint)(v);
/* clz.b32 */ v = (ulong)(uint)(r2) ? __builtin_clzl((ulong)(uint)(r2)) - 64 + 32 : 32;r2 = (ulong)(uint)(v);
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
