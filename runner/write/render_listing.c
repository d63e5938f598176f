#include "runner/write/render_listing.h"

#include "runner/util/print.h"
#include "runner/write/render_stack.h"

#include <inttypes.h>
#include <stdlib.h>

#define MOST_ROWS 30

static json_t *row_of(json_t *rows, const char *key, json_t *point)
{
    if (!json_object_get(rows, key))
        json_object_set_new(rows, key, OBJECT_OF({MEMBER(first), json_incref(point)}));
    return json_object_get(rows, key);
}

/* Each row of the two tables has its "first" point and its "count"; one by call also its "sites".
 */
static void group(json_t *points, json_t *by_line, json_t *by_call)
{
    FOR_EACH_JSON (point, points) {
        char *frame = json_dumps(get_value(point, MEMBER(frame)), JSON_COMPACT);
        char *key = must_format("%s%s", get_text(point, MEMBER(call)), frame ? frame : "");
        json_t *call = row_of(by_call, get_text(point, MEMBER(call)), point);
        add_number(call, MEMBER(sites), !json_object_get(by_line, key));
        add_number(call, MEMBER(count), 1);
        add_number(row_of(by_line, key, point), MEMBER(count), 1);
        free(frame);
        free(key);
    }
}

static json_t *take_largest(json_t *rows)
{
    const char *key, *largest = NULL;
    json_t *row, *taken = NULL;

    json_object_foreach (rows, key, row) {
        if (get_number(row, MEMBER(count)) > get_number(taken, MEMBER(count))) {
            largest = key;
            taken = row;
        }
    }
    json_incref(taken);
    json_object_del(rows, largest);
    return taken;
}

static void render_row(json_t *row)
{
    json_t *first = get_value(row, MEMBER(first));
    uint64_t others = max_u64(get_number(row, MEMBER(sites)), 1) - 1;

    print("%6" PRIu64 "  %s in ", get_number(row, MEMBER(count)), get_text(first, MEMBER(call)));
    render_frame(get_value(first, MEMBER(frame)));
    if (others)
        print(" and at %" PRIu64 " more line%s", others, plural(others, "s"));
    print("\n");
}

static void render_by_call(json_t *rows)
{
    for (size_t i = 0; i < MOST_ROWS && json_object_size(rows); i++) {
        json_t *row = take_largest(rows);
        render_row(row);
        json_decref(row);
    }
    if (json_object_size(rows))
        print("... and %zu more call%s\n", json_object_size(rows),
              plural(json_object_size(rows), "s"));
    print("--calls narrows the list, and --json has every point\n");
}

void render_listing(json_t *report)
{
    json_t *by_line = json_object(), *by_call = json_object(), *row;
    const char *key;

    group(get_value(report, MEMBER(listed)), by_line, by_call);
    if (json_object_size(by_line))
        print("points  call\n");
    if (json_object_size(by_line) > MOST_ROWS)
        render_by_call(by_call);
    else
        json_object_foreach (by_line, key, row)
            render_row(row);
    json_decref(by_line);
    json_decref(by_call);
}

void render_listing_summary(json_t *report)
{
    size_t points = size_of(report, MEMBER(listed));
    uint64_t seconds = max_u64((get_number(report, MEMBER(expected_ms)) + 500) / 1000, 1);

    print("%zu point%s listed and none swept; a sweep would take about ", points,
          plural(points, "s"));
    if (seconds < 120)
        print("%" PRIu64 " s\n", seconds);
    else if (seconds < 7200)
        print("%" PRIu64 " min\n", (seconds + 30) / 60);
    else
        print("%" PRIu64 " h\n", (seconds + 1800) / 3600);
}
