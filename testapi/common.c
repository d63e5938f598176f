#include "testapi/common.h"

#include "testapi/attach.h"
#include "testapi/other_drivers.h"
#include "tracker/fault.h"
#include "tracker/hooks.h"
#include "tracker/message.h"

#include <stdarg.h>

static _Thread_local char last_error[1024];

const char *decoygpu_error(void)
{
    return last_error;
}

int api_fail(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(last_error, sizeof last_error, format, arguments);
    va_end(arguments);
    message_print("%s", last_error);
    return -1;
}

int api_enter(void)
{
    attach();
    bool usable = process_start();
    process_lock();
    process.is_test = true;
    if (usable && !*process.ledger->internal_error)
        return 0;
    return (int)api_leave(
        api_fail("%s", usable ? process.ledger->internal_error : process_start_problem()));
}

void api_wait_for_callbacks(void)
{
    void (*wait)(void) = __atomic_load_n(&hooks.wait_for_callbacks, __ATOMIC_ACQUIRE);

    if (wait)
        wait();
}

int api_enter_to_ask(decoygpu_mark_t mark)
{
    struct problem problem;

    attach();
    process_start();
    api_wait_for_callbacks();
    return other_drivers_check(mark, &problem) < 0 ? api_fail("%s", problem.text) : api_enter();
}

device_set api_devices(int device)
{
    uint32_t count = process.setup.device_count;

    if (device == DECOYGPU_ALL_DEVICES)
        return (device_set)((UINT64_C(1) << count) - 1);
    if (device >= 0 && (uint32_t)device < count)
        return DEVICE_BIT(device);
    api_fail("there is no device %d; the last is %u", device, count - 1);
    return 0;
}

void api_reset_faults(size_t rules_to_keep)
{
    process_lock();
    fault_keep_test_rules(rules_to_keep);
    process_unlock();
    if (hooks.clear_errors)
        hooks.clear_errors();
}
