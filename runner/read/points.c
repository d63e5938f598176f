#include "runner/read/points.h"

#include "common/util/array.h"
#include "runner/read/sites.h"

#include <inttypes.h>

static int by_first_call(const void *left, const void *right)
{
    const struct point_entry *a = left, *b = right;
    return (a->ticks[0] > b->ticks[0]) - (a->ticks[0] < b->ticks[0]);
}

static int by_key(const void *left, const void *right)
{
    const struct point_entry *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static void describe(json_t *entry, struct reader *reader, const struct point_entry *point)
{
    json_t *ticks = set_list(entry, MEMBER(ticks));

    site_describe(entry, reader, point->site);
    site_describe_process(entry, reader);
    set_value(entry, MEMBER(key), json_sprintf("%016" PRIx64, point->key));
    set_value(entry, MEMBER(key_in_command),
              json_sprintf("%016" PRIx64, point_key_in(point->key, reader->command)));
    set_number(entry, MEMBER(passes), point->passes);
    set_number(entry, MEMBER(first_ns), point->first_ns);
    for (size_t i = 0; i < COUNT_OF(point->ticks); i++)
        json_array_append_new(ticks, number_value(point->ticks[i]));
}

void points_add(json_t *list, struct reader *reader)
{
    struct point_entry *points = NULL;
    size_t count = 0, room = 0;

    for (cell_id id = 0; (id = reader_next(reader, id, ENTRY_POINT));) {
        must_succeed(array_reserve(&points, &room, count + 1, sizeof *points));
        points[count++] = *(const struct point_entry *)reader_at(reader, id);
    }
    /* Every shard must get the same order, and with threads the order of the calls varies. */
    if (count)
        qsort(points, count, sizeof *points,
              reader->header->has_many_threads ? by_key : by_first_call);
    for (size_t i = 0; i < count; i++)
        describe(append_object(list), reader, &points[i]);
    free(points);
}
