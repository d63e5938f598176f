#include "runner/sweep/fatal_findings.h"

#include "common/format/crash_format.h"
#include "common/util/signals.h"
#include "common/util/text.h"

#define LEAST_RETRIES 3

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

static json_t *add_finding(json_t *report, struct member list, const json_t *source,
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

/* The personality routine is on the stack if a `noexcept` stopped the exception, which is a
 * different bug. */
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
    json_t *entry = add_finding(report, MEMBER(new_crashes), crash, fault);

    copy_member(entry, signal, MEMBER(signal));
    if (crash)
        copy_member(entry, crash, MEMBER(last_calls));
    if (is_uncaught(crash))
        set_text(entry, MEMBER(note), NOTE_UNCAUGHT);
}

/* A hung process is killed with HANG_SIGNAL, which records its stack as a crash's. */
static bool is_hang_sample(const json_t *crash)
{
    return has_text(crash, MEMBER(signal), signal_name(HANG_SIGNAL).text);
}

/* The stack of a hung retry loop could be sampled anywhere in it, so the call that it retries
 * identifies it better. */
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
    json_t *hang = add_finding(report, MEMBER(new_hangs), retried ? retried : sample, fault);
    if (retried || outcome.outlived)
        set_text(hang, MEMBER(note),
                 retried ? "it keeps making a call that fails"
                         : "the command had ended without it");
    json_array_clear(get_value(report, MEMBER(leaks)));
}

/* A process whose own handler exits is as dead as one that the signal killed. */
static void drop_leaks_of(json_t *report, const json_t *crash)
{
    json_t *leaks = json_incref(get_value(report, MEMBER(leaks))),
           *kept = set_list(report, MEMBER(leaks));

    FOR_EACH_JSON (leak, leaks)
        if (!has_text(leak, MEMBER(process), get_text(crash, MEMBER(process))) ||
            get_number(leak, MEMBER(occurrence)) != get_number(crash, MEMBER(occurrence)))
            json_array_append(kept, leak);
    json_decref(leaks);
}

void fatal_findings_add(json_t *report, json_t *fault, struct outcome outcome)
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
    FOR_EACH_JSON (crash, get_value(report, MEMBER(crashes)))
        if (fault)
            drop_leaks_of(report, crash);
    if (has_hung)
        add_hang(report, fault, outcome);
    else if (outcome.signal && !size_of(report, MEMBER(crashes)))
        add_crash(report, NULL, get_value(report, MEMBER(exit)), fault);
}
