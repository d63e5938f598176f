#include "common/util/quantity.h"
#include "tests/suites.h"

static struct problem problem;

static const struct {
    const char *text;
    uint64_t value;
} sizes[] =
    {{"0", 0},          {"4096", 4096},        {"0x1000", 4096},      {"010", 10},
     {"1_000", 1000},   {"512MiB", 512 << 20}, {"512 mb", 512 << 20}, {" 512M ", 512 << 20},
     {"1.5G", 3 << 29}, {"2 KiB", 2048},       {"64 bytes", 64},      {"80GB", UINT64_C(80) << 30}},
  times[] = {{"30", 30000}, {"30s", 30000}, {"500ms", 500}, {"1.5 m", 90000}, {"1h", 3600000}};

TEST_ROWS(reads_sizes, sizes)
{
    uint64_t bytes = 1;

    ck_assert_int_eq(quantity_size(sizes[_i].text, &bytes, &problem), 0);
    ck_assert_uint_eq(bytes, sizes[_i].value);
}

static const char *const bad_sizes[] = {
    "",    "-1",  "lots", "12 parsecs", "1.2.3G", "99999999999 TiB", "18446744073709551616",
    "MiB", "1,5G"};

TEST_ROWS(refuses_bad_sizes_and_leaves_the_output, bad_sizes)
{
    uint64_t bytes = 7;

    ck_assert_int_lt(quantity_size(bad_sizes[_i], &bytes, &problem), 0);
    ck_assert_uint_eq(bytes, 7);
    assert_contains(problem.text, bad_sizes[_i]);
}

TEST_ROWS(reads_times, times)
{
    uint64_t milliseconds = 0;

    ck_assert_int_eq(quantity_time(times[_i].text, &milliseconds, &problem), 0);
    ck_assert_uint_eq(milliseconds, times[_i].value);
}

TEST(keeps_counts_and_fractions_in_range)
{
    uint64_t count;
    double fraction;

    ck_assert_int_lt(quantity_count("0", 1, 9, &count, &problem), 0);
    ck_assert_int_lt(quantity_count("10", 1, 9, &count, &problem), 0);
    ck_assert_int_lt(quantity_count("1.5", 1, 9, &count, &problem), 0);
    ck_assert_int_lt(quantity_fraction("1.5", &fraction, &problem), 0);
    ck_assert_int_eq(quantity_fraction("25%", &fraction, &problem), 0);
    ck_assert_double_eq(fraction, 0.25);
}

TEST(prints_sizes)
{
    ck_assert_str_eq(quantity_size_text(64).text, "64 bytes");
    ck_assert_str_eq(quantity_size_text(3 << 19).text, "1.5 MiB");
}
