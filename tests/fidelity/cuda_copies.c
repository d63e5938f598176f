/* Copies, fills, arrays, textures and surfaces. */
#include "cuda_probe.h"

static int numbers[256];

static CUdeviceptr start_with_numbers(void)
{
    start();
    for (int i = 0; i < 256; i++)
        numbers[i] = i;
    CUdeviceptr address = allocate(sizeof numbers);
    cuMemcpyHtoD(address, numbers, sizeof numbers);
    return address;
}

static void linear(void)
{
    CUdeviceptr a = start_with_numbers(), b = allocate(1024);
    int host[4];
    void *pinned;
    cuMemAllocHost(&pinned, 64);
    SAY("null_source", cuMemcpyHtoD(a, NULL, 4));
    SAY("null_target", cuMemcpyHtoD(0, host, 4));
    SAY("null_and_empty", cuMemcpyHtoD(0, NULL, 0));
    SAY("plain_as_device", cuMemcpyHtoD((CUdeviceptr)host, numbers, 4));
    SAY("pinned_as_device", cuMemcpyHtoD((CUdeviceptr)pinned, numbers, 4));
    SAY("device_as_host", cuMemcpyHtoD(b, (void *)a, 4));
    SAY("past_pinned", cuMemcpyDtoH(pinned, a, 65));
    SAY("plain_to_plain", cuMemcpy((CUdeviceptr)host, (CUdeviceptr)(numbers + 3), 4));
    SAY("plain_result", host[0]);
    SAY("on_device", cuMemcpyDtoD(b, a + 8, 16));
    SAY("on_device_result", int_at(b + 4));
    SAY("source_too_short", cuMemcpyDtoD(b, a + 8, 1024));
    SAY("fill_16", cuMemsetD16(b, 0x102, 3));
    SAY("fill_16_result", int_at(b + 4));
    SAY("fill_nothing", cuMemsetD8(0, 0, 0));
    SAY("fill_plain", cuMemsetD8((CUdeviceptr)host, 0, 4));
    SAY("fill_pinned", cuMemsetD8((CUdeviceptr)pinned, 0, 4));
    SAY("fill_2d", cuMemsetD2D32(a, 64, 7, 2, 3));
    SAY("fill_2d_inside", int_at(a + 132));
    SAY("fill_2d_outside", int_at(a + 136));
    SAY("fill_2d_narrow", cuMemsetD2D32(a, 4, 7, 2, 3));
    SAY("fill_2d_narrow_row", cuMemsetD2D32(a, 4, 7, 2, 1));
    SAY("fill_2d_odd_pitch", cuMemsetD2D32(a, 10, 7, 2, 3));
    SAY("fill_2d_past", cuMemsetD2D8(a, 512, 7, 8, 3));
    CUmemcpyAttributes order = {.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
    CUstream stream = new_stream(0);
    SAY("batch", cuMemcpyBatchAsync((CUdeviceptr[]){b, b + 4}, (CUdeviceptr[]){a + 40, a + 44},
                                    (size_t[]){4, 4}, 2, &order, &(size_t){0}, 1, stream));
    SAY("batch_result", int_at(b + 4));
}

static void boxes(void)
{
    CUdeviceptr a = start_with_numbers();
    int host[64] = {0};
    const CUDA_MEMCPY2D flat = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                .srcDevice = a,
                                .srcPitch = 64,
                                .srcXInBytes = 4,
                                .srcY = 1,
                                .dstMemoryType = CU_MEMORYTYPE_HOST,
                                .dstHost = host,
                                .dstPitch = 8,
                                .WidthInBytes = 8,
                                .Height = 2};
    CUDA_MEMCPY2D other = flat;
    SAY("flat", cuMemcpy2D(&flat));
    SAY("flat_result", host[3]);
    other.dstPitch = 4;
    SAY("narrow_pitch", cuMemcpy2D(&other));
    other.Height = 1;
    SAY("narrow_pitch_one_row", cuMemcpy2D(&other));
    other = flat, other.srcXInBytes = 60;
    SAY("past_the_row", cuMemcpy2D(&other));
    other = flat, other.Height = 16;
    SAY("past_the_end", cuMemcpy2D(&other));
    other = flat, other.srcMemoryType = 0;
    SAY("no_type", cuMemcpy2D(&other));
    other = flat, other.Height = 0;
    SAY("no_rows", cuMemcpy2D(&other));
    SAY("null", cuMemcpy2D(NULL));
    CUDA_MEMCPY3D box = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                         .srcDevice = a,
                         .srcPitch = 16,
                         .srcHeight = 4,
                         .srcZ = 1,
                         .srcY = 1,
                         .dstMemoryType = CU_MEMORYTYPE_HOST,
                         .dstHost = host,
                         .dstPitch = 8,
                         .dstHeight = 2,
                         .WidthInBytes = 8,
                         .Height = 2,
                         .Depth = 2};
    SAY("box", cuMemcpy3D(&box));
    SAY("box_result", host[7]);
    box.dstHeight = 1;
    SAY("low_slices", cuMemcpy3D(&box));
    box.Depth = 0;
    SAY("no_slices", cuMemcpy3D(&box));
}

static CUresult make(CUarray *array, size_t width, size_t height, size_t depth, unsigned channels,
                     unsigned flags)
{
    return cuArray3DCreate(array,
                           &(CUDA_ARRAY3D_DESCRIPTOR){width, height, depth,
                                                      CU_AD_FORMAT_SIGNED_INT32, channels, flags});
}

