#include "tests/icd/fixture.h"

static const char *text_of(cl_device_id device, cl_device_info query)
{
    static char text[1024];

    OK(clGetDeviceInfo(device, query, sizeof text, text, NULL));
    return text;
}

TEST(no_dispatch_slot_is_null)
{
    void *const *table = *(void *const *const *)platform;

    for (size_t slot = 0; slot < sizeof(cl_icd_dispatch) / sizeof *table; slot++)
        ck_assert_msg(table[slot], "slot %zu", slot);
}

TEST(each_device_has_its_own_identity)
{
    cl_device_id found;
    cl_uint count;

    ck_assert_str_eq(text_of(devices[ACCELERATOR], CL_DEVICE_NAME), "Second");
    ck_assert_str_eq(text_of(devices[ACCELERATOR], CL_DEVICE_VENDOR), "Acme");
    ck_assert_str_eq(text_of(devices[ACCELERATOR], CL_DEVICE_VERSION), "OpenCL 1.2 decoygpu");
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 1, &found, &count));
    ck_assert_ptr_eq(found, devices[ACCELERATOR]);
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, NULL, &count));
    ck_assert_uint_eq(count, 2);
    ck_assert_int_eq(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &found, NULL),
                     CL_DEVICE_NOT_FOUND);
    ck_assert_uint_eq(ASK(cl_ulong, clGetDeviceInfo, found, CL_DEVICE_MAX_MEM_ALLOC_SIZE), 1 << 30);
}

TEST(the_gt640_is_the_card_of_the_bug_report)
{
    cl_device_id card = devices[GT640];

    ck_assert_str_eq(text_of(card, CL_DEVICE_VERSION), "OpenCL 1.1 CUDA");
    ck_assert_str_eq(text_of(card, CL_DRIVER_VERSION), "304.125");
    ck_assert_uint_eq(ASK(cl_ulong, clGetDeviceInfo, card, CL_DEVICE_GLOBAL_MEM_SIZE), 2146762752);
    ck_assert_uint_eq(ASK(cl_ulong, clGetDeviceInfo, card, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                      536690688);
    ck_assert_uint_eq(ASK(cl_uint, clGetDeviceInfo, card, CL_DEVICE_MAX_COMPUTE_UNITS), 2);
    ck_assert_uint_eq(ASK(cl_uint, clGetDeviceInfo, card, CL_DEVICE_MAX_CLOCK_FREQUENCY), 901);
    ck_assert_uint_eq(ASK(size_t, clGetDeviceInfo, card, CL_DEVICE_IMAGE3D_MAX_DEPTH), 4096);
}

TEST(queries_return_our_handles)
{
    cl_device_id listed[2];

    OK(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof listed, listed, NULL));
    assert_bytes(listed, devices, sizeof listed);
    ck_assert_ptr_eq(ASK(cl_platform_id, clGetDeviceInfo, devices[0], CL_DEVICE_PLATFORM),
                     platform);
    ck_assert_ptr_eq(ASK(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), context);
    ck_assert_ptr_eq(ASK(cl_device_id, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE), devices[0]);
}

TEST(a_sub_device_runs_commands)
{
    const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, 8, 0};
    cl_device_id parts[2];
    cl_event done;

    OK(clCreateSubDevices(devices[0], halves, 2, parts, NULL));
    ck_assert_ptr_eq(ASK(cl_device_id, clGetDeviceInfo, parts[1], CL_DEVICE_PARENT_DEVICE),
                     devices[0]);
    ck_assert_uint_eq(ASK(cl_uint, clGetDeviceInfo, parts[1], CL_DEVICE_MAX_COMPUTE_UNITS), 8);
    cl_context small = clCreateContext(NULL, 1, &parts[1], NULL, NULL, &error);
    OK(clReleaseDevice(parts[0]));
    OK(clReleaseDevice(parts[1]));
    cl_command_queue own = clCreateCommandQueue(small, parts[1], 0, &error);
    OK(clEnqueueMarker(own, &done));
    OK(clWaitForEvents(1, &done));
    OK(clReleaseEvent(done));
    OK(clReleaseCommandQueue(own));
    OK(clReleaseContext(small));
    OK(clReleaseDevice(devices[0]));
}

TEST(absent_features_answer_as_the_specification_says)
{
    ck_assert_uint_eq(ASK(cl_bool, clGetDeviceInfo, devices[0], CL_DEVICE_PIPE_SUPPORT), CL_FALSE);
    ck_assert_ptr_null(clCreatePipe(context, 0, 4, 4, NULL, &error));
    ck_assert_int_eq(error, CL_INVALID_OPERATION);
    ck_assert_str_eq(text_of(devices[0], CL_DEVICE_IL_VERSION), "");
    ck_assert_str_eq(text_of(devices[0], CL_DEVICE_BUILT_IN_KERNELS), "");
    const cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    ck_assert_ptr_null(clCreateCommandQueueWithProperties(context, devices[0], on_device, &error));
    ck_assert_int_eq(error, CL_INVALID_QUEUE_PROPERTIES);
}
