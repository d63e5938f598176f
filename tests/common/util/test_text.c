#include "common/util/text.h"
#include "tests/suites.h"

TEST(splits_words_as_a_shell_does)
{
    struct text_list words = {0};
    struct problem problem;

    ck_assert_int_eq(text_split_words(&words, " a 'b c'\"d\" e\\ f '' $x", &problem), 0);
    ck_assert_uint_eq(words.count, 5);
    ck_assert_str_eq(words.items[1], "b cd");
    ck_assert_str_eq(words.items[2], "e f");
    ck_assert_str_eq(words.items[3], "");
    ck_assert_str_eq(words.items[4], "$x");
    ck_assert_int_lt(text_split_words(&words, "'open", &problem), 0);
    text_list_clear(&words);
}

TEST(refuses_to_truncate)
{
    struct problem problem;
    char field[4];

    ck_assert_int_eq(text_copy(field, sizeof field, "abc", &problem), 0);
    ck_assert_int_lt(text_copy(field, sizeof field, "abcd", &problem), 0);
}
