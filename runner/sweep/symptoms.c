#include "runner/sweep/symptoms.h"

#include "common/format/crash_format.h"
#include "common/util/map.h"
#include "common/util/signals.h"
#include "common/util/text.h"
#include "runner/judge/excuses.h"

#include <inttypes.h>

#define LEAST_RETRIES 3
#define UNCAUGHT "an exception was not caught"

struct key {
    char text[20];
};

static bool is_in(const json_t *frame, const char *const *modules)
{
    return text_starts_with_any(get_text(frame, MEMBER(module)), modules);
}

/* The first frame that is neither the driver's nor that of a runtime on its way to abort or wait.
 */
static size_t first_of_program(json_t *stack)
{
    static const char *const drivers[] = {"libdecoygpu", "libOpenCL", "libcuda", NULL};
    static const char *const runtimes[] = {"libc.so",  "libstdc++",  "libc++",  "libgcc_s",
                                           "ld-linux", "linux-vdso", "libasan", "liblsan",
                                           "libtsan",  NULL};
    size_t first = 0;

    FOR_EACH_JSON (frame, stack)
        if (is_in(frame, drivers) ||
            (frame_index == first && (is_in(frame, runtimes) || !*get_text(frame, MEMBER(module)))))
            first = frame_index + 1;
    return first < json_array_size(stack) ? first : 0;
}

static json_t *add_ending(json_t *report, struct member list, const json_t *source,
                          const json_t *fault)
{
    json_t *entry = append_object(get_value(report, list)),
           *stack = get_value(source, MEMBER(stack));
    json_t *kept = set_list(entry, MEMBER(stack));
    size_t first = first_of_program(stack);

    FOR_EACH_JSON (frame, stack)
        if (frame_index >= first)
            json_array_append(kept, frame);
    set_text(entry, MEMBER(call), get_text(fault, MEMBER(call)));
    set_text(entry, MEMBER(process), get_text(source ? source : fault, MEMBER(process)));
    set_number(entry, MEMBER(count), 1);
    return entry;
}

/* The personality routine is there if a `noexcept` stopped it, which is a cause of its own. */
static bool is_uncaught(const json_t *crash)
{
    FOR_EACH_JSON (frame, get_value(crash, MEMBER(stack))) {
        if (has_text(frame, MEMBER(function), "__gxx_personality_v0"))
            return false;
        if (has_text(frame, MEMBER(function), "__cxa_throw") ||
            has_text(frame, MEMBER(function), "__cxa_rethrow"))
            return has_text(crash, MEMBER(signal), "SIGABRT");
    }
    return false;
}

static void add_crash(json_t *report, const json_t *crash, const json_t *signal,
                      const json_t *fault)
{
    json_t *entry = add_ending(report, MEMBER(new_crashes), crash, fault);

    copy_member(entry, signal, MEMBER(signal));
    if (crash)
        copy_member(entry, crash, MEMBER(last_calls));
    if (is_uncaught(crash))
        set_text(entry, MEMBER(note), UNCAUGHT);
}

static bool is_hang_sample(const json_t *crash)
{
    return has_text(crash, MEMBER(signal), signal_name(HANG_SIGNAL).text);
}

/* A sample of a loop could be anywhere in it, while the call that it retries stays the same. */
static json_t *find_retried_call(json_t *report, json_t *sample)
{
    json_t *rules = get_value(report, MEMBER(faults)), *most = NULL;

    FOR_EACH_JSON (site,
                   get_value(json_array_get(rules, json_array_size(rules) - 1), MEMBER(sites)))
        FOR_EACH_JSON (call, get_value(sample, MEMBER(last_calls)))
            if (has_text(site, MEMBER(call), string_of(call)) &&
                get_number(site, MEMBER(count)) >
                    max_u64(LEAST_RETRIES, get_number(most, MEMBER(count)) + 1))
                most = site;
    return most;
}

static void add_hang(json_t *report, const json_t *fault, struct outcome outcome)
{
    json_t *sample = NULL;

    FOR_EACH_JSON (crash, get_value(report, MEMBER(crashes))) {
        bool is_faulted =
            has_text(crash, MEMBER(process), get_text(fault, MEMBER(process))) &&
            get_number(crash, MEMBER(occurrence)) == get_number(fault, MEMBER(occurrence));
        if (is_hang_sample(crash) &&
            (!sample || is_faulted ||
             (get_number(crash, MEMBER(occurrence)) && !get_number(sample, MEMBER(occurrence)))))
            sample = crash;
    }
    json_t *retried = find_retried_call(report, sample);
    json_t *hang = add_ending(report, MEMBER(new_hangs), retried ? retried : sample, fault);
    if (retried || outcome.outlived)
        set_text(hang, MEMBER(note),
                 retried ? "it keeps making a call that fails"
                         : "the command had ended without it");
    json_array_clear(get_value(report, MEMBER(leaks)));
}

