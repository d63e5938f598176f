#include "fakecuda/driver/entry.h"

#include "fakecuda/driver/capture.h"
#include "fakecuda/driver/schedule.h"
#include "fakecuda/nvml/nvml.h"
#include "fakecuda/runtime/state.h"
#include "fakecuda/symbols.h"
#include "tracker/lock.h"
#include "tracker/trace.h"

#include <errno.h>
#include <string.h>

/* x86-64 passes six words in registers, and the rest and any large struct on the stack. No CUDA
 * call that we implement takes a float or more words than these, and a function ignores any extra.
 */
#define SIX uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t
#define SIX_FROM(w) (w)[0], (w)[1], (w)[2], (w)[3], (w)[4], (w)[5]
typedef uintptr_t any_function(SIX, SIX, SIX);

extern any_function *const entry_functions[SYMBOL_COUNT];

#define SYMBOL_ROW(name, suffix, version, function) {CALL_##name, version, #suffix},
const struct symbol entry_symbols[SYMBOL_COUNT] = {CUDA_SYMBOLS(SYMBOL_ROW)};

#define TRAITS_ROW(name, classes, traits, ...) [CALL_##name] = (traits),
static const uint16_t call_traits[CALL_COUNT] = {CUDA_DRIVER_API(
    TRAITS_ROW, NO_ROW) CUDA_RUNTIME_API(TRAITS_ROW, NO_ROW) NVML_API(TRAITS_ROW, NO_ROW)};

_Thread_local struct entry_state *entry;
pthread_mutex_t entry_lock = PTHREAD_MUTEX_INITIALIZER;

static void in_forked_child(void)
{
    pthread_mutex_init(&entry_lock, NULL);
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, in_forked_child);
}

static const struct call_info *info(void)
{
    return &catalog_calls[entry->call.id];
}

int entry_gate(device_set devices, uint64_t bytes)
{
    if (entry->gated)
        return 0;
    entry->gated = true;
    int error = fault_gate(&entry->call, devices, bytes);
    if (error && info()->api != API_NVML)
        context_note_error(context_current(), error, entry->call.sticks);
    return error;
}

bool entry_has_suffix(const char *part)
{
    return strstr(entry->symbol->suffix, part);
}

int entry_unsupported(const char *note)
{
    incident_report_unsupported(&entry->call, note);
    return info()->api == API_NVML ? NVML_ERROR_NOT_SUPPORTED : CUDA_ERROR_NOT_SUPPORTED;
}

int cu_unsupported(void)
{
    return entry_unsupported(NULL);
}

int entry_release(struct object *object)
{
    if (object_release(&entry->call, object, entry->refusal != 0) < 0)
        return CUDA_ERROR_INVALID_VALUE;
    return entry->refusal;
}

/* From here on the state is passed along, since each use of a thread variable is a call. */
static int check_driver(const struct entry_state *state)
{
    const struct call_info *call = &catalog_calls[state->call.id];
    bool is_runtime = call->api == API_CUDA_RUNTIME;
    bool needs_context = (state->traits & IN_CONTEXT) == IN_CONTEXT;

    if (driver_is_inherited())
        return is_runtime && runtime_has_started() && !needs_context && call->classes & CLASS_QUERY
                   ? 0
                   : driver_refuse_child();
    if (schedule_runs_here())
        return CUDA_ERROR_NOT_PERMITTED;
    int error = is_runtime ? runtime_start() : driver_check();
    if (!error && needs_context)
        error = is_runtime ? runtime_need_context() : context_check(context_current());
    return error || !(state->traits & UNSAFE) ? error : capture_forbid_unsafe();
}

static device_set devices_of(const uintptr_t *registers)
{
    unsigned position = entry->traits >> DEVICE_SHIFT & 7;
    const struct context *context = context_current();

    if (info()->api == API_NVML)
        return position ? nvml_device_set((const void *)registers[position - 1]) : 0;
    if (!position)
        return context && entry->traits & STARTED ? context_devices(context) : 0;
    const struct device *device = device_at((int)registers[position - 1]);
    return device ? DEVICE_BIT(device->index) : 0;
}

static int pass_gate(struct entry_state *state, const uintptr_t *registers)
{
    int error = fault_is_watching(&state->call) ? entry_gate(devices_of(registers), 0) : 0;

    state->gated = true;
    return error;
}

__attribute__((no_sanitize("address", "thread"), noinline)) static uintptr_t
forward(any_function *function, const uintptr_t *registers, const uintptr_t *stack)
{
    return function(SIX_FROM(registers), SIX_FROM(stack), SIX_FROM(stack + 6));
}

static int run_gated(struct entry_state *state, any_function *function, const uintptr_t *registers,
                     const uintptr_t *stack)
{
    const struct call_info *call = &catalog_calls[state->call.id];
    int error = !(state->traits & STARTED) ? 0
                : call->api == API_NVML    ? nvml_check()
                                           : check_driver(state);
    bool is_blameless =
        error && (error == CUDA_ERROR_DEINITIALIZED || error == CUDA_ERROR_DEVICE_UNAVAILABLE ||
                  context_is_spoilt_by(error));

    if (!error && !(call->classes & (CLASS_ALLOC | CLASS_TRANSFER)) &&
        !(state->traits & OWN_GATE)) {
        error = pass_gate(state, registers);
        is_blameless = true;
    }
    if (error && !(is_blameless && call->classes & CLASS_RELEASE))
        return error;
    state->refusal = error;
    int result = (int)forward(function, registers, stack);
    /* A call that ended before it reached the gate still counts for the rules. */
    if (!error && !state->gated)
        error = pass_gate(state, registers);
    return error ? error : result;
}

uintptr_t entry_dispatch(unsigned number, const uintptr_t *registers, const uintptr_t *stack)
{
    unsigned index = number & ((1U << VERSION_SHIFT) - 1);
    const struct symbol *symbol = &entry_symbols[index];
    /* A launch with <<<...>>> goes by the name that users know. */
    enum call_id call =
        symbol->call == CALL___cudaLaunchKernel ? CALL_cudaLaunchKernel : symbol->call;
    struct entry_state state = {.call = {.id = call, .frame = stack},
                                .symbol = symbol,
                                .traits = call_traits[call],
                                .runtime_version = (int)(number >> VERSION_SHIFT)};
    struct entry_state *outer = entry;
    int saved_errno = errno;
    uintptr_t result;

    entry = &state;
    pthread_mutex_lock(&entry_lock);
    if (!(state.traits & QUIET))
        call_count(&state.call, true);
    if (state.traits & (RAW | QUIET)) {
        result = forward(entry_functions[index], registers, stack);
    } else {
        errno = 0;
        result = (unsigned)run_gated(&state, entry_functions[index], registers, stack);
        if (result && errno == ENOMEM) /* the host's memory, not the device's */
            process_internal_error(NO_HOST_MEMORY);
        if (result && state.runtime_version)
            runtime_note_error((int)result);
        if (process.setup.traces)
            trace_briefly(&state.call, (int)result);
    }
    pthread_mutex_unlock(&entry_lock);
    entry = outer;
    errno = saved_errno;
    return result;
}
