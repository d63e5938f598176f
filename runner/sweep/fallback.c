#include "runner/sweep/fallback.h"

#include "api/catalog.h"
#include "runner/util/demangle.h"

#include <inttypes.h>
#include <stdlib.h>

static uint64_t sum_peaks(json_t *report)
{
    uint64_t sum = 0;

    FOR_EACH_JSON (device, get_value(report, MEMBER(devices)))
        sum += get_number(device, MEMBER(peak_used));
    return sum;
}

/* Tiles may need a few threads less, since a grid is rounded up to whole groups. */
static bool is_done(const json_t *whole, const json_t *now)
{
    uint64_t threads = get_number(whole, MEMBER(threads));
    bool is_tiled = get_number(now, MEMBER(launches)) > get_number(whole, MEMBER(launches));

    return get_number(now, MEMBER(threads)) >= threads - (is_tiled ? threads / 16 : 0);
}

/* More launches of one kernel make up for no other. Only a kernel that the clean run did not need
 * can, as a version that takes less memory would. */
static char *compare_kernels(json_t *clean_work, json_t *work)
{
    uint64_t missing = 0, substitutes = 0;
    const char *kernel, *first = NULL;
    json_t *sums;

    json_object_foreach (work, kernel, sums)
        substitutes += json_object_get(clean_work, kernel) ? 0 : get_number(sums, MEMBER(launches));
    json_object_foreach (clean_work, kernel, sums) {
        json_t *now = json_object_get(work, kernel);
        uint64_t launches = get_number(sums, MEMBER(launches));
        if (is_done(sums, now))
            continue;
        missing += launches - min_u64(get_number(now, MEMBER(launches)), launches - 1);
        first = first ? first : kernel;
    }
    if (missing <= substitutes)
        return NULL;
    char *name = demangle(first);
    char *text = must_format("kernel %.100s ran %" PRIu64 " of %" PRIu64 " threads", name,
                             get_number(json_object_get(work, first), MEMBER(threads)),
                             get_number(json_object_get(clean_work, first), MEMBER(threads)));
    free(name);
    return text;
}

static uint64_t count_transfers(json_t *report)
{
    uint64_t count = 0;

    for (size_t i = 0; i < CALL_COUNT; i++) {
        if (!(catalog_calls[i].classes & CLASS_TRANSFER))
            continue;
        count += table_get_number(get_value(report, MEMBER(calls)), catalog_calls[i].name);
        FOR_EACH_JSON (refusal, get_value(report, MEMBER(out_of_memory)))
            if (has_text(refusal, MEMBER(call), catalog_calls[i].name))
                count -= min_u64(count, get_number(refusal, MEMBER(count)));
    }
    return count;
}

static uint64_t count_allocations(json_t *report)
{
    uint64_t count = 0;

    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        if (catalog_kinds[kind].takes_memory && kind != KIND_HOST && kind != KIND_CUDA_PINNED)
            count += get_number(
                json_object_get(get_value(report, MEMBER(counts)), catalog_kinds[kind].name),
                MEMBER(created));
    return count;
}

bool fallback_can_tell(json_t *clean)
{
    return sum_peaks(clean) || count_allocations(clean) || get_number(clean, MEMBER(launches));
}

static char *compare_counts(uint64_t whole, uint64_t now, const char *what)
{
    return now < whole ? must_format("it made %" PRIu64 " of %" PRIu64 " %s", now, whole, what)
                       : NULL;
}

char *fallback_describe(json_t *clean, json_t *report)
{
    /* The card made no difference, so any in the work is the program's own, as in a timed loop. */
    if (!size_of(report, MEMBER(out_of_memory)) && sum_peaks(report) >= sum_peaks(clean) &&
        sum_peaks(clean) &&
        !get_number(report, MEMBER(launches)) == !get_number(clean, MEMBER(launches)))
        return NULL;
    if (get_number(clean, MEMBER(launches)))
        return compare_kernels(get_value(clean, MEMBER(work)), get_value(report, MEMBER(work)));
    if (count_transfers(clean))
        return compare_counts(count_transfers(clean), count_transfers(report), "transfers");
    return compare_counts(count_allocations(clean), count_allocations(report), "allocations");
}
