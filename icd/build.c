/* Builds, compiles and links programs. Each is done when the call returns, callback included. */
#include "backend/compiler.h"
#include "backend/shutdown.h"
#include "icd/answer.h"
#include "icd/program.h"
#include "tracker/incident.h"

#include <stdlib.h>

#define NVIDIA_VENDOR_ID 0x10de
#define NVIDIA_OPTION "-cl-nv-"

typedef void(CL_CALLBACK *program_notify)(cl_program program, void *data);

struct job {
    const char *options;
    bool compile_only;
    cl_uint input_count; /* headers, or programs to link */
    const cl_program *inputs;
    const char **header_names;
};

static cl_int need_compiler(struct call *call)
{
    if (shutdown_has_begun()) {
        incident_report_unsupported(call, SHUTDOWN_NOTE);
        return CL_OUT_OF_RESOURCES;
    }
    return icd_need_backend(call);
}

/* Programs pass NVIDIA's own options to a device with that vendor; none changes a result. */
static void blank_nvidia_options(char *options)
{
    for (char *at = strstr(options, NVIDIA_OPTION); at; at = strstr(at, NVIDIA_OPTION)) {
        size_t length = strcspn(at, " ");
        if (at[length] && at[length + 1] >= '0' && at[length + 1] <= '9') /* its value */
            length += 1 + strcspn(at + length + 1, " ");
        memset(at, ' ', length);
    }
}

/* We need the argument info to tell handles from scalars, and any option turns pocl's off. */
static char *backend_options(const char *options, device_set devices)
{
    char *result;

    if (asprintf(&result, "-cl-kernel-arg-info %s", options ? options : "") < 0)
        return NULL;
    FOR_EACH_DEVICE (device, devices)
        if (process.setup.devices[device].attributes[ATTRIBUTE_vendor_id] == NVIDIA_VENDOR_ID)
            blank_nvidia_options(result);
    return result;
}

static cl_program load_source(cl_program program, cl_int *error)
{
    const char *source = *program->source ? program->source : "\n";
    return pocl->clCreateProgramWithSource(backend.context, 1, &source, NULL, error);
}

static cl_int compile(cl_program target, const struct job *job, const char *options)
{
    cl_program *headers = calloc(job->input_count + 1, sizeof(cl_program));
    cl_int error = CL_SUCCESS;

    if (!headers)
        return icd_no_memory();
    for (size_t i = 0; i < job->input_count && !error; i++)
        headers[i] = load_source(job->inputs[i], &error);
    if (!error)
        error = compiler_compile(target, options, job->input_count,
                                 job->input_count ? headers : NULL, job->header_names);
    for (size_t i = 0; i < job->input_count; i++)
        compiler_release_program(headers[i]);
    free(headers);
    return error;
}

/* `target` is NULL after a failed link, which leaves no log. */
static void report_failure(struct call *call, cl_program target, cl_int error)
{
    char *log = target ? compiler_plain_log(target) : NULL;
    const char *name = catalog_error_name(API_OPENCL, error);

    incident_report_failed_build(call, log && *log ? log : name ? name : "");
    free(log);
}

/* Takes the devices that share the first one's build out of `devices`, and builds for them. */
static cl_int build_group(struct call *call, cl_program program, device_set *devices,
                          const struct job *job, const char *options)
{
    cl_int error = CL_SUCCESS;
    cl_program target = program->source
                            ? load_source(program, &error)
                            : program_backend(program, (unsigned)__builtin_ctz(*devices));
    device_set group = 0;

    if (!target)
        return error ? error : CL_INVALID_BINARY;
    FOR_EACH_DEVICE (device, *devices)
        if (program->source || program->builds[device].backend == target)
            group |= DEVICE_BIT(device);
    *devices &= ~group;
    error = job->compile_only ? compile(target, job, options) : compiler_build(target, options);
    if (error)
        report_failure(call, target, error);
    program_set_builds(program, group, target, job->options);
    compiler_release_program(target);
    return error;
}

static cl_int check_inputs(struct call *call, const struct job *job)
{
    if (!job->input_count != !job->inputs)
        return CL_INVALID_VALUE;
    for (size_t i = 0; job->inputs && i < job->input_count; i++)
        if (handle_check(call, &programs, job->inputs[i]))
            return CL_INVALID_PROGRAM;
    return CL_SUCCESS;
}

static cl_int check_compilation(struct call *call, cl_program program, const struct job *job)
{
    cl_int error =
        !job->input_count != !job->header_names ? CL_INVALID_VALUE : check_inputs(call, job);

    for (size_t i = 0; i < job->input_count && !error; i++)
        if (!job->inputs[i]->source)
            error = CL_INVALID_PROGRAM;
    return error || program->source ? error : CL_INVALID_OPERATION;
}

static bool has_kernels(cl_program program)
{
    process_lock();
    bool held = program->object.holds;
    process_unlock();
    return held;
}

static cl_int build(struct call *call, cl_program program, cl_uint count, const cl_device_id *list,
                    const struct job *job, program_notify notify, void *data)
{
    device_set devices = 0;
    cl_int error = handle_check(call, &programs, program);

    if (!error)
        error = !notify && data ? CL_INVALID_VALUE
                                : program_check_devices(call, count, list, program->devices,
                                                        program->device_count, &devices);
    if (!error)
        error = handle_gate(call, &program->object, devices, 0);
    if (!error && job->compile_only)
        error = check_compilation(call, program, job);
    if (!error)
        error = has_kernels(program) ? CL_INVALID_OPERATION : need_compiler(call);
    if (error)
        return error;
    char *options = backend_options(job->options, devices);
    if (!options)
        return icd_no_memory();
    while (devices && !error)
        error = build_group(call, program, &devices, job, options);
    free(options);
    if (notify &&
        (!error || error == CL_BUILD_PROGRAM_FAILURE || error == CL_COMPILE_PROGRAM_FAILURE))
        CALL_PROGRAM(notify(program, data));
    return error;
}

