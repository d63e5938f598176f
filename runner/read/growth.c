#include "runner/read/growth.h"

#include "common/format/samples.h"
#include "runner/read/sites.h"

#include <string.h>

#define MOST_MEAN_PAUSES 5

static const struct loop_entry *loop_of(const struct reader *reader,
                                        const struct growth_entry *series)
{
    return reader_at(reader, series->loop);
}

static const char *loop_name(const struct reader *reader, const struct growth_entry *series)
{
    return reader_text(reader, loop_of(reader, series)->name);
}

/* With a sample for every iteration to the loop's last. */
static struct growth_entry read_series(const struct reader *reader, cell_id id)
{
    struct growth_entry series = *(const struct growth_entry *)reader_at(reader, id);

    samples_catch_up(&series, loop_of(reader, &series)->iterations);
    return series;
}

/* Whether all of the last quarter lies above all of the first, unlike a count that oscillates. */
static bool ends_above_its_start(const struct growth_entry *series)
{
    size_t used = min_u64((series->samples - 1) / series->range_width + 1, GROWTH_RANGES);
    uint64_t early_most = 0, late_least = UINT64_MAX;

    for (size_t i = 0; i < max_u64(used / 4, 1); i++) {
        early_most = max_u64(early_most, series->ranges[i].most);
        late_least = min_u64(late_least, series->ranges[used - 1 - i].least);
    }
    return late_least > early_most;
}

/* A slow or irregular leak pauses too, so a pause is measured against the earlier ones. */
static bool has_levelled_off(const struct growth_entry *series)
{
    uint64_t pause = series->samples - 1 - series->last_rise;

    return pause >= 2 * series->longest_pause ||
           pause * (series->rises - 1) >
               MOST_MEAN_PAUSES * (series->last_rise - series->first_rise);
}

static bool is_growing(const struct growth_entry *series)
{
    return series->rises >= GROWTH_LEAST_RISES && series->samples > series->rises &&
           ends_above_its_start(series) && !has_levelled_off(series);
}

/* A site may grow in several nested loops. Whether the report should name `a` rather than `b`: it
 * prefers the innermost loop around the site. */
static bool is_closer(const struct reader *reader, const struct growth_entry *a,
                      const struct growth_entry *b)
{
    if (a->relation != b->relation)
        return a->relation > b->relation;
    if (loop_of(reader, a)->iterations != loop_of(reader, b)->iterations)
        return loop_of(reader, a)->iterations > loop_of(reader, b)->iterations;
    return strlen(loop_name(reader, a)) > strlen(loop_name(reader, b));
}

static uint64_t exact_key(const struct growth_entry *series)
{
    return hash_bytes(series->kind, &series->created, sizeof series->created);
}

static void add_rate(json_t *entry, struct member key, uint64_t first, uint64_t last,
                     uint64_t steps)
{
    double rate =
        json_number_value(get_value(entry, key)) + ((double)last - (double)first) / (double)steps;

    set_value(entry, key,
              rate > -0x1p53 && rate < 0x1p53 && rate == (double)(json_int_t)rate
                  ? json_integer((json_int_t)rate)
                  : json_real(rate));
}

static void describe(json_t *entry, struct reader *reader, const struct growth_entry *series)
{
    set_text(entry, MEMBER(kind), catalog_kinds[series->kind].name);
    set_number(entry, MEMBER(count), 1);
    add_rate(entry, MEMBER(objects_per_iteration), series->first_count, series->last_count,
             series->samples - 1);
    add_rate(entry, MEMBER(bytes_per_iteration), series->first_bytes, series->last_bytes,
             series->samples - 1);
    add_number(entry, MEMBER(live), series->last_count);
    add_number(entry, MEMBER(live_bytes), series->last_bytes);
    set_number(entry, MEMBER(iterations), series->iterations);
    const char *loop = loop_name(reader, series);
    set_text(entry, MEMBER(scope), series->relation == LOOP_OF_CALL ? NULL : loop);
    set_text(entry, MEMBER(iteration), series->relation == LOOP_OF_CALL ? loop : NULL);
    site_describe_process(entry, reader);
    site_describe(entry, reader, series->created);
}

void growth_add(json_t *list, struct reader *reader)
{
    struct map closest = {0}, index = {0};

    for (cell_id id = 0; (id = reader_next(reader, id, ENTRY_GROWTH));) {
        struct growth_entry series = read_series(reader, id);
        cell_id other = (cell_id)map_get(&closest, exact_key(&series));
        if (is_growing(&series) && (!other || is_closer(reader, &series, reader_at(reader, other))))
            must_succeed(map_put(&closest, exact_key(&series), id));
    }
    for (cell_id id = 0; (id = reader_next(reader, id, ENTRY_GROWTH));) {
        struct growth_entry series = read_series(reader, id);
        if (map_get(&closest, exact_key(&series)) == id)
            describe(
                site_entry(list, &index, hash_mix(site_key(reader, series.created), series.kind)),
                reader, &series);
    }
    map_clear(&closest);
    map_clear(&index);
}
