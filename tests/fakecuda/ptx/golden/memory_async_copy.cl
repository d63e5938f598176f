// kernel k
// bytes: 16 of parameters, 16 shared, 0 local, 16 of stack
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
ulong r0;uint r1;
routine0:;
/* ld.param.b64 */ p = PARAMETERS + 0;r0 = (ulong)(ulong)(AT(ulong, p + 0));
/* ld.param.b32 */ p = PARAMETERS + 8;r1 = (ulong)(uint)(AT(uint, p + 0));
/* cp.async.ca.shared.global */ p = (uint)(ulong)(ulong)(1024UL) - 1024U; if (RARELY(rotate_right(p, 4) >= shared_size >> 4)) {serve(env, 0x20000304000000c1UL, (uint)p + 1024U, 0, 0, (ulong)t); return;} p += shared;v = p; for (uint i = 0, count = (ulong)(uint)(r1); i < 16; i++) {AT(uchar, v + i) = 0; if (i >= count) continue;p = (ulong)(ulong)((ulong)(ulong)(r0) + i) - CACHE(0)->start; if (RARELY(rotate_right(p, 0) >= CACHE(0)->count)) {if (!(p = serve(env, 0x100000000c1UL, p + CACHE(0)->start, 0, (ulong)CACHE(0), (ulong)t))) return;} else p += CACHE(0)->bytes;AT(uchar, v + i) = AT(uchar, p);}
/* cp.async.wait_all */ 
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