cl_int icd_clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                          const char *options, program_notify notify, void *data)
{
    BEGIN_CALL(call, clBuildProgram);
    return build(&call, program, count, devices, &(struct job){.options = options}, notify, data);
}

cl_int icd_clCompileProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, cl_uint header_count, const cl_program *headers,
                            const char **header_names, program_notify notify, void *data)
{
    BEGIN_CALL(call, clCompileProgram);
    return build(&call, program, count, devices,
                 &(struct job){options, true, header_count, headers, header_names}, notify, data);
}

/* pocl refuses the options that allow looser arithmetic, and an executable can do without them. */
static cl_program link_inputs(const char *options, cl_uint count, const cl_program *inputs,
                              cl_int *error)
{
    static const char *const permissions[] = {
        "-cl-denorms-are-zero",         "-cl-no-signed-zeroes", "-cl-no-signed-zeros",
        "-cl-no-subgroup-ifp",          "-cl-finite-math-only", "-cl-fast-relaxed-math",
        "-cl-unsafe-math-optimizations"};
    char *kept = strdup(options ? options : "");

    if (!kept) {
        *error = icd_no_memory();
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(permissions); i++)
        for (char *at; (at = strstr(kept, permissions[i]));)
            memset(at, ' ', strlen(permissions[i]));
    cl_program linked = compiler_link(kept[strspn(kept, " ")] ? kept : NULL, count, inputs, error);
    free(kept);
    return linked;
}

/* A device for which no input was compiled gets no executable, and that is no error. */
static cl_int link_for(struct call *call, cl_program program, unsigned device,
                       const struct job *job, bool *linked_any)
{
    cl_program *inputs = calloc(job->input_count, sizeof(cl_program));
    cl_uint found = 0;
    cl_int error = CL_SUCCESS;

    if (!inputs)
        return icd_no_memory();
    for (size_t i = 0; i < job->input_count; i++) {
        inputs[found] = program_backend(job->inputs[i], device);
        found += inputs[found] != NULL;
    }
    if (found == job->input_count) {
        cl_program linked = link_inputs(job->options, found, inputs, &error);
        if (error)
            report_failure(call, linked, error);
        if (linked && !error)
            program_set_builds(program, DEVICE_BIT(device), linked, job->options);
        compiler_release_program(linked);
        *linked_any = true;
    } else if (found) {
        error = CL_INVALID_OPERATION;
    }
    for (size_t i = 0; i < found; i++)
        compiler_release_program(inputs[i]);
    free(inputs);
    return error;
}

cl_program icd_clLinkProgram(cl_context context, cl_uint count, const cl_device_id *devices,
                             const char *options, cl_uint input_count, const cl_program *inputs,
                             program_notify notify, void *data, cl_int *errcode_ret)
{
    BEGIN_CALL(call, clLinkProgram);
    const struct job job = {.options = options, .input_count = input_count, .inputs = inputs};
    cl_int error = handle_enter(&call, &contexts, context, 0);
    bool linked_any = false;

    if (!error)
        error = !input_count || (!notify && data) ? CL_INVALID_VALUE : check_inputs(&call, &job);
    if (!error)
        error = need_compiler(&call);
    cl_program program = program_reserve(&call, context, count, devices, &error);
    FOR_EACH_DEVICE (device, program ? program->object.devices : 0)
        error = error ? error : link_for(&call, program, device, &job, &linked_any);
    program = handle_finish(&call, program, error || linked_any ? error : CL_INVALID_OPERATION,
                            errcode_ret);
    if (program && notify)
        CALL_PROGRAM(notify(program, data));
    return program;
}

static cl_int answer_unbuilt(cl_program_build_info query, struct answer answer)
{
    switch (query) {
    case CL_PROGRAM_BUILD_STATUS:
        return ANSWER(answer, cl_build_status, CL_BUILD_NONE);
    case CL_PROGRAM_BUILD_LOG:
        return answer_text(answer, "");
    case CL_PROGRAM_BINARY_TYPE:
        return ANSWER(answer, cl_program_binary_type, CL_PROGRAM_BINARY_TYPE_NONE);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return ANSWER(answer, size_t, 0);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int icd_clGetProgramBuildInfo(cl_program program, cl_device_id device,
                                 cl_program_build_info query, ANSWER_PARAMETERS)
{
    BEGIN_CALL(call, clGetProgramBuildInfo);
    struct answer answer = TAKE_ANSWER;
    cl_int error = handle_enter(&call, &programs, program, 0);

    if (!error &&
        (device_check(&call, device) || !(program->object.devices & device->object.devices)))
        error = CL_INVALID_DEVICE;
    if (error)
        return error;
    lock_take(&program->builds_lock);
    bool is_built = program->builds[device->index].backend;
    if (query == CL_PROGRAM_BUILD_OPTIONS)
        error = answer_text(answer, program->builds[device->index].options);
    lock_release(&program->builds_lock);
    if (query == CL_PROGRAM_BUILD_OPTIONS)
        return error;
    if (!is_built)
        return answer_unbuilt(query, answer);
    error = icd_need_backend(&call);
    if (error)
        return error;
    cl_program built = program_backend(program, device->index);
    error = pocl->clGetProgramBuildInfo(built, backend.device, query, PASS_ANSWER(answer));
    compiler_release_program(built);
    return error;
}
