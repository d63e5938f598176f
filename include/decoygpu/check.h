/* Leak assertions for the Check framework, in either fork mode. */
#ifndef DECOYGPU_CHECK_H
#define DECOYGPU_CHECK_H

#include <check.h>
#include <decoygpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Makes every test of the case leak-checked, and undoes the faults and limits that it sets. Add it
 * before the case's other checked fixtures, so that it sees their work too. */
#define tcase_add_decoygpu_fixture(tcase) \
    do { \
        decoygpu_ck_fixture()->line = __LINE__; \
        decoygpu_ck_fixture()->file = __FILE__; \
        tcase_add_checked_fixture(tcase, decoygpu_ck_setup, decoygpu_ck_teardown); \
    } while (0)

#define ck_assert_no_gpu_leaks_since(mark) decoygpu_ck_check(mark, __FILE__, __LINE__)

/* Runs the statements, which must leave nothing behind. */
#define ck_assert_no_gpu_leaks(...) \
    do { \
        decoygpu_mark_t decoygpu_ck_mark = decoygpu_mark(); \
        __VA_ARGS__; \
        ck_assert_no_gpu_leaks_since(decoygpu_ck_mark); \
    } while (0)

#define ck_assert_gpu_live(kind, count) DECOYGPU_CK(decoygpu_live_count(kind), ==, count)
#define ck_assert_gpu_live_bytes(kind, bytes) \
    DECOYGPU_CK(decoygpu_count(DECOYGPU_LIVE_BYTES, kind, DECOYGPU_ALL_DEVICES), ==, bytes)
#define ck_assert_gpu_peak_bytes_le(kind, bytes) \
    DECOYGPU_CK(decoygpu_count(DECOYGPU_PEAK_BYTES, kind, DECOYGPU_ALL_DEVICES), <=, bytes)
#define ck_assert_gpu_calls(call, count) DECOYGPU_CK(decoygpu_call_count(call), ==, count)

/* Arms a rule, and fails if it is a bad one. */
#define ck_gpu_inject(rule) DECOYGPU_CK(decoygpu_inject(rule), ==, 0)

/* NULL stands for any rule. */
#define ck_assert_gpu_fault_fired(rule) DECOYGPU_CK(decoygpu_fired(rule), >, 0)

/* The rest serves those macros. */

#define DECOYGPU_CK(question, comparison, expected) \
    do { \
        long long decoygpu_ck_actual = (question), decoygpu_ck_wanted = (long long)(expected); \
        ck_assert_msg(decoygpu_ck_actual >= 0, "decoygpu: %s", decoygpu_error()); \
        ck_assert_msg(decoygpu_ck_actual comparison decoygpu_ck_wanted, \
                      "%s is %lld, expected %s %lld", #question, decoygpu_ck_actual, #comparison, \
                      decoygpu_ck_wanted); \
    } while (0)

struct decoygpu_ck_state {
    decoygpu_mark_t mark;
    const char *file;
    int line;
};

static inline struct decoygpu_ck_state *decoygpu_ck_fixture(void)
{
    static struct decoygpu_ck_state state;
    return &state;
}

/* Takes `text`. Check cannot carry a long message, so that goes to stderr too. */
static inline void decoygpu_ck_fail(char *text, const char *file, int line)
{
    char message[3000];

    if (snprintf(message, sizeof message, "%s", text ? text : decoygpu_error()) >=
        (int)sizeof message)
        fprintf(stderr, "%s:%d: decoygpu:\n%s\n", file, line, text);
    free(text);
#if CHECK_MAJOR_VERSION == 0 && CHECK_MINOR_VERSION < 15
    _ck_assert_failed(file, line, "", "decoygpu:\n%s", message, NULL);
#else
    _ck_assert_failed(file, line, "", "decoygpu:\n%s", message);
#endif
}

static inline void decoygpu_ck_check(decoygpu_mark_t mark, const char *file, int line)
{
    char *text;

    if (decoygpu_check(mark, &text) != 0)
        decoygpu_ck_fail(text, file, line);
    _mark_point(file, line);
}

static inline void decoygpu_ck_setup(void)
{
    decoygpu_ck_fixture()->mark = decoygpu_begin_test();
}

static inline void decoygpu_ck_teardown(void)
{
    const struct decoygpu_ck_state *state = decoygpu_ck_fixture();
    char *text;
    long findings = decoygpu_check(state->mark, &text);

    if (decoygpu_end_test() != 0 || findings != 0)
        decoygpu_ck_fail(text, state->file, state->line);
}

#endif
