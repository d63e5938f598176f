#include "runner/sweep/memory.h"

#include "runner/read/account.h"
#include "runner/sweep/fallback.h"
#include "runner/sweep/repeat.h"

#include <inttypes.h>
#include <stdlib.h>

#define PROBES 6

struct search {
    struct sweep *sweep;
    uint64_t floor;            /* sizes up to this one are below a device's reserved memory */
    uint64_t failing, passing; /* failing < the answer <= passing */
    json_t *result;
};

static json_t *describe_failure(const struct sweep *sweep, json_t *report, uint64_t memory,
                                bool hangs)
{
    char *size = must_format("%" PRIu64, memory);
    json_t *below = json_object();

    copy_member(below, report, MEMBER(reasons));
    copy_member(below, report, MEMBER(out_of_memory));
    set_value(below, MEMBER(replay), sweep_replay(sweep, OPTION_DEVICE_MEMORY, size, hangs));
    free(size);
    return below;
}

static bool can_go_on(const struct search *search)
{
    return !search->sweep->interrupted && !size_of(search->sweep->report, MEMBER(errors));
}

static void try_size(struct search *search, uint64_t memory)
{
    struct sweep *sweep = search->sweep;
    struct outcome outcome;

    if (!can_go_on(search) || memory <= search->floor || memory >= search->passing)
        return;
    for (size_t i = 0; i < sweep->scenario.setup.device_count; i++)
        sweep->scenario.setup.devices[i].memory = memory;
    json_t *report = sweep_run_again(sweep, &outcome);
    add_number(sweep->report, MEMBER(elapsed_ms), get_number(report, MEMBER(elapsed_ms)));
    bool passed = has_passed(report) && !outcome.outlived;
    char *undone = passed ? fallback_describe(sweep->clean, report) : NULL;
    if (undone)
        append_text(get_value(report, MEMBER(reasons)), "the command did less on the GPU: %s",
                    undone);
    passed = passed && !undone;
    sweep->interrupted = outcome.interrupted;
    FOR_EACH_JSON (error, get_value(report, MEMBER(errors)))
        account_add_error(sweep->report, string_of(error));
    json_array_append_new(get_value(search->result, MEMBER(runs)),
                          OBJECT_OF({MEMBER(memory), number_value(memory)},
                                    {MEMBER(passed), json_boolean(passed)},
                                    {MEMBER(fell_back), json_boolean(undone)}));
    free(undone);
    if (passed)
        search->passing = memory;
    if (passed && memory <= search->failing) {
        search->failing = search->floor;
        set_value(search->result, MEMBER(below), json_null());
    } else if (!passed && memory > search->failing) {
        search->failing = memory;
        set_value(search->result, MEMBER(below),
                  describe_failure(sweep, report, memory, outcome.timed_out));
    }
    json_decref(report);
}

static void bisect(struct search *search)
{
    while (can_go_on(search) && search->passing - search->failing > 1)
        try_size(search, search->failing + (search->passing - search->failing) / 2);
}

void sweep_memory(struct sweep *sweep)
{
    struct search search = {.sweep = sweep,
                            .result = OBJECT_OF({MEMBER(smallest), json_null()},
                                                {MEMBER(below), json_null()},
                                                {MEMBER(runs), json_array()})};
    uint64_t peak = 0;

    set_value(sweep->report, MEMBER(memory_search), search.result);
    FOR_EACH_JSON (device, get_value(sweep->clean, MEMBER(devices))) {
        search.passing = max_u64(search.passing, get_number(device, MEMBER(memory)));
        search.failing = search.floor =
            max_u64(search.floor, max_u64(get_number(device, MEMBER(reserved)), 1) - 1);
        peak = max_u64(peak, get_number(device, MEMBER(reserved)) +
                                 get_number(device, MEMBER(peak_used)));
    }
    if (!fallback_can_tell(sweep->clean))
        account_add_error(sweep->report,
                          "the command asked for no device memory and launched no kernel "
                          "even on the whole card, so there is nothing to search");
    /* Most programs need just their peak; max_alloc may ask for more. */
    try_size(&search, max_u64(peak, 1));
    try_size(&search, search.passing - 1);
    /* A program that falls back to smaller allocations may pass again below a size that fails. */
    for (uint64_t known = 0; known != search.passing;) {
        bisect(&search);
        known = search.passing;
        for (unsigned i = 1; i <= PROBES && known == search.passing; i++)
            try_size(&search, search.floor + ((known - search.floor) >> i));
    }
    if (can_go_on(&search))
        set_number(search.result, MEMBER(smallest), search.passing);
}
