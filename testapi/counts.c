/* The counts of objects, calls and memory. */
#include "testapi/common.h"

#include "tracker/budget.h"

#include <fnmatch.h>

static const enum count_field fields[] = {
    [DECOYGPU_CREATED] = COUNT_CREATED,
    [DECOYGPU_DESTROYED] = COUNT_DESTROYED,
    [DECOYGPU_LIVE] = COUNT_LIVE,
    [DECOYGPU_PEAK_LIVE] = COUNT_RECENT_PEAK_LIVE,
    [DECOYGPU_LIVE_BYTES] = COUNT_LIVE_BYTES,
    [DECOYGPU_PEAK_BYTES] = COUNT_RECENT_PEAK_BYTES,
    [DECOYGPU_CREATED_BYTES] = COUNT_CREATED_BYTES,
};

static int64_t add_up(decoygpu_count_t what, const char *kind, const struct counts *counts)
{
    int exact = names_find(NAMES(catalog_kinds), kind);
    struct problem problem;
    uint64_t total = 0;
    size_t matches = 0;

    for (int i = 0; i < KIND_COUNT; i++) {
        if (i == KIND_HOST && i == exact)
            return api_fail("the host's leaks are known only at exit");
        if (i == exact || fnmatch(kind, catalog_kinds[i].name, FNM_CASEFOLD) == 0) {
            total = saturating_add(total, counts->of[i][fields[what]]);
            matches++;
        }
    }
    if (!matches) {
        names_unknown(NAMES(catalog_kinds), "kind", kind, &problem);
        return api_fail("%s", problem.text);
    }
    if (matches > 1 && (what == DECOYGPU_PEAK_LIVE || what == DECOYGPU_PEAK_BYTES))
        return api_fail("a peak is of one kind; decoygpu_memory has that of a whole device");
    return (int64_t)min_u64(total, INT64_MAX);
}

int64_t decoygpu_count(decoygpu_count_t what, const char *kind, int device)
{
    DEFER_INTERRUPTIONS();
    if ((size_t)what >= COUNT_OF(fields))
        return api_fail("there is no count with the number %d", (int)what);
    if (api_enter_to_ask(DECOYGPU_NOW) < 0)
        return -1;
    if (!api_devices(device))
        return api_leave(-1);
    return api_leave(add_up(what, kind ? kind : "*",
                            device == DECOYGPU_ALL_DEVICES ? &process.ledger->totals
                                                           : &process.ledger->devices[device]));
}

long decoygpu_live_count(const char *kind)
{
    return (long)decoygpu_count(DECOYGPU_LIVE, kind, DECOYGPU_ALL_DEVICES);
}

long decoygpu_call_count(const char *call)
{
    DEFER_INTERRUPTIONS();
    bool chosen[CALL_COUNT];
    struct problem problem;
    uint64_t total = 0;

    if (rule_choose_calls(call ? call : "*", chosen, &problem) < 0)
        return api_fail("%s", problem.text);
    if (api_enter_to_ask(DECOYGPU_NOW) < 0)
        return -1;
    for (size_t i = 0; i < CALL_COUNT; i++)
        total += chosen[i] ? __atomic_load_n(&process.ledger->calls[i], __ATOMIC_RELAXED) : 0;
    return (long)api_leave((int64_t)total);
}

static void reset_peaks(struct counts *counts)
{
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        counts->of[kind][COUNT_RECENT_PEAK_LIVE] = counts->of[kind][COUNT_LIVE];
        counts->of[kind][COUNT_RECENT_PEAK_BYTES] = counts->of[kind][COUNT_LIVE_BYTES];
    }
}

void decoygpu_reset_peaks(void)
{
    DEFER_INTERRUPTIONS();
    api_wait_for_callbacks();
    if (api_enter() < 0)
        return;
    reset_peaks(&process.ledger->totals);
    for (unsigned device = 0; device < process.setup.device_count; device++) {
        reset_peaks(&process.ledger->devices[device]);
        process.ledger->recent_peak_used[device] = 0;
        budget_note_peak(DEVICE_BIT(device));
    }
    process_unlock();
}

int decoygpu_device_count(void)
{
    DEFER_INTERRUPTIONS();
    return api_enter() < 0 ? -1 : (int)api_leave(process.setup.device_count);
}

int64_t decoygpu_memory(decoygpu_memory_t what, int device)
{
    DEFER_INTERRUPTIONS();
    uint64_t total = 0;

    if ((unsigned)what > DECOYGPU_MEMORY_PEAK)
        return api_fail("there is no amount of memory with the number %d", (int)what);
    if (api_enter_to_ask(DECOYGPU_NOW) < 0)
        return -1;
    device_set devices = api_devices(device);
    FOR_EACH_DEVICE (index, devices) {
        const struct device_spec *spec = &process.setup.devices[index];
        const uint64_t amounts[] = {spec->memory, spec->reserved, budget_used(index),
                                    process.ledger->recent_peak_used[index]};
        total = saturating_add(total, amounts[what]);
    }
    if (what == DECOYGPU_MEMORY_PEAK && devices & (devices - 1))
        return api_leave(api_fail("a peak is of one device"));
    return api_leave(devices ? (int64_t)min_u64(total, INT64_MAX) : -1);
}
