/* Sets kernel arguments. The kernel's signature, never the value, says which are handles. */
#include "icd/kernel.h"
#include "icd/mem.h"
#include "icd/sampler.h"
#include "icd/svm.h"

#include <stdlib.h>
#include <string.h>

static enum argument_type find_type(cl_kernel described, cl_uint index,
                                    cl_kernel_arg_access_qualifier *access)
{
    cl_kernel_arg_address_qualifier space;
    char name[16] = "";

    if (pocl->clGetKernelArgInfo(described, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space,
                                 &space, NULL) ||
        pocl->clGetKernelArgInfo(described, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof *access,
                                 access, NULL))
        return ARGUMENT_UNKNOWN;
    if (*access != CL_KERNEL_ARG_ACCESS_NONE)
        return ARGUMENT_IMAGE;
    if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE)
        return space == CL_KERNEL_ARG_ADDRESS_LOCAL ? ARGUMENT_LOCAL : ARGUMENT_POINTER;
    pocl->clGetKernelArgInfo(described, index, CL_KERNEL_ARG_TYPE_NAME, sizeof name, name, NULL);
    return strcmp(name, "sampler_t") == 0 ? ARGUMENT_SAMPLER : ARGUMENT_VALUE;
}

cl_int kernel_describe_arguments(cl_kernel kernel)
{
    cl_kernel described = kernel_any_backend(kernel);

    pocl->clGetKernelInfo(described, CL_KERNEL_NUM_ARGS, sizeof kernel->argument_count,
                          &kernel->argument_count, NULL);
    kernel->arguments = calloc(kernel->argument_count + 1, sizeof *kernel->arguments);
    if (!kernel->arguments)
        return icd_no_memory();
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        kernel->arguments[i].type = find_type(described, i, &kernel->arguments[i].access);
    return CL_SUCCESS;
}

static cl_int remember(struct argument *argument, struct object *object)
{
    argument->object = object;
    argument->id = object ? object->id : 0;
    argument->is_set = true;
    argument->bare_size = 0;
    return CL_SUCCESS;
}

static cl_int pass_on(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    FOR_EACH_DEVICE (device, kernel->distinct) {
        cl_int error = pocl->clSetKernelArg(kernel->backends[device], index, size, value);
        if (error)
            return error;
    }
    remember(&kernel->arguments[index], NULL);
    kernel->arguments[index].bare_size = value ? 0 : size;
    return CL_SUCCESS;
}

static cl_int set_mem(struct call *call, cl_kernel kernel, struct argument *argument, cl_mem mem)
{
    if (handle_check(call, &mems, mem) || context_of(&mem->object) != context_of(&kernel->object) ||
        (argument->type != ARGUMENT_UNKNOWN && !mem->image == (argument->type == ARGUMENT_IMAGE)))
        return CL_INVALID_MEM_OBJECT;
    if (argument->type == ARGUMENT_IMAGE &&
        ((argument->access == CL_KERNEL_ARG_ACCESS_READ_ONLY && mem->flags & CL_MEM_WRITE_ONLY) ||
         (argument->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY && mem->flags & CL_MEM_READ_ONLY)))
        return CL_INVALID_ARG_VALUE;
    return remember(argument, &mem->object);
}

static cl_int set_sampler(struct call *call, cl_kernel kernel, struct argument *argument,
                          cl_sampler sampler)
{
    if (handle_check(call, &samplers, sampler) ||
        context_of(&sampler->object) != context_of(&kernel->object))
        return CL_INVALID_SAMPLER;
    return remember(argument, &sampler->object);
}

/* A sampler behind a typedef has only the typedef's name. pocl knows better, and shows it: it
 * checks the size of a sampler, but not that of a value of a type that it has no name for. */
