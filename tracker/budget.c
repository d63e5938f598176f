#include "tracker/budget.h"

#include "tracker/incident.h"

#include <errno.h>
#include <string.h>

static struct {
    uint64_t bytes, objects[KIND_COUNT];
} used[MAX_DEVICES];

static uint64_t left_on(unsigned device)
{
    const struct device_spec *spec = &process.setup.devices[device];
    uint64_t capacity = spec->memory - spec->reserved;

    return capacity - min_u64(used[device].bytes, capacity);
}

int budget_charge(struct call *call, enum kind kind, device_set devices, uint64_t bytes)
{
    FOR_EACH_DEVICE (device, devices) {
        if (bytes > left_on(device)) {
            incident_shortage(call, SHORT_OF_MEMORY, kind, device, bytes);
            return -ENOSPC;
        }
    }
    budget_adjust_memory(devices, bytes, 1);
    return 0;
}

int budget_admit(struct call *call, enum kind kind, device_set devices)
{
    FOR_EACH_DEVICE (device, devices) {
        if (used[device].objects[kind] >= process.setup.devices[device].limits[kind]) {
            incident_shortage(call, SHORT_OF_OBJECTS, kind, device, 0);
            return -EMFILE;
        }
    }
    budget_adjust_objects(kind, devices, 1);
    return 0;
}

void budget_adjust_memory(device_set devices, uint64_t bytes, int sign)
{
    FOR_EACH_DEVICE (device, devices)
        used[device].bytes += (uint64_t)sign * bytes;
}

void budget_adjust_objects(enum kind kind, device_set devices, int sign)
{
    FOR_EACH_DEVICE (device, devices)
        used[device].objects[kind] += (uint64_t)sign;
}

void budget_note_peak(device_set devices)
{
    struct ledger_header *ledger = process.ledger;

    FOR_EACH_DEVICE (device, devices) {
        if (used[device].bytes > ledger->recent_peak_used[device]) {
            ledger->recent_peak_used[device] = used[device].bytes;
            ledger->peak_used[device] = max_u64(ledger->peak_used[device], used[device].bytes);
        }
    }
}

uint64_t budget_used(unsigned device)
{
    return used[device].bytes;
}

void budget_forget(void)
{
    memset(used, 0, sizeof used);
}

int budget_take(struct call *call, enum kind kind, unsigned device, uint64_t bytes)
{
    process_lock();
    int result = budget_charge(call, kind, DEVICE_BIT(device), bytes);
    budget_note_peak(DEVICE_BIT(device));
    process_unlock();
    return result;
}

void budget_give(unsigned device, uint64_t bytes)
{
    process_lock();
    budget_adjust_memory(DEVICE_BIT(device), bytes, -1);
    process_unlock();
}

uint64_t budget_left(unsigned device)
{
    process_lock();
    uint64_t left = left_on(device);
    process_unlock();
    return left;
}

bool budget_allows_allocation(struct call *call, enum kind kind, device_set devices, uint64_t bytes)
{
    FOR_EACH_DEVICE (device, devices)
        if (bytes <= device_max_alloc(&process.setup.devices[device]))
            return true;
    process_lock();
    incident_shortage(call, SHORT_OF_MAX_ALLOC, kind, (unsigned)__builtin_ctz(devices), bytes);
    process_unlock();
    return false;
}
