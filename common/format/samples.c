#include "common/format/samples.h"

/* When every range is in use, neighbours are merged in pairs to make room. */
static void widen(struct growth_entry *series)
{
    for (size_t i = 0; i < GROWTH_RANGES / 2; i++) {
        struct count_range a = series->ranges[2 * i], b = series->ranges[2 * i + 1];
        series->ranges[i] = (struct count_range){(uint32_t)min_u64(a.least, b.least),
                                                 (uint32_t)max_u64(a.most, b.most)};
    }
    series->range_width *= 2;
}

static void repeat_last(struct growth_entry *series, uint64_t times)
{
    uint32_t count = (uint32_t)min_u64(series->last_count, UINT32_MAX);

    while (times) {
        if (series->samples == GROWTH_RANGES * series->range_width)
            widen(series);
        uint64_t used = series->samples % series->range_width;
        uint64_t step = min_u64(times, series->range_width - used);
        struct count_range *range =
            &series->ranges[series->samples / series->range_width % GROWTH_RANGES];
        range->least = !used || count < range->least ? count : range->least;
        range->most = !used || count > range->most ? count : range->most;
        series->samples += step;
        times -= step;
    }
}

void samples_catch_up(struct growth_entry *series, uint64_t iteration)
{
    if (!series->samples || iteration <= series->iterations)
        return;
    repeat_last(series, iteration - series->iterations);
    series->iterations = iteration;
}

void samples_add(struct growth_entry *series, uint64_t iteration, uint64_t count, uint64_t bytes)
{
    samples_catch_up(series, iteration - 1);
    if (!series->samples) {
        series->first_count = series->highest = count;
        series->first_bytes = bytes;
    } else if (count > series->highest) {
        if (series->rises++)
            series->longest_pause =
                max_u64(series->longest_pause, series->samples - series->last_rise);
        else
            series->first_rise = series->samples;
        series->last_rise = series->samples;
        series->highest = count;
    }
    series->last_count = count;
    series->last_bytes = bytes;
    series->iterations = iteration;
    repeat_last(series, 1);
}
