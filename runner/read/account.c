#include "runner/read/account.h"

#include "common/scenario/expect.h"
#include "common/util/signals.h"
#include "runner/read/growth.h"
#include "runner/read/incidents.h"
#include "runner/read/leaks.h"
#include "runner/read/points.h"
#include "runner/read/sites.h"
#include "runner/read/timeline.h"

#include <stdlib.h>
#include <string.h>

/* Peaks are the highest of any one process; the rest are sums. */
static void add_counts(json_t *owner, const struct counts *counts, bool keep_unused)
{
    json_t *kinds = json_object_get(owner, "counts");

    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        const char *name = catalog_kinds[kind].name;
        if (!keep_unused && !counts->of[kind][COUNT_CREATED])
            continue;
        if (!json_object_get(kinds, name))
            json_object_set_new(kinds, name, json_object());
        json_t *fields = json_object_get(kinds, name);
        for (size_t field = 0; field < COUNT_FIELD_COUNT; field++) {
            uint64_t before = get_number(fields, count_field_names[field]);
            bool is_peak = field == COUNT_PEAK_LIVE || field == COUNT_PEAK_BYTES;
            set_number(fields, count_field_names[field],
                       is_peak ? max_u64(before, counts->of[kind][field])
                               : before + counts->of[kind][field]);
        }
    }
}

static void add_device(json_t *report, const char *name, uint64_t memory, uint64_t reserved)
{
    json_t *device = append_object(json_object_get(report, "devices"));

    set_text(device, "name", name);
    set_number(device, "memory", memory);
    set_number(device, "reserved", reserved);
    set_number(device, "peak_used", 0);
    json_object_set_new(device, "counts", json_object());
}

json_t *account_start(const struct setup *setup)
{
    static const char *const lists[] = {
        "leaks",          "misuse",    "faults",   "unsupported",  "out_of_memory", "growth",
        "crashes",        "abandoned", "unmet",    "suppressions", "suppressed",    "known",
        "stale_baseline", "errors",    "warnings", "drivers",      "devices",       "processes"};
    json_t *report =
        json_pack("{sisssis[]s{snsn}s{}sisisisis{}}", "schema", REPORT_SCHEMA, "verdict", "fail",
                  "status", STATUS_ERROR, "reasons", "exit", "code", "signal", "counts",
                  "kernels_skipped", 0, "iterations", 0, "loads", 0, "unloads", 0, "calls");

    for (size_t i = 0; i < COUNT_OF(lists); i++)
        set_list(report, lists[i]);
    if (setup->plots)
        set_list(report, "timelines");
    if (setup->lists_points)
        set_list(report, "sites");
    add_counts(report, &(struct counts){0}, true);
    for (size_t i = 0; i < setup->device_count; i++)
        add_device(report, setup->devices[i].name, setup->devices[i].memory,
                   setup->devices[i].reserved);
    for (size_t i = 0; i < setup->vendor_count; i++)
        json_array_append_new(json_object_get(report, "drivers"),
                              json_pack("{sosisi}", "name", text_value(setup->vendors[i].name),
                                        "loads", 0, "unloads", 0));
    incidents_add_rules(report, setup);
    return report;
}

void account_add_message(json_t *list, const char *message)
{
    FOR_EACH_JSON (known, list)
        if (strcmp(json_string_value(known), message) == 0)
            return;
    if (*message)
        json_array_append_new(list, text_value(message));
}

void account_add_error(json_t *report, const char *message)
{
    account_add_message(json_object_get(report, "errors"), message);
}

void account_add_suppressions(json_t *report, json_t *texts)
{
    json_t *list = json_object_get(report, "suppressions"), *known = json_object();

    FOR_EACH_JSON (entry, list)
        json_object_set(known, get_text(entry, "suppression"), entry);
    FOR_EACH_JSON (text, texts) {
        if (json_object_get(known, string_of(text)))
            continue;
        json_object_set(known, string_of(text), text);
        json_array_append_new(list,
                              json_pack("{sOsisi}", "suppression", text, "count", 0, "bytes", 0));
    }
    json_decref(known);
    json_decref(texts);
}

