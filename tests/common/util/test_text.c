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

TEST(writes_characters_as_utf8)
{
    static const uint32_t characters[] = {'a', 0xe9, 0x1f600, 0xd800, 0x110000};
    char text[COUNT_OF(characters) * LONGEST_CHARACTER + 1], *end = text;

    for (size_t i = 0; i < COUNT_OF(characters); i++)
        end = text_put_character(end, characters[i]);
    *end = '\0';
    ck_assert_str_eq(text, "a\xc3\xa9\xf0\x9f\x98\x80" REPLACEMENT_CHARACTER REPLACEMENT_CHARACTER);
}
