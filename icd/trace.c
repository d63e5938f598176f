#include "icd/trace.h"

#include "api/opencl_traced_calls.h"
#include "icd/event.h"
#include "icd/kernel.h"
#include "icd/mem.h"
#include "icd/platform.h"
#include "icd/program.h"
#include "icd/queue.h"
#include "icd/sampler.h"
#include "tracker/trace.h"

#include <inttypes.h>
#include <string.h>

#define MOST_ITEMS 16

#define SIGNATURE_ROW(name, result, parameters) [CALL_##name] = {result, parameters},
static const struct {
    char result;
    const char *parameters;
} signatures[] = {OPENCL_TRACED_CALLS(SIGNATURE_ROW)};

static const struct object *object_behind(const void *handle)
{
    const struct handle_type *const types[] = {&mems,     &events,   &queues,   &kernels,
                                               &programs, &contexts, &samplers, &sub_devices};

    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (pool_contains(&types[i]->objects.pool, handle))
            return handle;
    return NULL;
}

/* Returns whether it is a handle. */
static bool put_known_handle(struct trace_line *line, const void *handle)
{
    const struct object *object = object_behind(handle);
    const struct _cl_platform_id *platform = handle;

    if (!handle)
        return false;
    if (object)
        trace_put_object(line, object->kind, object->id);
    else if (platform_is_ours(handle))
        trace_put(line, "platform#%u.%u", platform->vendor, platform->index);
    else if (platform_has_root(handle))
        trace_put(line, "device#%u", ((const struct _cl_device_id *)handle)->index);
    else
        return false;
    return true;
}

static void put_handle(struct trace_line *line, const void *handle)
{
    if (!put_known_handle(line, handle))
        trace_put(line, handle ? "foreign" : "NULL");
}

static void put_list(struct trace_line *line, const uintptr_t *items, size_t count, char type)
{
    for (size_t i = 0; i < min_u64(count, MOST_ITEMS); i++) {
        trace_put(line, i ? ", " : "[");
        if (type == 'h')
            put_handle(line, (const void *)items[i]);
        else if (type == 'z')
            trace_put(line, "%" PRIuPTR, items[i]);
        else if (!put_known_handle(line, (const void *)items[i]))
            trace_put(line, "0x%" PRIxPTR, items[i]);
    }
    trace_put(line, !count ? "[]" : count > MOST_ITEMS ? ", ...]" : "]");
}

static void put_kernel_argument(struct trace_line *line, const unsigned char *bytes, size_t size)
{
    const void *handle = NULL;

    if (size == sizeof handle)
        memcpy(&handle, bytes, size);
    if (put_known_handle(line, handle))
        return;
    trace_put(line, "<");
    for (size_t i = 0; i < min_u64(size, MOST_ITEMS); i++)
        trace_put(line, "%02x", bytes[i]);
    trace_put(line, size > MOST_ITEMS ? "...>" : ">");
}

static void put_image(struct trace_line *line, const cl_image_desc *image)
{
    trace_put(line, "{type=0x%x, size=[%zu, %zu, %zu], buffer=", image->image_type,
              image->image_width, image->image_height, image->image_depth);
    put_handle(line, image->buffer);
    trace_put(line, "}");
}

/* `argument` is among the call's, and is not null. A list of outputs has its count in the next. */
static void put_pointer(struct trace_line *line, char type, const uintptr_t *argument, size_t count)
{
    const void *pointer = (const void *)*argument;
    const uintptr_t *words = pointer;

    switch (type) {
    case 's':
        trace_put_string(line, pointer);
        break;
    case 'L':
    case 'W':
        put_list(line, words, type == 'W' ? min_u64(count, 3) : count, type == 'L' ? 'h' : 'z');
        break;
    case '3':
        put_list(line, words, 3, 'z');
        break;
    case 'P':
        for (count = 0; words[count];)
            count += 2;
        put_list(line, words, count, 'X');
        break;
    case 'F':
        trace_put(line, "[0x%x, 0x%x]", ((const cl_uint *)pointer)[0],
                  ((const cl_uint *)pointer)[1]);
        break;
    case 'D':
        put_image(line, pointer);
        break;
    case 'A':
        put_kernel_argument(line, pointer, count);
        break;
    case 'O':
        put_handle(line, (const void *)*words);
        break;
    case 'Q':
        put_list(line, words, argument[1] ? min_u64(count, *(const cl_uint *)argument[1]) : 1, 'h');
        break;
    case 'U':
        trace_put(line, "%u", *(const cl_uint *)pointer);
        break;
    case 'Z':
        trace_put(line, "%" PRIuPTR, *words);
        break;
    default:
        trace_put(line, "pointer");
    }
}

