// kernel k
// bytes: 16 of parameters, 0 shared, 0 local, 16 of stack
// range caches: 2
// its blocks run in order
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
ulong r0;uint r1;uint r2;
routine0:;
/* ld.param.b64 */ p = PARAMETERS + 0;r0 = (ulong)(ulong)(AT(ulong, p + 0));
/* ld.param.f32 */ p = PARAMETERS + 8;r1 = (ulong)(uint)(AT(uint, p + 0));
/* atom.global.cas.b32 */ p = (ulong)(ulong)(r0) - CACHE(0)->start; if (RARELY(rotate_right(p, 2) >= CACHE(0)->count)) {if (!(p = serve(env, 0x20000102000000c1UL, p + CACHE(0)->start, 0, (ulong)CACHE(0), (ulong)t))) return;} else p += CACHE(0)->bytes;v = serve(env, 0x900000004c2UL, p, 0UL, 1UL, (ulong)0);r2 = (ulong)(uint)(v);
/* red.global.add.f32 */ p = (ulong)(ulong)(r0 + 4UL) - CACHE(1)->start; if (RARELY(rotate_right(p, 2) >= CACHE(1)->count)) {if (!(p = serve(env, 0x20000102000000c1UL, p + CACHE(1)->start, 0, (ulong)CACHE(1), (ulong)t))) return;} else p += CACHE(1)->bytes;v = serve(env, 0x1bc2UL, p, (ulong)(uint)(r1), 0, (ulong)0);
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
