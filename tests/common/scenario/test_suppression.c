#include "common/scenario/suppression.h"
#include "tests/suites.h"

static const struct {
    const char *pattern, *name;
    bool matches;
} rows[] = {
    {"Pool", "ObjectPool::grow()", true},
    {"pool", "ObjectPool::grow()", false},
    {"^Object", "ObjectPool", true},
    {"^Pool", "ObjectPool", false},
    {"Pool$", "PoolPool", true},
    {"Pool$", "Pools", false},
    {"^main$", "main", true},
    {"^main$", "mainmain", false},
    {"Obj*grow", "ObjectPool::grow", true},
    {"grow*Obj", "ObjectPool::grow", false},
    {"*", "anything", true},
    {"*", "", false},
    {"a?c", "abc", false},
};

TEST_ROWS(matches_as_leak_sanitizer_does, rows)
{
    ck_assert_int_eq(suppression_matches(rows[_i].pattern, rows[_i].name), rows[_i].matches);
}

TEST(standardises_and_checks_the_type)
{
    struct text_list list = {0};
    struct problem problem;

    ck_assert_int_eq(suppression_add(&list, (char[]){" Leak : a::b "}, &problem), 0);
    ck_assert_str_eq(list.items[0], "leak:a::b");
    ck_assert_int_lt(suppression_add(&list, (char[]){"leek:a"}, &problem), 0);
    ck_assert_int_lt(suppression_add(&list, (char[]){"leak:"}, &problem), 0);
    ck_assert_uint_eq(list.count, 1);
    text_list_clear(&list);
}
