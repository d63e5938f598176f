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
uint r0;uint r1;uint r2;uint r3;uint r4;uint r5;uint r6;
routine0:;
/* ld.param.b32 */ p = PARAMETERS + 0;r0 = (ulong)(uint)(AT(uint, p + 0));
/* shfl.sync.down.b32 */ t->op = 0x481UL; t->mask = 4294967295UL;t->value = (ulong)(uint)(r0);t->lane = 1UL; t->bounds = 31UL;t->resume = 1; t->wait = 6; goto yield; resume1:;r1 = (ulong)(uint)(t->value);r2 = (ulong)(uchar)(t->flag);
/* vote.sync.ballot.b32 */ t->op = 0x487UL; t->mask = 4294967295UL;t->value = (ulong)(r2 != 0);t->resume = 2; t->wait = 6; goto yield; resume2:;r3 = (ulong)(uint)(t->value);
/* redux.sync.max.u32 */ t->op = 0x2000000088aUL; t->mask = 4294967295UL;t->value = (ulong)(uint)(r3);t->resume = 3; t->wait = 6; goto yield; resume3:;r4 = (ulong)(uint)(t->value);
/* match.any.sync.b32 */ t->op = 0x488UL; t->mask = 4294967295UL;t->value = (ulong)(uint)(r4);t->resume = 4; t->wait = 6; goto yield; resume4:;r5 = (ulong)(uint)(t->value);
/* activemask.b32 */ t->kernel_position = 5;t->resume = 5; t->wait = 7; goto yield; resume5:;r6 = (ulong)(uint)(t->value);
/* bar.warp.sync */ t->op = 0x8cUL; t->mask = (ulong)(uint)(r6);t->resume = 6; t->wait = 6; goto yield; resume6:;
/* exit */ goto done;
goto done;
}
dispatch: switch (resume) {
case 0: goto start;
case 1: goto resume1;
case 2: goto resume2;
case 3: goto resume3;
case 4: goto resume4;
case 5: goto resume5;
case 6: goto resume6;
default: __builtin_unreachable(); }
bad_target: serve(env, 0xcbUL, 0, 0, 0, (ulong)t); return;
overflow: serve(env, 0xcaUL, 0, 0, 0, (ulong)t); return;
yield:  continue;
done: stops += 65536; t->resume = 0; t->wait = 1; continue;
begin: resume = t->resume; stack = t->stack; top = 0; goto dispatch;
start: t->spins = 0;  goto routine0;
}}}
