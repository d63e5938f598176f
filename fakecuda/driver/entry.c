#include "fakecuda/driver/entry.h"

#include "common/util/array.h"

_Thread_local struct entry_state *entry;

static struct {
    struct object_type **items;
    size_t count, room;
} traced_types;

int entry_gate(device_set devices, uint64_t bytes)
{
    struct entry_state *state = entry;

    if (state->gated)
        return 0;
    state->gated = true;
    int error = fault_gate(&state->call, devices, bytes);
    if (error && state->library->note_fault)
        state->library->note_fault(error);
    return error;
}

int entry_unsupported(const char *note)
{
    incident_report_unsupported(&entry->call, note);
    return entry->library->not_supported;
}

static void note_type(struct object_type *type)
{
    for (size_t i = 0; i < traced_types.count; i++)
        if (traced_types.items[i] == type)
            return;
    if (array_reserve(&traced_types.items, &traced_types.room, traced_types.count + 1, sizeof type))
        traced_types.items[traced_types.count++] = type;
}

void *entry_reserve(struct object_plan plan)
{
    if (process.setup.traces)
        note_type(plan.type);
    return object_reserve(&entry->call, &plan, &(int){0});
}

const struct object *entry_object_behind(const void *handle)
{
    for (size_t i = 0; i < traced_types.count; i++)
        if (pool_contains(&traced_types.items[i]->pool, handle))
            return handle;
    return NULL;
}

int entry_release(struct object *object)
{
    if (object_release(&entry->call, object, entry->refusal != 0) < 0)
        return CUDA_ERROR_INVALID_VALUE;
    return entry->refusal;
}