void symptoms_list_endings(json_t *report, json_t *fault, struct outcome outcome)
{
    bool has_hung = outcome.timed_out || outcome.outlived, is_explained = false;

    set_list(report, MEMBER(new_crashes));
    set_list(report, MEMBER(new_hangs));
    FOR_EACH_JSON (misuse, get_value(report, MEMBER(misuse)))
        is_explained |= fault && has_text(misuse, MEMBER(type), "host-access");
    FOR_EACH_JSON (crash, get_value(report, MEMBER(crashes)))
        if (!(has_hung && is_hang_sample(crash)) &&
            !(is_explained && has_text(crash, MEMBER(signal), "SIGSEGV")))
            add_crash(report, crash, crash, fault);
    if (has_hung)
        add_hang(report, fault, outcome);
    else if (outcome.signal && !size_of(report, MEMBER(crashes)))
        add_crash(report, NULL, get_value(report, MEMBER(exit)), fault);
}

static uint64_t hash_members(uint64_t hash, const json_t *object, const struct member *members,
                             size_t count)
{
    for (; count--; members++)
        hash = hash_bytes(hash, get_text(object, *members), strlen(get_text(object, *members)) + 1);
    return hash;
}

static struct key key_of(json_t *finding, const char *type, size_t depth)
{
    static const struct member of_finding[] = {MEMBER(kind), MEMBER(type), MEMBER(call)};
    static const struct member of_ending[] = {MEMBER(signal)};
    static const struct member of_frame[] = {MEMBER(function), MEMBER(file), MEMBER(module),
                                             MEMBER(offset)};
    bool is_ending = strcmp(type, "crash") == 0 || strcmp(type, "hang") == 0;
    uint64_t hash =
        hash_members(hash_bytes(0, type, strlen(type)), finding, is_ending ? of_ending : of_finding,
                     is_ending ? COUNT_OF(of_ending) : COUNT_OF(of_finding));
    struct key key;

    FOR_EACH_JSON (frame, get_value(finding, MEMBER(stack)))
        if (frame_index < depth)
            hash = hash_mix(hash_members(hash, frame, of_frame, COUNT_OF(of_frame)),
                            get_number(frame, MEMBER(line)));
    snprintf(key.text, sizeof key.text, "%016" PRIx64, hash);
    return key;
}

/* The frames that a finding shares with the fault only say who called the faulty function. */
static size_t depth_of_cause(json_t *finding, const char *type, json_t *fault)
{
    json_t *own = get_value(finding, MEMBER(stack)), *faults = get_value(fault, MEMBER(stack));
    size_t depth = json_array_size(own), other = json_array_size(faults);

    if (strcmp(type, "crash") == 0)
        return has_text(finding, MEMBER(note), UNCAUGHT) ? 0 : 1;
    while (depth && other &&
           json_equal(json_array_get(own, depth - 1), json_array_get(faults, other - 1)))
        depth--, other--;
    return depth ? depth : SIZE_MAX;
}

static void count_finding(json_t *finding, const char *type, void *counts)
{
    table_add_number(counts, key_of(finding, type, SIZE_MAX).text,
                     get_number(finding, MEMBER(count)));
}

json_t *symptoms_count(json_t *report)
{
    json_t *counts = json_object();

    excuses_visit(report, count_finding, counts);
    FOR_EACH_JSON (finding, get_value(report, MEMBER(known)))
        if (!finding_is_indirect(finding))
            count_finding(finding, get_text(finding, MEMBER(finding)), counts);
    return counts;
}

struct finding_out {
    json_t *symptoms, *counts, *usual, *fault;
};

static void add_if_new(json_t *finding, const char *type, void *context)
{
    const struct finding_out *out = context;
    struct key site = key_of(finding, type, SIZE_MAX);

    if (table_get_number(out->counts, site.text) <= table_get_number(out->usual, site.text))
        return;
    json_object_del(out->counts, site.text);    /* once for all processes */
    remove_member(finding, MEMBER(occurrence)); /* processes may race for it */
    json_array_append_new(
        out->symptoms,
        OBJECT_OF(
            {MEMBER(type), text_value(type)}, {MEMBER(site), text_value(site.text)},
            {MEMBER(cause),
             text_value(key_of(finding, type, depth_of_cause(finding, type, out->fault)).text)},
            {MEMBER(entry), json_incref(finding)}));
}

json_t *symptoms_find(json_t *report, json_t *usual, json_t *fault)
{
    struct finding_out out = {json_array(), symptoms_count(report), usual, fault};

    excuses_visit(report, add_if_new, &out);
    json_decref(out.counts);
    return out.symptoms;
}