static void put_argument(struct trace_line *line, char type, const uintptr_t *argument,
                         size_t count)
{
    if (type == 'h')
        put_handle(line, (const void *)*argument);
    else if (type == 'i')
        trace_put(line, "%d", (int)*argument);
    else if (strchr("unz", type))
        trace_put(line, "%" PRIuPTR, type == 'z' ? *argument : (cl_uint)*argument);
    else if (strchr("xX", type))
        trace_put(line, "0x%" PRIxPTR, type == 'X' ? *argument : (cl_uint)*argument);
    else if (*argument)
        put_pointer(line, type, argument, count);
    else
        trace_put(line, "NULL");
}

static void write_call(enum call_id call, bool by_loader, uintptr_t result, cl_int error,
                       const uintptr_t *argument)
{
    struct trace_line line = {.length = 0};
    const char *at = signatures[call].parameters;
    size_t count = 0, previous = 0;

    trace_put(&line, "%s%s(", by_loader ? "loader: " : "", catalog_calls[call].name);
    for (; *at && *at != 'E'; at += strcspn(at, " "), at += *at == ' ', argument++) {
        trace_put(&line, "%s%.*s=", at == signatures[call].parameters ? "" : ", ",
                  (int)strcspn(at + 2, " "), at + 2);
        count = *at == 'n' ? (cl_uint)*argument : *at == 'A' ? previous : count;
        previous = *argument;
        put_argument(&line, (char)(error && strchr("OQUZA", *at) ? 'p' : *at), argument, count);
    }
    trace_put(&line, signatures[call].result == 'v' ? ")" : ") = ");
    if (error || signatures[call].result == 'e')
        trace_put_error(&line, API_OPENCL, error);
    else if (signatures[call].result == 'h')
        put_handle(&line, (const void *)result);
    else if (signatures[call].result != 'v')
        trace_put(&line, result ? "pointer" : "NULL");
    trace_record(&line);
}

void trace_loader_call(enum call_id call, uintptr_t result, const uintptr_t *arguments)
{
    DEFER_INTERRUPTIONS();
    if (process.setup.traces)
        write_call(call, true, result, signatures[call].result == 'e' ? (cl_int)result : 0,
                   arguments);
}

/* Every argument of OpenCL is a word, there are at most 14, and a function ignores any extra. */
#define SEVEN(w) \
    uintptr_t w##0, uintptr_t w##1, uintptr_t w##2, uintptr_t w##3, uintptr_t w##4, \
        uintptr_t w##5, uintptr_t w##6
#define SEVEN_NAMES(w) w##0, w##1, w##2, w##3, w##4, w##5, w##6
#define SEVEN_FROM(w) (w)[0], (w)[1], (w)[2], (w)[3], (w)[4], (w)[5], (w)[6]
typedef uintptr_t any_function(SEVEN(a), SEVEN(b));

/* Not const: clang's analyser crashes on a call whose true type it can see. */
#define UNTRACED_ROW(name, ...) [CALL_##name] = (any_function *)(void *)icd_##name,
static any_function *untraced[] = {OPENCL_TRACED_CALLS(UNTRACED_ROW)};

static uintptr_t pass_on(enum call_id call, const void *frame, uintptr_t *arguments)
{
    DEFER_INTERRUPTIONS();
    const char *parameters = signatures[call].parameters, *errcode = strstr(parameters, "E:");
    uintptr_t *errcode_ret = errcode ? arguments : NULL;
    cl_int error = CL_SUCCESS;

    for (const char *at = parameters; errcode && at < errcode; at++)
        errcode_ret += *at == ' ';
    if (errcode_ret && !*errcode_ret)
        *errcode_ret = (uintptr_t)&error;
    uintptr_t result = untraced[call](SEVEN_FROM(arguments), SEVEN_FROM(arguments + 7));
    if (errcode_ret)
        error = *(const cl_int *)*errcode_ret;
    else if (signatures[call].result == 'e')
        error = (cl_int)result;
    process_lock();
    bool by_loader = call_is_loaders_own(&(struct call){.id = call, .frame = frame});
    process_unlock();
    write_call(call, by_loader, result, error, arguments);
    return result;
}

#define DEFINE_TRACER(name, ...) \
    static uintptr_t traced_##name(SEVEN(a), SEVEN(b)) \
    { \
        return pass_on(CALL_##name, __builtin_dwarf_cfa(), \
                       (uintptr_t[]){SEVEN_NAMES(a), SEVEN_NAMES(b)}); \
    }
OPENCL_TRACED_CALLS(DEFINE_TRACER)

void trace_wrap(cl_icd_dispatch *table)
{
#define WRAP(name, ...) table->name = (__typeof__(table->name))(void *)traced_##name;
    OPENCL_TRACED_CALLS(WRAP)
}
