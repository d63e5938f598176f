#include "runner/util/json.h"
#include "tests/suites.h"

static const char *const rows[][2] = {
    {"caf\xc3\xa9", "caf\xc3\xa9"},
    {"caf\xe9!", "caf\xef\xbf\xbd!"},
    {"\xf0\x9f\x98\x80\xff", "\xf0\x9f\x98\x80\xef\xbf\xbd"},
    {"\xed\xa0\x80", "\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd"},
    {"\xe2\x82", "\xef\xbf\xbd\xef\xbf\xbd"},
};

TEST_ROWS(mends_text_that_is_not_utf8, rows)
{
    json_t *value = text_value(rows[_i][0]);

    ck_assert_str_eq(json_string_value(value), rows[_i][1]);
    json_decref(value);
}
