#include "fakecuda/driver/variables.h"

#include "fakecuda/ptx/translate.h"

#include <stdlib.h>
#include <string.h>

void variables_drop(struct region **regions, const struct image *image)
{
    for (size_t i = 0; regions && i < image->variable_count; i++)
        if (regions[i])
            entry_drop(&regions[i]->owned.object);
    free(regions);
}

static struct region *create(const struct variable_info *variable, struct device *device)
{
    struct region *region = region_reserve(
        NULL, device,
        (struct object_plan){.kind = variable->is_managed ? KIND_CUDA_MANAGED : KIND_CUDA_MEMORY,
                             .bytes = max_u64(variable->size, 1),
                             .hidden = true});

    if (region_finish(region,
                      region && (variable->is_managed ? region_place_on_host(region)
                                                      : region_place_on_device(region)),
                      NULL))
        return NULL;
    char *bytes = region && variable->initial_size
                      ? region_bytes(region->range.start, &(size_t){0}, true)
                      : NULL;
    if (bytes)
        memcpy(bytes, variable->initial, variable->initial_size);
    return region;
}

static int create_all(struct region ***result, const struct image *image, struct device *device,
                      bool managed)
{
    struct region **regions = calloc(image->variable_count + 1, sizeof(struct region *));

    for (size_t i = 0; regions && i < image->variable_count; i++) {
        if (image->variables[i].is_managed == managed &&
            !(regions[i] = create(&image->variables[i], device))) {
            variables_drop(regions, image);
            return CUDA_ERROR_OUT_OF_MEMORY;
        }
    }
    *result = regions;
    return regions ? 0 : CUDA_ERROR_OUT_OF_MEMORY;
}

/* NULL if there is none of that name. `module` may be NULL, for the managed ones alone. */
static const struct region *find(const struct library *library, const struct module *module,
                                 const char *name)
{
    for (size_t i = 0; i < library->image.variable_count; i++)
        if (strcmp(library->image.variables[i].name, name) == 0)
            return library->managed[i] || !module ? library->managed[i] : module->variables[i];
    return NULL;
}

address variables_address(const struct module *module, size_t index)
{
    const struct region *managed = module->library->managed[index];
    return (managed ? managed : module->variables[index])->range.start;
}

/* Fills in the initial values that are addresses of functions or of other variables. */
static void relocate(const struct module *module)
{
    const struct image *image = &module->library->image;

    for (size_t i = 0; i < image->relocation_count; i++) {
        const struct relocation *at = &image->relocations[i];
        const struct ptx_symbol *symbol = image_find_symbol(
            image, image->variables[at->variable].source, at->target, strlen(at->target));
        address target = !symbol ? 0
                         : symbol->kind == PTX_VARIABLE
                             ? variables_address(module, symbol->variable)
                             : ptx_function_address(symbol);
        char *bytes = target ? region_bytes(variables_address(module, at->variable) + at->offset,
                                            &(size_t){0}, true)
                             : NULL;
        if (bytes)
            memcpy(bytes, &(uint64_t){(target + at->addend) >> at->shift}, at->size);
    }
}

int variables_place(struct library *library, struct module *module)
{
    struct device *device = module ? module->owned.context->device : device_at(0);
    int error = library->managed ? 0 : create_all(&library->managed, &library->image, device, true);

    if (!error && module && !module->variables &&
        !(error = create_all(&module->variables, &library->image, device, false)))
        relocate(module);
    return error;
}

static int answer(struct library *library, struct module *module, const char *name, address *start,
                  size_t *size)
{
    int error =
        !name || (!start && !size) ? CUDA_ERROR_INVALID_VALUE : variables_place(library, module);
    const struct region *region = error ? NULL : find(library, module, name);

    if (!region)
        return error ? error : CUDA_ERROR_NOT_FOUND;
    PUT(start, region->range.start);
    PUT(size, region->range.size);
    return 0;
}

int module_variable(struct module *module, const char *name, address *start, size_t *size)
{
    return answer(module->library, module, name, start, size);
}

int library_managed(struct library *library, const char *name, address *start, size_t *size)
{
    return answer(library, NULL, name, start, size);
}
