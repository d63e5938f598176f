// kernel k
// bytes: 16 of parameters, 0 shared, 0 local, 16 of stack
// range caches: 1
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
ulong r0;ulong r1;ulong r2;uint r3;uint r4;
routine0:;
/* ld.param.b64 */ p = PARAMETERS + 0;r0 = (ulong)(ulong)(AT(ulong, p + 0));
/* cvta.shared.u64 */ r1 = (ulong)(ulong)((138538465099776UL + (uint)(ulong)(ulong)(r0)));
/* cvta.to.shared.u64 */ r2 = (ulong)(ulong)((uint)((ulong)(ulong)(r1) - 138538465099776UL));
/* cvta.local.u64 */ r2 = (ulong)(ulong)((138607184576512UL + ((ulong)t->index << 24) + (uint)(ulong)(ulong)(r0)));
/* cvta.to.global.u64 */ r2 = (ulong)(ulong)((ulong)(ulong)(r0));
/* isspacep.shared */ r3 = (ulong)(uchar)((ulong)(ulong)(r1) - 138538465099776UL < 16777216UL);
/* ld.u32 */ p = (ulong)(ulong)(r1) - CACHE(0)->start; if (RARELY(rotate_right(p, 2) >= CACHE(0)->count)) {if (!(p = serve(env, 0x2000000c1UL, p + CACHE(0)->start, 0, (ulong)CACHE(0), (ulong)t))) return;} else p += CACHE(0)->bytes;r4 = (ulong)(uint)(AT(uint, p + 0));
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
