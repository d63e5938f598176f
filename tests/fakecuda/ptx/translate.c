/* Usage: check-translate FILE.ptx
 * Prints each kernel's OpenCL C without the prelude, or the error that a program would get. */
#include "fakecuda/ptx/translate.h"

#include "fakecuda/ptx/emitter.h"

#include <stdlib.h>
#include <string.h>

static void print_error(const char *when, int error, const struct problem *problem)
{
    const char *name = error == CUDA_ERROR_NOT_SUPPORTED             ? "NOT_SUPPORTED"
                       : error == CUDA_ERROR_INVALID_PTX             ? "INVALID_PTX"
                       : error == CUDA_ERROR_INVALID_IMAGE           ? "INVALID_IMAGE"
                       : error == CUDA_ERROR_UNSUPPORTED_PTX_VERSION ? "UNSUPPORTED_PTX_VERSION"
                                                                     : "another error";

    printf("// the %s fails with %s: %s\n", when, name, problem->text);
}

static void print_kernel(const struct image *image, const struct kernel_info *kernel)
{
    struct problem problem = {""};
    struct translated result;
    int error = ptx_translate(image, kernel, &result, &problem);

    printf("// kernel %s\n", kernel->name);
    if (error) {
        print_error("launch", error, &problem);
        return;
    }
    printf("// bytes: %zu of parameters, %" PRIu64 " shared, %" PRIu64 " local, %" PRIu64
           " of stack\n",
           result.parameter_size, result.shared_size, result.local_size, result.stack_size);
    printf("// range caches: %zu\n", result.cache_count);
    for (size_t i = 0; i < result.variable_count; i++)
        printf("// ADDRESS(%zu) is %s\n", i, image->variables[result.variables[i]].name);
    if (result.is_serial)
        puts("// its blocks run in order");
    if (result.is_recursive)
        puts("// it may recurse");
    fputs(result.source + strlen(kernel_prelude), stdout);
    ptx_clear(&result);
}

int main(int count, char **paths)
{
    struct image_target h100 = {.architecture = 90, .wants_ptx = true, .check_ptx = ptx_check};
    struct problem problem = {""};
    struct image image = {0};
    size_t size;
    char *text = count == 2 ? image_read_file(paths[1], &size) : NULL;

    if (!text) {
        fputs("Usage: check-translate FILE.ptx\n", stderr);
        return EXIT_FAILURE;
    }
    int error = image_add(&image, text, size, h100, &problem);
    if (!error && !image_is_resolved(&image, &problem))
        error = CUDA_ERROR_INVALID_PTX;
    if (error)
        print_error("load", error, &problem);
    for (size_t i = 0; !error && i < image.kernel_count; i++)
        print_kernel(&image, &image.kernels[i]);
    image_clear(&image);
    free(text);
    return EXIT_SUCCESS;
}
