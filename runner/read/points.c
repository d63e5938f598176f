#include "runner/read/points.h"

#include "common/util/array.h"
#include "runner/read/sites.h"
#include "runner/read/symbols.h"

#include <inttypes.h>

static int by_first_call(const void *left, const void *right)
{
    const struct point_entry *a = *(const void *const *)left, *b = *(const void *const *)right;
    return (a->ticks[0] > b->ticks[0]) - (a->ticks[0] < b->ticks[0]);
}

static int by_key(const void *left, const void *right)
{
    const struct point_entry *a = *(const void *const *)left, *b = *(const void *const *)right;
    return (a->key > b->key) - (a->key < b->key);
}

/* With inlining, one return address stands for several of the report's frames. `first` is the
 * innermost frame that the report kept, while that is still to come. */
static size_t count_named(const struct reader *reader, const struct frame *frame,
                          const json_t *first)
{
    const struct module_entry *module = reader_at(reader, frame->module);
    size_t count = 0;

    if (frame->function || !frame->module)
        return 1;
    FOR_EACH_JSON (named, symbols_name(module->path, module->build_id, frame->offset))
        count +=
            count || !first || has_text(named, MEMBER(function), get_text(first, MEMBER(function)));
    return count;
}

/* One for each frame of the entry's stack. */
static void add_prefixes(json_t *entry, const struct reader *reader,
                         const struct point_entry *point)
{
    const struct stack_entry *stack = reader_at(reader, point->site.stack);
    size_t room = (point->entry.cells * CELL_SIZE - sizeof *point) / sizeof *point->prefixes;
    json_t *prefixes = set_list(entry, MEMBER(prefixes)), *frames = get_value(entry, MEMBER(stack));
    size_t count = 0, wanted = json_array_size(frames);

    for (size_t i = 0; count < wanted && i < min_u64(stack->depth, room); i++) {
        size_t named =
            count_named(reader, &stack->frames[i], count ? NULL : json_array_get(frames, 0));
        for (; named && count < wanted; named--, count++)
            json_array_append_new(prefixes, json_integer((json_int_t)point->prefixes[i]));
    }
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
    set_value(entry, MEMBER(on_worker), json_boolean(point->is_on_worker));
    set_value(entry, MEMBER(cut_off), json_boolean(point->is_cut_off));
    for (size_t i = 0; i < COUNT_OF(point->ticks); i++)
        json_array_append_new(ticks, number_value(point->ticks[i]));
    add_prefixes(entry, reader, point);
}

void points_add(json_t *list, struct reader *reader)
{
    const void **points = NULL;
    size_t count = 0, room = 0;

    for (cell_id id = 0; (id = reader_next(reader, id, ENTRY_POINT));) {
        must_succeed(array_reserve(&points, &room, count + 1, sizeof *points));
        points[count++] = reader_at(reader, id);
    }
    /* Every shard must get the same order, and with threads the order of the calls varies. */
    if (count)
        qsort(points, count, sizeof *points,
              reader->header->has_many_threads ? by_key : by_first_call);
    for (size_t i = 0; i < count; i++)
        describe(append_object(list), reader, points[i]);
    free(points);
}
