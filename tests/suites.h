/* Lets each file add its Check tests to the program that it is linked into. */
#pragma once

#include <check.h>

TCase *suites_case(const char *file, SFun setup, SFun teardown);

#ifndef FIXTURE
#define FIXTURE NULL, NULL
#endif

/* Runs once for each `_i` below `count`. */
#define TEST_EACH(name, count) \
    static void name##_body(int _i); \
    START_TEST(name) \
    { \
        name##_body(_i); \
    } \
    END_TEST \
    __attribute__((constructor)) static void name##_add(void) \
    { \
        tcase_add_loop_test(suites_case(__FILE__, FIXTURE), name, 0, (int)(count)); \
    } \
    static void name##_body(int _i __attribute__((unused)))

#define TEST(name) TEST_EACH(name, 1)
#define TEST_ROWS(name, rows) TEST_EACH(name, sizeof(rows) / sizeof *(rows))

#define assert_contains(text, part) \
    ck_assert_msg(strstr(text, part), "\"%s\" does not contain \"%s\"", text, part)

#define assert_bytes(got, wanted, size) ck_assert_int_eq(memcmp(got, wanted, size), 0)
