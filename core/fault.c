#include "core/fault.h"

#include "core/helper.h"
#include "core/incident.h"
#include "core/map.h"
#include "core/text.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#define ALL_DEVICES (~(device_set)0)

enum { FROM_ELSEWHERE = 1, FROM_THERE };

bool fault_watched[CALL_COUNT];

static bool armed[MAX_RULES];
static struct map origins; /* by rule and stack */
static device_set lost;
static device_set deferred_on[MAX_DEVICES]; /* the devices that share each one's pending error */
static int deferred_errors[MAX_DEVICES];
static enum api deferred_apis[MAX_DEVICES];
static bool ever_deferred;

static bool is_process(const char *pattern, const char *command)
{
    return !*pattern || fnmatch(pattern, command, 0) == 0 ||
           fnmatch(pattern, program_invocation_name, 0) == 0 ||
           fnmatch(pattern, program_invocation_short_name, 0) == 0;
}

void fault_arm(const char *command)
{
    memset(fault_watched, 0, sizeof fault_watched);
    memset(deferred_errors, 0, sizeof deferred_errors);
    map_clear(&origins);
    lost = 0;
    for (size_t i = 0; i < process.setup.rule_count; i++) {
        const struct rule *rule = &process.setup.rules[i];
        armed[i] = is_process(rule->process, command);
        for (size_t call = 0; call < CALL_COUNT; call++)
            fault_watched[call] |= armed[i] && rule->covers[call];
    }
}

/* Function and file names need DWARF, so the command is asked, once for each stack. */
static int ask_origin(const char *pattern, const struct stack_entry *stack)
{
    struct text_list words = {0};
    struct problem problem;
    bool failed = text_list_add(&words, &problem, "match-frames") < 0 ||
                  text_list_add(&words, &problem, "%s", pattern) < 0;

    for (const struct frame *frame = stack->frames; !failed && frame < stack->frames + stack->depth;
         frame++) {
        if (!frame->module)
            continue;
        const struct module_entry *module = ledger_at(frame->module);
        failed = text_list_add(&words, &problem, "%" PRIx64 ":%s:%s", frame->offset,
                               module->build_id, module->path) < 0;
    }
    int answer = failed ? -ENOMEM : helper_ask((const char *const *)words.items, -1);
    text_list_clear(&words);
    if (answer < 0)
        ledger_trouble("cannot run %s for a fault's \"from\" filter: %s", helper_path(),
                       strerror(-answer));
    return answer > 0 ? FROM_THERE : FROM_ELSEWHERE;
}

static bool comes_from(size_t rule, cell_id stack)
{
    uint64_t key = hash_mix(hash_mix(0, rule), stack), origin = map_get(&origins, key);

    if (!origin && stack) {
        origin = (uint64_t)ask_origin(process.setup.rules[rule].from, ledger_at(stack));
        map_put(&origins, key, origin);
    }
    return origin == FROM_THERE;
}

static bool passes_filters(size_t index, struct call *call, device_set devices, uint64_t bytes)
{
    const struct rule *rule = &process.setup.rules[index];

    return armed[index] && rule->covers[call->id] && bytes >= rule->min_size &&
           (rule->device == ANY_DEVICE || devices & DEVICE_BIT(rule->device)) &&
           (!*rule->from || comes_from(index, call_site(call).stack));
}

/* A loader that passes a call on adds one frame at most; its own search for drivers adds more. */
static bool is_loaders_own(struct call *call)
{
    cell_id stack = catalog_is_loader_probe(call->id) ? call_site(call).stack : 0;
    return stack && ((const struct stack_entry *)ledger_at(stack))->loader_frames > 1;
}

static int fire(size_t index, struct call *call, device_set devices)
{
    const struct rule *rule = &process.setup.rules[index];
    int error = rule_error(rule, call->id);
    device_set struck = rule->device != ANY_DEVICE ? DEVICE_BIT(rule->device)
                        : devices                  ? devices
                                                   : ALL_DEVICES;

    process.ledger->rule_fired[index]++;
    incident_fault(call, index);
    if (rule->effect == EFFECT_DEFERRED) {
        FOR_EACH_DEVICE (device, struck) {
            deferred_errors[device] = error;
            deferred_apis[device] = catalog_calls[call->id].api;
            deferred_on[device] = struck;
        }
        __atomic_store_n(&ever_deferred, true, __ATOMIC_RELAXED);
        call->deferred_error = error;
        return 0;
    }
    call->sticks = rule->effect != EFFECT_ERROR;
    /* OpenCL has no state between a working device and a lost one. */
    if (rule->effect == EFFECT_DEVICE_LOST ||
        (call->sticks && catalog_calls[call->id].api == API_OPENCL)) {
        __atomic_or_fetch(&lost, struck, __ATOMIC_RELAXED);
        for (size_t i = 0; i < CALL_COUNT; i++)
            __atomic_store_n(&fault_watched[i], true, __ATOMIC_RELAXED);
    }
    return error;
}

/* Every rule counts every call that passes its filters, so rules don't shift each other. */
static int apply_rules(struct call *call, device_set devices, uint64_t bytes)
{
    int error = 0;

    for (size_t i = 0; i < process.setup.rule_count; i++) {
        const struct rule *rule = &process.setup.rules[i];
        if (passes_filters(i, call, devices, bytes) &&
            rule_triggers(rule, ++process.ledger->rule_matched[i]) &&
            process.ledger->rule_fired[i] < rule->times && !error)
            error = fire(i, call, devices);
    }
    return error;
}

int fault_consult(struct call *call, device_set devices, uint64_t bytes)
{
    /* A program must be able to find out what happened, and to clean up. */
    bool survives_loss =
        catalog_calls[call->id].classes & (CLASS_RETAIN | CLASS_RELEASE | CLASS_QUERY);
    int error = 0;

    process_lock();
    if (devices & lost && !survives_loss)
        error = catalog_device_lost_error(call->id);
    else if (!is_loaders_own(call))
        error = apply_rules(call, devices, bytes);
    process_unlock();
    return error;
}

int fault_take_deferred(const struct call *call, device_set devices)
{
    int error = 0;

    if (!__atomic_load_n(&ever_deferred, __ATOMIC_RELAXED))
        return 0;
    process_lock();
    FOR_EACH_DEVICE (device, devices) {
        if (error || !deferred_errors[device] ||
            !catalog_share_errors(deferred_apis[device], catalog_calls[call->id].api))
            continue;
        error = deferred_errors[device];
        FOR_EACH_DEVICE (sharer, deferred_on[device])
            deferred_errors[sharer] = 0;
    }
    process_unlock();
    return error;
}

bool fault_device_is_lost(device_set devices)
{
    return __atomic_load_n(&lost, __ATOMIC_RELAXED) & devices;
}