static void arrays(void)
{
    CUdeviceptr a = start_with_numbers();
    CUarray array, line;
    CUDA_ARRAY_DESCRIPTOR flat;
    int value = 0;
    SAY("no_width", make(&array, 0, 0, 0, 1, 0));
    SAY("three_channels", make(&array, 4, 0, 0, 3, 0));
    SAY("too_wide", make(&array, 1 << 20, 4, 0, 1, 0));
    SAY("depth_without_height", make(&array, 4, 0, 4, 1, 0));
    SAY("layered_lines", make(&array, 4, 0, 4, 1, CUDA_ARRAY3D_LAYERED));
    SAY("uneven_cube", make(&array, 4, 8, 6, 1, CUDA_ARRAY3D_CUBEMAP));
    SAY("too_big", make(&array, 16384, 16384, 1024, 4, 0));
    SAY("bad_format", cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){4, 4, 0x77, 1}));
    long long base = free_bytes();
    make(&array, 4096, 4096, 0, 1, 0);
    SAY("charged", base - free_bytes());
    make(&array, 4, 4, 4, 1, 0);
    SAY("flat_descriptor_of_3d", cuArrayGetDescriptor(&flat, array));
    CUDA_MEMCPY3D box = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                         .srcDevice = a,
                         .srcPitch = 16,
                         .srcHeight = 4,
                         .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                         .dstArray = array,
                         .WidthInBytes = 16,
                         .Height = 4,
                         .Depth = 4};
    SAY("copy_in", cuMemcpy3D(&box));
    box.dstY = 1;
    SAY("copy_past", cuMemcpy3D(&box));
    box = (CUDA_MEMCPY3D){.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                          .srcArray = array,
                          .srcXInBytes = 4,
                          .srcY = 2,
                          .srcZ = 3,
                          .dstMemoryType = CU_MEMORYTYPE_HOST,
                          .dstHost = &value,
                          .WidthInBytes = 4,
                          .Height = 1,
                          .Depth = 1};
    SAY("copy_out", cuMemcpy3D(&box));
    SAY("texel", value);
    box.WidthInBytes = 3;
    SAY("part_of_a_texel", cuMemcpy3D(&box));
    make(&line, 16, 0, 0, 1, 0);
    SAY("line_in", cuMemcpyHtoA(line, 8, numbers + 5, 16));
    SAY("line_out", cuMemcpyAtoD(a, line, 12, 4));
    SAY("line_result", int_at(a));
    SAY("line_past", cuMemcpyAtoH(numbers, line, 60, 8));
    SAY("destroy", cuArrayDestroy(line));
    SAY("destroy_null", cuArrayDestroy(NULL));
}

static void mipmaps(void)
{
    CUDA_ARRAY3D_DESCRIPTOR shape = {16, 4, 0, CU_AD_FORMAT_FLOAT, 1, 0};
    CUmipmappedArray mipmap;
    CUarray level;
    start();
    SAY("create", cuMipmappedArrayCreate(&mipmap, &shape, 99));
    SAY("level_3", cuMipmappedArrayGetLevel(&level, mipmap, 3));
    cuArray3DGetDescriptor(&shape, level);
    SAY("width", shape.Width);
    SAY("height", shape.Height);
    SAY("level_5", cuMipmappedArrayGetLevel(&level, mipmap, 5));
    SAY("destroy", cuMipmappedArrayDestroy(mipmap));
}

static void textures(void)
{
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_LINEAR}, found;
    CUDA_TEXTURE_DESC sampling = {.flags = CU_TRSF_READ_AS_INTEGER};
    CUtexObject texture = 0;
    CUsurfObject surface = 0;
    resource.res.linear.devPtr = start_with_numbers();
    resource.res.linear.format = CU_AD_FORMAT_SIGNED_INT32;
    resource.res.linear.numChannels = 1;
    resource.res.linear.sizeInBytes = 512;
    SAY("create", cuTexObjectCreate(&texture, &resource, &sampling, NULL));
    SAY("is_not_zero", texture != 0);
    cuTexObjectGetResourceDesc(&found, texture);
    SAY("size", found.res.linear.sizeInBytes);
    SAY("view", cuTexObjectGetResourceViewDesc(&(CUDA_RESOURCE_VIEW_DESC){0}, texture));
    SAY("surface_of_linear", cuSurfObjectCreate(&surface, &resource));
    SAY("no_sampling", cuTexObjectCreate(&(CUtexObject){0}, &resource, NULL, NULL));
    resource.res.linear.devPtr += 4;
    SAY("misaligned", cuTexObjectCreate(&(CUtexObject){0}, &resource, &sampling, NULL));
    SAY("destroy", cuTexObjectDestroy(texture));
    SAY("destroy_zero", cuTexObjectDestroy(0));
    resource = (CUDA_RESOURCE_DESC){.resType = CU_RESOURCE_TYPE_ARRAY};
    make(&resource.res.array.hArray, 4, 4, 0, 1, 0);
    SAY("surface_without_flag", cuSurfObjectCreate(&surface, &resource));
    make(&resource.res.array.hArray, 4, 4, 0, 1, CUDA_ARRAY3D_SURFACE_LDST);
    SAY("surface", cuSurfObjectCreate(&surface, &resource));
    SAY("array_goes_first", cuArrayDestroy(resource.res.array.hArray));
    SAY("destroy_surface", cuSurfObjectDestroy(surface));
    SAY("destroy_zero_surface", cuSurfObjectDestroy(0));
}

RUN_CASES(CASE(linear), CASE(boxes), CASE(arrays), CASE(mipmaps), CASE(textures))
