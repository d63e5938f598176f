#include "fakecuda/ptx/translate.h"

#include "fakecuda/ptx/emitter.h"

#include <stdlib.h>
#include <string.h>

struct request {
    const struct ptx_symbol *kernel;
    struct translated *result;
    FILE *out;
};

static void translate(struct translation *translation, void *context)
{
    const struct request *request = context;
    struct translated *result = request->result;

    link_kernel(translation, request->kernel);
    for (struct routine *routine = translation->first; routine; routine = routine->next) {
        fuse_multiply_adds(translation, routine);
        spill_registers(translation, routine);
        result->instruction_count += routine->count;
    }
    lay_out_frames(translation);
    result->parameter_size = round_up(translation->first->parameter_size, FRAME_ALIGNMENT);
    result->cache_count = emit_kernel(translation, request->out);
    result->shared_size = translation->shared_size;
    result->local_size = translation->first->local_depth;
    result->stack_size = translation->first->stack_depth;
    result->is_recursive = translation->is_recursive;
    result->is_serial = translation->is_serial;
    result->uses_reserved_shared = translation->uses_reserved_shared;
    result->variable_count = translation->address_count;
    result->variables = calloc(translation->address_count + 1, sizeof *result->variables);
    if (result->variables && translation->address_count)
        memcpy(result->variables, translation->addresses,
               translation->address_count * sizeof *result->variables);
}

int ptx_translate(const struct image *image, const struct kernel_info *kernel,
                  struct translated *result, struct problem *problem)
{
    size_t size;

    *result = (struct translated){0};
    if (!kernel->symbol) {
        problem_set(problem, "there is no PTX of it, only machine code; build it with -lineinfo, "
                             "or for a virtual architecture too");
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    struct request request = {&image->symbols[kernel->symbol - 1], result,
                              open_memstream(&result->source, &size)};
    int error = request.out ? translation_run(image, problem, translate, &request)
                            : CUDA_ERROR_OUT_OF_MEMORY;
    bool is_whole = request.out && !ferror(request.out);
    if (request.out && (fclose(request.out) != 0 || !is_whole || !result->variables) && !error)
        error = CUDA_ERROR_OUT_OF_MEMORY;
    if (error)
        ptx_clear(result);
    return error;
}

void ptx_clear(struct translated *translated)
{
    free(translated->source);
    free(translated->variables);
    *translated = (struct translated){0};
}

static void check(struct translation *translation, void *symbol)
{
    parse_routine(translation, &(struct routine){.symbol = symbol});
}

int ptx_check(const struct image *image, struct problem *problem)
{
    for (size_t i = 0; i < image->symbol_count; i++) {
        struct ptx_symbol *symbol = &image->symbols[i];
        if (symbol->source + 1 != image->source_count ||
            (symbol->kind != PTX_KERNEL && symbol->kind != PTX_FUNCTION))
            continue;
        int error = translation_run(image, problem, check, symbol);
        if (error && error != CUDA_ERROR_NOT_SUPPORTED)
            return error;
    }
    *problem->text = '\0';
    return 0;
}
