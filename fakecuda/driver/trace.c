/* Nothing here shows a number that differs from run to run, such as a host address. */
#include "fakecuda/driver/trace.h"

#include "api/cuda_runtime_types.h"
#include "fakecuda/driver/addresses.h"
#include "fakecuda/driver/function.h"
#include "fakecuda/driver/stream.h"
#include "tracker/trace.h"

#include <inttypes.h>

static void put_object(struct trace_line *line, const struct object *object)
{
    if (object->id)
        trace_put_object(line, object->kind, object->id);
    else /* the driver's own, such as a primary context or a module's variable */
        trace_put(line, "%s", catalog_kinds[object->kind].name);
}

static void put_pointer(struct trace_line *line, const void *pointer)
{
    const struct object *object = entry_object_behind(pointer);

    if (function_is_handle(pointer) && object_is_usable(object))
        trace_put_string(line, function_info(pointer)->name);
    else if (object)
        put_object(line, object);
    else
        trace_put(line, pointer ? "pointer" : "NULL");
}

/* The host's allocator reuses addresses, so a dead region there is named only by its release. */
static void put_address(struct trace_line *line, const struct call *call, address inside)
{
    const struct region *region = inside ? region_last_at(inside) : NULL;

    if (region && (addresses_are_ours(inside) || region == region_at(inside) ||
                   region->owned.object.id == call->subject_id)) {
        put_object(line, &region->owned.object);
        if (inside != region->range.start)
            trace_put(line, "+%" PRIuPTR, inside - region->range.start);
    } else if (addresses_are_ours(inside)) {
        trace_put(line, "0x%" PRIxPTR, inside);
    } else {
        trace_put(line, inside ? "pointer" : "NULL");
    }
}

static void put_value(struct trace_line *line, const struct call *call, enum argument_type type,
                      const void *value)
{
    const struct dim3 *dim3 = value;
    const struct extent *extent = value;
    const struct location *location = value;
    const struct pitched *pitched = value;

    switch (type) {
    case ARGUMENT_INT:
        trace_put(line, "%d", *(const int *)value);
        break;
    case ARGUMENT_LONG:
        trace_put(line, "%ld", *(const long *)value);
        break;
    case ARGUMENT_BYTE:
        trace_put(line, "%u", *(const unsigned char *)value);
        break;
    case ARGUMENT_SHORT:
        trace_put(line, "%u", *(const unsigned short *)value);
        break;
    case ARGUMENT_UNSIGNED:
        trace_put(line, "%u", *(const unsigned *)value);
        break;
    case ARGUMENT_SIZE:
        trace_put(line, "%zu", *(const size_t *)value);
        break;
    case ARGUMENT_FLOAT:
        trace_put(line, "%g", (double)*(const float *)value);
        break;
    case ARGUMENT_DOUBLE:
        trace_put(line, "%g", *(const double *)value);
        break;
    case ARGUMENT_DIM3:
        trace_put(line, "[%u, %u, %u]", dim3->x, dim3->y, dim3->z);
        break;
    case ARGUMENT_EXTENT:
        trace_put(line, "[%zu, %zu, %zu]", extent->x, extent->y, extent->z);
        break;
    case ARGUMENT_LOCATION:
        trace_put(line, "{type=%d, id=%d}", location->type, location->id);
        break;
    case ARGUMENT_PITCHED:
        trace_put(line, "{ptr=");
        put_address(line, call, pitched->start);
        trace_put(line, ", pitch=%zu}", pitched->pitch);
        break;
    case ARGUMENT_STRING:
        trace_put_string(line, *(const char *const *)value);
        break;
    case ARGUMENT_POINTER:
        put_pointer(line, *(const void *const *)value);
    }
}

static void put_stream(struct trace_line *line, const struct stream *handle)
{
    if (handle == STREAM_LEGACY || handle == STREAM_PER_THREAD)
        trace_put(line, handle == STREAM_LEGACY ? "legacy" : "per-thread");
    else
        put_pointer(line, handle);
}

/* After a success its code is loaded, so the search changes nothing. */
static void put_kernel(struct trace_line *line, const struct api_library *library,
                       const void *handle, bool succeeded)
{
    struct function *kernel;

    if (succeeded && library->find_kernel && !function_is_handle(handle) &&
        library->find_kernel(handle, &kernel) == 0)
        handle = kernel;
    put_pointer(line, handle);
}

static void put_argument(struct trace_line *line, const struct entry_state *state, size_t index,
                         bool succeeded)
{
    const struct api_parameter *parameter = &state->signature->parameters[index];
    const void *value = state->arguments[index];

    if (parameter->role == ROLE_OUTPUT || parameter->role == ROLE_ADDRESS_OUTPUT) {
        value = *(const void *const *)value;
        if (!value || !succeeded) {
            trace_put(line, value ? "pointer" : "NULL");
            return;
        }
    }
    if (parameter->role == ROLE_ADDRESS || parameter->role == ROLE_ADDRESS_OUTPUT)
        put_address(line, &state->call, *(const address *)value);
    else if (parameter->role == ROLE_STREAM)
        put_stream(line, *(const struct stream *const *)value);
    else if (parameter->role == ROLE_KERNEL)
        put_kernel(line, state->library, *(const void *const *)value, succeeded);
    else if (parameter->role == ROLE_FLAGS)
        trace_put(line, "0x%" PRIx64,
                  parameter->type == ARGUMENT_SIZE ? *(const uint64_t *)value
                                                   : *(const unsigned *)value);
    else
        put_value(line, &state->call, parameter->type, value);
}

void trace_call(const struct entry_state *state, int error)
{
    const struct api_parameter *parameters = state->signature->parameters;
    struct trace_line line = {.length = 0};

    trace_put(&line, "%s(%s", catalog_calls[state->call.id].name,
              parameters->role == ROLE_UNREAD ? "..." : "");
    for (size_t i = 0; parameters[i].role > ROLE_UNREAD; i++) {
        trace_put(&line, "%s%s=", i ? ", " : "", parameters[i].name);
        put_argument(&line, state, i, !error);
    }
    trace_put(&line, ") = ");
    trace_put_error(&line, catalog_calls[state->call.id].api, error);
    trace_record(&line);
}
