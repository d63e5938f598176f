#include "common/util/map.h"
#include "tests/suites.h"

TEST(keeps_everything_as_it_grows)
{
    struct map map = {0};

    for (uint64_t i = 1; i <= 5000; i++)
        map_put(&map, hash_mix(0, i), i);
    map_put(&map, hash_mix(0, 1), 9);
    uint64_t right = 0;
    for (uint64_t i = 2; i <= 6000; i++)
        right += map_get(&map, hash_mix(0, i)) == (i <= 5000 ? i : 0);
    ck_assert_uint_eq(right, 5999);
    ck_assert_uint_eq(map_get(&map, hash_mix(0, 1)), 9);
    ck_assert_uint_eq(map.count, 5000);
    map_clear(&map);
}