static void add_process(json_t *report, const struct reader *reader)
{
    static const char *const endings[] = {"unknown", "exit", "signal", "exec"};
    const struct ledger_header *header = reader->header;
    json_t *process = append_object(json_object_get(report, "processes")), *calls = json_object();

    set_text(process, "command", reader->command);
    set_number(process, "occurrence", reader->occurrence);
    set_text(process, "ending", endings[header->life.ending]);
    json_object_set_new(process, "code",
                        header->exit_code ? number_value(header->exit_code - 1) : json_null());
    set_text(process, "signal", header->life.signal ? signal_name(header->life.signal).text : NULL);
    json_object_set_new(process, "counts", json_object());
    add_counts(process, &header->totals, true);
    for (size_t call = 0; call < CALL_COUNT; call++) {
        if (!header->calls[call])
            continue;
        set_number(calls, catalog_calls[call].name, header->calls[call]);
        add_number(json_object_get(report, "calls"), catalog_calls[call].name, header->calls[call]);
    }
    json_object_set_new(process, "calls", calls);

    add_counts(report, &header->totals, true);
    add_number(report, "kernels_skipped", header->kernels_skipped);
    set_number(report, "iterations",
               max_u64(get_number(report, "iterations"), header->most_iterations));
    for (size_t i = json_array_size(json_object_get(report, "devices")); i < header->device_count;
         i++)
        add_device(report, reader_text(reader, header->labels[i].name), header->labels[i].memory,
                   header->labels[i].reserved);
    FOR_EACH_JSON (device, json_object_get(report, "devices")) {
        add_counts(device, &header->devices[device_index], false);
        set_number(device, "peak_used",
                   max_u64(get_number(device, "peak_used"), header->peak_used[device_index]));
    }
    account_add_message(json_object_get(report, "warnings"), header->warning);
    json_t *suppressions = json_array();
    for (cell_id id = 0; (id = reader_next(reader, id, ENTRY_SUPPRESSION));)
        json_array_append_new(suppressions, text_value(reader_text(reader, id)));
    account_add_suppressions(report, suppressions);
}

static void add_loads(json_t *report, const struct ledger_header *header)
{
    FOR_EACH_JSON (vendor, json_object_get(report, "drivers")) {
        json_t *const owners[] = {vendor, report};
        for (size_t i = 0; i < COUNT_OF(owners); i++) {
            add_number(owners[i], "loads", header->loads[vendor_index]);
            add_number(owners[i], "unloads", header->unloads[vendor_index]);
        }
    }
}

static void require_host_check(json_t *report, const struct reader *reader)
{
    if (reader->header->host_check == HOST_CHECK_DONE || reader_was_cut_short(reader))
        return;
    char *message = must_print(reader->header->host_check == HOST_CHECK_BEGUN
                                   ? "LeakSanitizer failed in %.200s; it cannot run under a "
                                     "debugger or strace, or where ptrace is forbidden"
                                   : "%.200s ended without its exit handlers, as by _exit, so "
                                     "--host-leaks could not check it",
                               reader->command);
    account_add_error(report, message);
    free(message);
}

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/* By when each was forked, which scheduling disturbs less than when it first called us. */
static int by_command_and_start(const void *left, const void *right)
{
    const struct reader *a = left, *b = right;
    int order = strcmp(a->command, b->command);

    if (!order)
        order = compare(a->header->life.start_ticks, b->header->life.start_ticks);
    if (!order)
        order = compare((uint64_t)a->header->life.pid, (uint64_t)b->header->life.pid);
    return order ? order : compare(a->header->begun_ns, b->header->begun_ns);
}

void account_add(json_t *report, struct reader *readers, size_t count, const struct setup *setup)
{
    json_t *direct[] = {json_object_get(report, "leaks"), json_object_get(report, "abandoned")};
    json_t *indirect[] = {json_array(), json_array()};
    const struct reader *previous = NULL;
    uint64_t last_id = 0;
    bool any_has_calls = false;

    for (size_t i = 0; i < count; i++)
        any_has_calls |= reader_has_calls(&readers[i]);
    if (count)
        qsort(readers, count, sizeof *readers, by_command_and_start);
    for (size_t i = 0; i < count; i++) {
        bool abandoned = reader_was_cut_short(&readers[i]);
        account_add_error(report, readers[i].header->internal_error);
        add_loads(report, readers[i].header);
        bool has_calls = reader_has_calls(&readers[i]);
        if (setup->host_leaks && (has_calls || !any_has_calls))
            require_host_check(report, &readers[i]);
        if (!any_has_calls) { /* then the command's own heap is all there is to judge */
            add_counts(report, &readers[i].header->totals, true);
            leaks_add(direct[0], indirect[0], &readers[i], &last_id);
        }
        if (!has_calls)
            continue;
        if (previous && strcmp(readers[i].command, previous->command) == 0)
            readers[i].occurrence = previous->occurrence + 1;
        previous = &readers[i];
        add_process(report, &readers[i]);
        leaks_add(direct[abandoned], indirect[abandoned], &readers[i], &last_id);
        incidents_add(report, &readers[i], setup);
        if (setup->plots)
            timeline_add(json_object_get(report, "timelines"), &readers[i]);
        if (setup->lists_points)
            points_add(json_object_get(report, "sites"), &readers[i]);
        if (!readers[i].only_selected)
            growth_add(json_object_get(report, "growth"), &readers[i]);
    }
    for (size_t i = 0; i < COUNT_OF(direct); i++) {
        json_array_extend(direct[i], indirect[i]);
        json_decref(indirect[i]);
    }
}
