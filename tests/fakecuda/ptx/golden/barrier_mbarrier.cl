// kernel k
// bytes: 0 of parameters, 16 shared, 0 local, 32 of stack
// range caches: 0
#define ADDRESS(i) AT(ulong, PARAMETERS + 0 + 8 * i)
#define CACHE(i) ((global struct range_cache *)(PARAMETERS + 0) + i)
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
uint r1;
routine0:;
/* mbarrier.init.shared.b64 */ p = (uint)(ulong)(ulong)(1024UL) - 1024U; if (RARELY(rotate_right(p, 3) >= shared_size >> 3)) {serve(env, 0x20000303000000c1UL, (uint)p + 1024U, 0, 0, (ulong)t); return;} p += shared;v = serve(env, 0x500000005c3UL, p, 32UL, 0, (ulong)0);
/* mbarrier.arrive.shared.b64 */ p = (uint)(ulong)(ulong)(1024UL) - 1024U; if (RARELY(rotate_right(p, 3) >= shared_size >> 3)) {serve(env, 0x20000303000000c1UL, (uint)p + 1024U, 0, 0, (ulong)t); return;} p += shared;v = serve(env, 0x5c3UL, p, 0, 0, (ulong)0);AT(ulong, stack + 16) = (ulong)(ulong)(v);
at0_2:;
/* mbarrier.test_wait.shared.b64 */ p = (uint)(ulong)(ulong)(1024UL) - 1024U; if (RARELY(rotate_right(p, 3) >= shared_size >> 3)) {serve(env, 0x20000303000000c1UL, (uint)p + 1024U, 0, 0, (ulong)t); return;} p += shared;v = serve(env, 0x600000005c3UL, p, (ulong)(ulong)(AT(ulong, stack + 16)), 0, (ulong)0);r1 = (ulong)(uchar)(v);
/* bra */ if ((ulong)(r1 == 0)) {if (++t->spins % 16 == 0) {t->resume = 1; t->wait = 3; goto yield; resume1:;}goto at0_2;}
goto done;
}
dispatch: switch (resume) {
case 0: goto start;
case 1: goto resume1;
default: __builtin_unreachable(); }
bad_target: serve(env, 0xcbUL, 0, 0, 0, (ulong)t); return;
overflow: serve(env, 0xcaUL, 0, 0, 0, (ulong)t); return;
yield:  continue;
done: stops += 65536; t->resume = 0; t->wait = 1; continue;
begin: resume = t->resume; stack = t->stack; top = 0; goto dispatch;
start: t->spins = 0;  goto routine0;
}}}