static bool is_renamed_sampler(cl_kernel kernel, cl_uint index, const void *handle)
{
    static const char odd_sized[6];
    char name[16] = "";

    if (!pool_contains(&samplers.objects.pool, handle))
        return false;
    pocl->clGetKernelArgInfo(kernel_any_backend(kernel), index, CL_KERNEL_ARG_TYPE_NAME,
                             sizeof name, name, NULL);
    if (strcmp(name, "long") == 0 || strcmp(name, "ulong") == 0 || strcmp(name, "double") == 0)
        return false;
    return pocl->clSetKernelArg(kernel_any_backend(kernel), index, sizeof odd_sized, odd_sized) ==
           CL_INVALID_ARG_SIZE;
}

cl_int icd_clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    BEGIN_CALL(call, clSetKernelArg);
    cl_int error = handle_enter(&call, &kernels, kernel, 0);
    void *handle = NULL;

    if (error)
        return error;
    if (index >= kernel->argument_count)
        return CL_INVALID_ARG_INDEX;
    struct argument *argument = &kernel->arguments[index];
    if (value && size == sizeof handle)
        memcpy(&handle, value, sizeof handle);
    switch (argument->type) {
    case ARGUMENT_POINTER:
        if (size != sizeof handle)
            return CL_INVALID_ARG_SIZE;
        if (handle)
            return set_mem(&call, kernel, argument, handle);
        return pass_on(kernel, index, size, NULL);
    case ARGUMENT_IMAGE:
    case ARGUMENT_SAMPLER:
        if (!value || size != sizeof handle)
            return value ? CL_INVALID_ARG_SIZE : CL_INVALID_ARG_VALUE;
        return argument->type == ARGUMENT_IMAGE ? set_mem(&call, kernel, argument, handle)
                                                : set_sampler(&call, kernel, argument, handle);
    case ARGUMENT_LOCAL:
        return pass_on(kernel, index, size, value);
    default:
        if (argument->type == ARGUMENT_UNKNOWN && pool_contains(&mems.objects.pool, handle))
            return set_mem(&call, kernel, argument, handle);
        return is_renamed_sampler(kernel, index, handle)
                   ? set_sampler(&call, kernel, argument, handle)
                   : pass_on(kernel, index, size, value);
    }
}

static cl_int enter_with_svm(struct call *call, cl_kernel kernel)
{
    cl_int error = handle_enter(call, &kernels, kernel, 0);

    if (error)
        return error;
    return context_attribute(context_of(&kernel->object), ATTRIBUTE_svm_capabilities)
               ? CL_SUCCESS
               : CL_INVALID_OPERATION;
}

cl_int icd_clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    BEGIN_CALL(call, clSetKernelArgSVMPointer);
    cl_int error = enter_with_svm(&call, kernel);

    if (error)
        return error;
    if (index >= kernel->argument_count)
        return CL_INVALID_ARG_INDEX;
    struct argument *argument = &kernel->arguments[index];
    if ((argument->type != ARGUMENT_POINTER && argument->type != ARGUMENT_UNKNOWN) ||
        !svm_check_pointer(&call, pointer))
        return CL_INVALID_ARG_VALUE;
    FOR_EACH_DEVICE (device, kernel->distinct)
        error = error ? error
                      : pocl->clSetKernelArgSVMPointer(kernel->backends[device], index, pointer);
    return error ? error : remember(argument, svm_find(pointer));
}

/* A kernel can reach all memory anyway, so the information is only checked. */
cl_int icd_clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                               const void *value)
{
    BEGIN_CALL(call, clSetKernelExecInfo);
    cl_int error = enter_with_svm(&call, kernel);

    if (error)
        return error;
    if (name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && value && size == sizeof(cl_bool))
        return *(const cl_bool *)value ? CL_INVALID_OPERATION : CL_SUCCESS;
    if (name != CL_KERNEL_EXEC_INFO_SVM_PTRS || (size && !value) || size % sizeof(void *))
        return CL_INVALID_VALUE;
    for (size_t i = 0; i < size / sizeof(void *); i++)
        if (!svm_check_pointer(&call, ((void *const *)value)[i]))
            return CL_INVALID_VALUE;
    return CL_SUCCESS;
}
