// kernel k
// bytes: 16 of parameters, 80 shared, 0 local, 16 of stack
// range caches: 2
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
ulong r0;
routine0:;
/* ld.param.b64 */ p = PARAMETERS + 0;r0 = (ulong)(ulong)(AT(ulong, p + 0));
/* cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes */ for (uint i = 0; i < 64UL; i += 16) {p = (uint)(ulong)(ulong)((ulong)(ulong)(1024UL) + i) - 1024U; if (RARELY(rotate_right(p, 4) >= shared_size >> 4)) {serve(env, 0x20000304000000c1UL, (uint)p + 1024U, 0, 0, (ulong)t); return;} p += shared;v = p;p = (ulong)(ulong)((ulong)(ulong)(r0) + i) - CACHE(0)->start; if (RARELY(rotate_right(p, 4) >= CACHE(0)->count)) {if (!(p = serve(env, 0x104000000c1UL, p + CACHE(0)->start, 0, (ulong)CACHE(0), (ulong)t))) return;} else p += CACHE(0)->bytes;AT(ulong, v) = AT(ulong, p); AT(ulong, v + 8) = AT(ulong, p + 8);}p = (uint)(ulong)(ulong)(1088UL) - 1024U; if (RARELY(rotate_right(p, 3) >= shared_size >> 3)) {serve(env, 0x20000303000000c1UL, (uint)p + 1024U, 0, 0, (ulong)t); return;} p += shared;serve(env, 0x400000000c3UL, p, 64UL, 0, (ulong)0);
/* cp.async.bulk.global.shared::cta.bulk_group */ for (uint i = 0; i < 64UL; i += 16) {p = (ulong)(ulong)((ulong)(ulong)(r0) + i) - CACHE(1)->start; if (RARELY(rotate_right(p, 4) >= CACHE(1)->count)) {if (!(p = serve(env, 0x20000104000000c1UL, p + CACHE(1)->start, 0, (ulong)CACHE(1), (ulong)t))) return;} else p += CACHE(1)->bytes;v = p;p = (uint)(ulong)(ulong)((ulong)(ulong)(1024UL) + i) - 1024U; if (RARELY(rotate_right(p, 4) >= shared_size >> 4)) {serve(env, 0x304000000c1UL, (uint)p + 1024U, 0, 0, (ulong)t); return;} p += shared;AT(ulong, v) = AT(ulong, p); AT(ulong, v + 8) = AT(ulong, p + 8);}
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
