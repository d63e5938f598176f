// kernel k
// bytes: 16 of parameters, 0 shared, 0 local, 16 of stack
// range caches: 2
#define ADDRESS(i) AT(ulong, PARAMETERS + 16 + 8 * i)
#define CACHE(i) ((global struct range_cache *)(PARAMETERS + 16) + i)
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void run(ulong envs) {
global struct kernel_env *env = (global struct kernel_env *)AT(ulong, envs + 8 * get_group_id(0));
for (ulong stops = 0, count; (count = serve(env, 0xc0, stops, 0, 0, 0));) {
{ struct kernel_env copy = *env, *dims = &copy; uint misses = 0;ulong given0_0 = AT(ulong, PARAMETERS + 0);ulong given1_0 = AT(uint, PARAMETERS + 8);struct range_cache cache6 = *CACHE(0); global char *base6 = (global char *)(cache6.bytes - cache6.start);struct range_cache cache8 = *CACHE(1); global char *base8 = (global char *)(cache8.bytes - cache8.start);
for (uint z = 0; z < copy.ntid[2]; z++) for (uint y = 0; y < copy.ntid[1]; y++) {
#pragma clang loop vectorize(assume_safety)
for (int x = 0; x < (int)copy.ntid[0]; x++) {
struct { uint tid[3]; } own = {{x, y, z}}, *t = &own; ulong v, p;ulong r0;uint r1;uint r2;uint r3;ulong r4;uint r5;
step1_0:;if (1) {p = (ulong)(ulong)(138542760067072UL);r0 = (ulong)(ulong)(given0_0);}
step1_1:;if (1) {p = (ulong)(ulong)(138542760067080UL);r1 = (ulong)(uint)(given1_0);}
step1_2:;if (1) {v = (ulong)(uint)(t->tid[0]);r2 = (ulong)(uint)(v);}
step1_3:;if (1) {v = ((ulong)(uint)(r2) >= (ulong)(uint)(r1));r3 = (ulong)(uchar)(v & 1);}
step1_4:;if ((ulong)(r3 != 0)) {goto step1_9;}
step1_5:;if (1) {v = (ulong)(uint)(r2) * 4UL + (ulong)(ulong)(r0);r4 = (ulong)(ulong)(v);}
step1_6:;if (1) {misses |= rotate_right((ulong)(ulong)(r4) - cache6.start, 2) >= cache6.count;}
step1_7:;
step1_8:;if (1) {misses |= rotate_right((ulong)(ulong)(r4) - cache8.start, 2) >= cache8.count;}
step1_9:;if (1) {continue;}
step1_10:;if (1) {continue;}}}
if (!misses) {
for (uint z = 0; z < copy.ntid[2]; z++) for (uint y = 0; y < copy.ntid[1]; y++) {
#pragma clang loop vectorize(assume_safety)
for (int x = 0; x < (int)copy.ntid[0]; x++) {
struct { uint tid[3]; } own = {{x, y, z}}, *t = &own; ulong v, p;ulong r0;uint r1;uint r2;uint r3;ulong r4;uint r5;
step0_0:;if (1) {p = (ulong)(ulong)(138542760067072UL);r0 = (ulong)(ulong)(given0_0);}
step0_1:;if (1) {p = (ulong)(ulong)(138542760067080UL);r1 = (ulong)(uint)(given1_0);}
step0_2:;if (1) {v = (ulong)(uint)(t->tid[0]);r2 = (ulong)(uint)(v);}
step0_3:;if (1) {v = ((ulong)(uint)(r2) >= (ulong)(uint)(r1));r3 = (ulong)(uchar)(v & 1);}
step0_4:;if ((ulong)(r3 != 0)) {goto step0_9;}
step0_5:;if (1) {v = (ulong)(uint)(r2) * 4UL + (ulong)(ulong)(r0);r4 = (ulong)(ulong)(v);}
step0_6:;if (1) {p = (ulong)(ulong)(r4);r5 = (ulong)(uint)(AT(uint, base6 + p + 0));}
step0_7:;if (1) {v = (ulong)(uint)(r5) + 1UL;r5 = (ulong)(uint)(v);}
step0_8:;if (1) {p = (ulong)(ulong)(r4);AT(uint, base8 + p + 0) = (ulong)(uint)(r5);}
step0_9:;if (1) {continue;}
step0_10:;if (1) {continue;}}}
stops = count * 65536; continue; }}
ulong ready = env->ready, end = ready + 8 * count, shared = env->shared;
uint shared_size = env->shared_size;
for (stops = 0; ready != end; ready += 8) {
global struct thread *t = (global struct thread *)AT(ulong, ready);
ulong stack, v, p; uint top, resume; 
global struct kernel_env *dims = env; goto begin;
{
ulong r0;uint r1;uint r2;uint r3;ulong r4;uint r5;
routine0:;
/* ld.param.b64 */ p = PARAMETERS + 0;r0 = (ulong)(ulong)(AT(ulong, p + 0));
/* ld.param.b32 */ p = PARAMETERS + 8;r1 = (ulong)(uint)(AT(uint, p + 0));
/* mov.u32 */ v = (ulong)(uint)(t->tid[0]);r2 = (ulong)(uint)(v);
/* setp.ge.u32 */ v = ((ulong)(uint)(r2) >= (ulong)(uint)(r1));r3 = (ulong)(uchar)(v & 1);
/* bra */ if ((ulong)(r3 != 0)) {goto at0_9;}
/* mad.wide.u32 */ v = (ulong)(uint)(r2) * 4UL + (ulong)(ulong)(r0);r4 = (ulong)(ulong)(v);
/* ld.global.u32 */ p = (ulong)(ulong)(r4) - CACHE(0)->start; if (RARELY(rotate_right(p, 2) >= CACHE(0)->count)) {if (!(p = serve(env, 0x102000000c1UL, p + CACHE(0)->start, 0, (ulong)CACHE(0), (ulong)t))) return;} else p += CACHE(0)->bytes;r5 = (ulong)(uint)(AT(uint, p + 0));
/* add.u32 */ v = (ulong)(uint)(r5) + 1UL;r5 = (ulong)(uint)(v);
/* st.global.u32 */ p = (ulong)(ulong)(r4) - CACHE(1)->start; if (RARELY(rotate_right(p, 2) >= CACHE(1)->count)) {if (!(p = serve(env, 0x20000102000000c1UL, p + CACHE(1)->start, 0, (ulong)CACHE(1), (ulong)t))) return;} else p += CACHE(1)->bytes;AT(uint, p + 0) = (ulong)(uint)(r5);
at0_9:;
/* ret */ goto done;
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
