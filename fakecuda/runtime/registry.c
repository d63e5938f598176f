#include "fakecuda/runtime/registry.h"

#include "common/util/map.h"
#include "fakecuda/driver/function.h"
#include "fakecuda/driver/variables.h"
#include "fakecuda/runtime/calls.h"

#include <stdlib.h>

#define FORGOTTEN 1
#define MOST_NESTED_LAUNCHES 16

enum role { REGISTERED_KERNEL, REGISTERED_VARIABLE, REGISTERED_MANAGED };

struct registered {
    struct registered *next;
    struct fat_binary *binary;
    enum role role;
    const char *name;
    void *host; /* a stub, a shadow, or the pointer through which the host reaches a managed one */
    struct function *kernel;
};

struct fat_binary {
    const void *image;
    struct library *library;
    struct registered *items;
    bool has_managed_placed;
};

struct configuration {
    struct dim3 grid, block;
    size_t shared;
    struct stream *stream;
};

static struct map by_host;
static _Thread_local struct configuration configurations[MOST_NESTED_LAUNCHES];
static _Thread_local size_t configuration_count;

static uint64_t key_of(const void *host)
{
    return hash_mix(0, (uintptr_t)host);
}

static struct registered *find(const void *host)
{
    uint64_t found = map_get(&by_host, key_of(host));
    return found == FORGOTTEN ? NULL : (struct registered *)(uintptr_t)found;
}

static void add(struct fat_binary *binary, enum role role, void *host, const char *name)
{
    struct registered *item = binary ? malloc(sizeof *item) : NULL;

    if (!item) /* a use of it then fails */
        return;
    *item = (struct registered){binary->items, binary, role, name, host, NULL};
    binary->items = item;
    if (!find(host)) /* a template's kernel may be in several */
        map_put(&by_host, key_of(host), (uintptr_t)item);
}

static int load(struct fat_binary *binary)
{
    int error = binary->library ? 0
                                : library_load(&binary->library, binary->image, UNKNOWN_SIZE,
                                               (struct jit_options){0}, true);

    for (struct registered *item = binary->items; !error && !binary->has_managed_placed && item;
         item = item->next) {
        if (item->role != REGISTERED_MANAGED)
            continue;
        error = library_managed(binary->library, item->name, item->host, NULL);
        if (!error)
            map_put(&by_host, key_of(*(void **)item->host), (uintptr_t)item);
    }
    binary->has_managed_placed = !error;
    return error;
}

int registry_kernel(const void *stub, struct function **kernel)
{
    struct registered *item = find(stub);

    if (!item || item->role != REGISTERED_KERNEL)
        return stub ? CUDA_ERROR_INVALID_HANDLE : cudaErrorInvalidDeviceFunction;
    int error = item->kernel ? 0 : load(item->binary);
    if (!error && !item->kernel)
        error = library_function(item->binary->library, NULL, item->name, &item->kernel);
    return error == CUDA_ERROR_NOT_FOUND ? cudaErrorInvalidDeviceFunction
           : error                       ? error
                                         : REPLY(kernel, item->kernel);
}

int registry_variable(const void *shadow, address *start, size_t *size)
{
    const struct registered *item = find(shadow);
    struct module *module;

    if (!item || item->role == REGISTERED_KERNEL)
        return cudaErrorInvalidSymbol;
    int error = load(item->binary);
    if (!error)
        error = library_module(item->binary->library, context_current(), &module);
    if (!error)
        error = module_variable(module, item->name, start, size);
    return error == CUDA_ERROR_NOT_FOUND ? cudaErrorInvalidSymbol : error;
}

struct fat_binary *rt_register_binary(const void *image)
{
    struct fat_binary *binary = calloc(1, sizeof *binary);

    if (binary)
        binary->image = image;
    return binary;
}

void rt_unregister_binary(struct fat_binary *binary)
{
    if (!binary || driver_is_inherited())
        return;
    for (struct registered *item = binary->items, *next; item; item = next) {
        next = item->next;
        if (find(item->host) == item)
            map_put(&by_host, key_of(item->host), FORGOTTEN);
        if (item->role == REGISTERED_MANAGED && find(*(void **)item->host) == item)
            map_put(&by_host, key_of(*(void **)item->host), FORGOTTEN);
        free(item);
    }
    /* At exit it stays, since later destructors may still read its managed variables. */
    if (binary->library && !driver_check())
        entry_drop(&binary->library->object);
    free(binary);
}

void rt_register_kernel(struct fat_binary *binary, void *stub, const char *name)
{
    add(binary, REGISTERED_KERNEL, stub, name);
}

void rt_register_variable(struct fat_binary *binary, void *host, const char *name, bool is_managed)
{
    add(binary, is_managed ? REGISTERED_MANAGED : REGISTERED_VARIABLE, host, name);
}

/* The host calls it before it touches a managed variable. */
bool rt_init_binary(struct fat_binary *binary)
{
    return binary && !driver_start() && !load(binary);
}

/* The handle that nvcc's code keeps for a launch. The stub itself serves, and needs no driver yet.
 */
int rt_kernel_for_launch(const void **handle, const void *stub)
{
    return REPLY(handle, stub);
}

/* A launch may stand among the arguments of another. */
int rt_push_configuration(struct dim3 grid, struct dim3 block, size_t shared, struct stream *stream)
{
    configurations[configuration_count++ % MOST_NESTED_LAUNCHES] =
        (struct configuration){grid, block, shared, stream};
    return 0;
}

int rt_pop_configuration(struct dim3 *grid, struct dim3 *block, size_t *shared,
                         struct stream **stream)
{
    if (!configuration_count)
        return cudaErrorMissingConfiguration;
    const struct configuration *top = &configurations[--configuration_count % MOST_NESTED_LAUNCHES];
    *grid = top->grid;
    *block = top->block;
    *shared = top->shared;
    *stream = top->stream;
    return 0;
}

int rt_kernel(struct function **kernel, const void *stub)
{
    return registry_kernel(stub, kernel);
}

int rt_function(struct function **function, const void *stub)
{
    return function ? function_resolve(stub, context_current(), function)
                    : CUDA_ERROR_INVALID_VALUE;
}

int rt_symbol_address(address *start, const void *shadow)
{
    return registry_variable(shadow, start, NULL);
}

int rt_symbol_size(size_t *size, const void *shadow)
{
    return registry_variable(shadow, NULL, size);
}
