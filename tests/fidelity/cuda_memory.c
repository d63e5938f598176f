/* Allocation, pointer queries, pools and virtual memory. */
#include "cuda_probe.h"

static void packing(void)
{
    static const size_t sizes[] = {300 << 10, 700 << 10,   MIB,    MIB + 1,
                                   2 * MIB,   2 * MIB + 1, 5 * MIB};
    start();
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        CUdeviceptr held[7];
        long long base = free_bytes();
        for (size_t j = 0; j < 7; j++)
            held[j] = allocate(sizes[i]);
        SAY("mib_for_seven", (base - free_bytes()) / (long long)MIB);
        SAY("on_a_page", held[0] % (2 * MIB) == 0 || sizes[i] <= MIB);
        for (size_t j = 0; j < 7; j++)
            cuMemFree(held[j]);
    }
    long long base = free_bytes();
    allocate(3 * MIB);
    allocate(1000);
    SAY("small_after_large", base - free_bytes());
    SAY("everything", cuMemAlloc(&(CUdeviceptr){0}, (size_t)-1));
}

static void pitched(void)
{
    CUdeviceptr address = 1;
    size_t pitch, size;
    start();
    SAY("no_width", cuMemAllocPitch(&address, &pitch, 0, 4, 4));
    SAY("no_height", cuMemAllocPitch(&address, &pitch, 4, 0, 4));
    cuMemAllocPitch(&address, &pitch, 513, 3, 16);
    cuMemGetAddressRange(NULL, &size, address);
    SAY("pitch", pitch);
    SAY("size", size);
}

static void host_and_managed(void)
{
    char *pinned, *own = aligned_alloc(4096, 16384);
    CUdeviceptr address, managed;
    unsigned flags;
    start();
    SAY("bad_flags", cuMemHostAlloc((void **)&pinned, 16, 64));
    cuMemHostAlloc((void **)&pinned, 4096, CU_MEMHOSTALLOC_PORTABLE);
    cuMemHostGetFlags(&flags, pinned + 8);
    SAY("flags", flags);
    SAY("device_pointer", cuMemHostGetDevicePointer(&address, pinned + 8, 0));
    SAY("device_pointer_is_same", address == (CUdeviceptr)pinned + 8);
    SAY("device_pointer_of_plain", cuMemHostGetDevicePointer(&address, own, 0));
    SAY("register_pinned", cuMemHostRegister(pinned, 4096, 0));
    SAY("unregister_pinned", cuMemHostUnregister(pinned));
    SAY("free_interior", cuMemFreeHost(pinned + 8));
    SAY("free_null", cuMemFreeHost(NULL));
    SAY("register_nothing", cuMemHostRegister(own, 0, 0));
    SAY("register_null", cuMemHostRegister(NULL, 16, 0));
    SAY("register_bad_flags", cuMemHostRegister(own, 16, 64));
    SAY("register_device", cuMemHostRegister((void *)allocate(64), 64, 0));
    SAY("register_unaligned", cuMemHostRegister(own + 100, 100, 0));
    SAY("register_on_same_page", cuMemHostRegister(own + 300, 100, 0));
    SAY("register_overlap", cuMemHostRegister(own + 150, 100, 0));
    SAY("unregister_interior", cuMemHostUnregister(own + 150));
    SAY("unregister_null", cuMemHostUnregister(NULL));
    SAY("free_registered", cuMemFreeHost(own + 100));
    SAY("managed_zero", cuMemAllocManaged(&managed, 0, CU_MEM_ATTACH_GLOBAL));
    SAY("managed_no_flags", cuMemAllocManaged(&managed, 16, 0));
    cuMemAllocManaged(&managed, 16, CU_MEM_ATTACH_GLOBAL);
    long long base = free_bytes();
    cuMemAllocManaged(&managed, 64 * MIB, CU_MEM_ATTACH_GLOBAL);
    SAY("managed_is_not_charged", base - free_bytes() < (long long)(8 * MIB));
    SAY("free_managed_as_host", cuMemFreeHost((void *)managed));
}

static void advice(void)
{
    CUdeviceptr managed;
    int value = 9, accessors[2];
    start();
    cuMemAllocManaged(&managed, 8192, CU_MEM_ATTACH_GLOBAL);
    for (int attribute = 1; attribute <= 4; attribute++) {
        cuMemRangeGetAttribute(&value, 4, attribute, managed, 8192);
        SAY("at_first", value);
    }
    SAY("read_mostly", cuMemAdvise(managed, 8192, CU_MEM_ADVISE_SET_READ_MOSTLY, first_device));
    cuMemAdvise(managed, 8192, CU_MEM_ADVISE_SET_PREFERRED_LOCATION,
                (CUmemLocation){CU_MEM_LOCATION_TYPE_HOST, 0});
    cuMemAdvise(managed, 8192, CU_MEM_ADVISE_SET_ACCESSED_BY, first_device);
    SAY("prefetch", cuMemPrefetchAsync(managed, 8192, first_device, 0, NULL));
    cuCtxSynchronize();
    for (int attribute = 1; attribute <= 4; attribute++) {
        cuMemRangeGetAttribute(&value, 4, attribute, managed, 8192);
        SAY("afterwards", value);
    }
    cuMemRangeGetAttribute(accessors, 8, CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, managed, 8192);
    SAY("second_accessor", accessors[1]);
    SAY("bad_size", cuMemRangeGetAttribute(accessors, 8, 1, managed, 8192));
    SAY("bad_advice", cuMemAdvise(managed, 8192, 9, first_device));
    SAY("advise_device_memory", cuMemAdvise(allocate(64), 64, 1, first_device));
    SAY("prefetch_device_memory", cuMemPrefetchAsync(allocate(64), 64, first_device, 0, NULL));
    SAY("prefetch_to_9", cuMemPrefetchAsync(managed, 64, (CUmemLocation){1, 9}, 0, NULL));
    SAY("attach", cuStreamAttachMemAsync(new_stream(0), managed, 0, CU_MEM_ATTACH_SINGLE));
    SAY("attach_to_null", cuStreamAttachMemAsync(NULL, managed, 0, CU_MEM_ATTACH_SINGLE));
}

/* An error shows as its negative, and an address as its distance from `base`. */
static void describe(const char *what, CUdeviceptr base)
{
    static const int asked[] = {1, 2, 3, 4, 6, 8, 9, 11, 12, 13, 16, 17};
    for (size_t i = 0; i < sizeof asked / sizeof *asked; i++) {
        char key[64];
        unsigned long long value = 0;
        CUresult error = cuPointerGetAttribute(&value, asked[i], base + 8);
        if (asked[i] == 1 || asked[i] == 17)
            value = value != 0;
        if ((asked[i] == 3 || asked[i] == 4 || asked[i] == 11) && value)
            value -= base;
        snprintf(key, sizeof key, "%s_%d", what, asked[i]);
        SAY(key, error ? -(long long)error : (long long)value);
    }
}

static void pointers(void)
{
    static char plain[64], registered[8192];
    CUdeviceptr managed, pooled;
    void *pinned, *host = plain;
    int type = 9, ordinal = 9;
    start();
    cuMemAllocManaged(&managed, 100, CU_MEM_ATTACH_GLOBAL);
    cuMemAllocHost(&pinned, 100);
    cuMemAllocAsync(&pooled, 100, NULL);
    cuMemHostRegister(registered, 100, 0);
    describe("plain", (CUdeviceptr)plain);
    describe("device", allocate(100));
    describe("managed", managed);
    describe("pinned", (CUdeviceptr)pinned);
    describe("registered", (CUdeviceptr)registered);
    describe("pooled", pooled);
    SAY("several_of_plain",
        cuPointerGetAttributes(3, (CUpointer_attribute[]){2, 9, 4},
                               (void *[]){&type, &ordinal, &host}, (CUdeviceptr)plain));
    SAY("type_of_plain", type);
    SAY("ordinal_of_plain", ordinal);
    SAY("host_pointer_of_plain", host == plain);
    SAY("past_the_end", cuPointerGetAttribute(&type, 2, allocate(100) + 100));
    SAY("bad_attribute", cuPointerGetAttribute(&type, 99, managed));
    SAY("range_of_pinned", cuMemGetAddressRange(NULL, NULL, (CUdeviceptr)pinned));
    SAY("range_of_plain", cuMemGetAddressRange(NULL, NULL, (CUdeviceptr)plain));
}

static long long pool_attribute(CUmemoryPool pool, CUmemPool_attribute which)
{
    cuuint64_t value = 0;
    cuMemPoolGetAttribute(pool, which, &value);
    return (long long)value;
}

static void pools(void)
{
    CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location = first_device};
    CUmemoryPool pool, current, standard;
    CUdeviceptr a = 1, b;
    CUmemAccess_flags access;
    start();
    SAY("no_type", cuMemPoolCreate(&pool, &(CUmemPoolProps){.location = first_device}));
    SAY("create", cuMemPoolCreate(&pool, &properties));
    SAY("zero", cuMemAllocFromPoolAsync(&a, 0, pool, NULL));
    SAY("zero_is_null", a == 0);
    SAY("too_big", cuMemAllocFromPoolAsync(&a, MIB * MIB, pool, NULL));
    cuMemAllocFromPoolAsync(&a, 20 * MIB, pool, NULL);
    cuMemAllocFromPoolAsync(&b, 20 * MIB, pool, NULL);
    cuMemFreeAsync(b, NULL);
    for (int attribute = 1; attribute <= 8; attribute++)
        SAY("attribute", pool_attribute(pool, attribute));
    cuCtxSynchronize();
    SAY("reserved_after_sync", pool_attribute(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT));
    SAY("reset_high", cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &(cuuint64_t){0}));
    SAY("high", pool_attribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH));
    SAY("raise_high", cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &(cuuint64_t){1}));
    SAY("set_used",
        cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &(cuuint64_t){0}));
    cuMemPoolGetAccess(&access, pool, &properties.location);
    SAY("access", access);
    SAY("deny_own_device", cuMemPoolSetAccess(pool, &(CUmemAccessDesc){first_device, 0}, 1));
    SAY("make_current", cuDeviceSetMemPool(0, pool));
    SAY("destroy_in_use", cuMemPoolDestroy(pool));
    cuDeviceGetMemPool(&current, 0);
    cuDeviceGetDefaultMemPool(&standard, 0);
    SAY("default_is_back", current == standard);
    SAY("memory_outlives_pool", cuMemsetD8(a, 1, 16));
    SAY("plain_free", cuMemFree(a));
    SAY("async_free_of_plain", cuMemFreeAsync(allocate(64), NULL));
    SAY("async_free_of_null", cuMemFreeAsync(0, NULL));
    cuMemAllocAsync(&a, 64, NULL);
    SAY("async_free_of_interior", cuMemFreeAsync(a + 8, NULL));
    cuDevicePrimaryCtxReset(0);
    start();
    SAY("free_after_reset", cuMemFreeAsync(a, NULL));
    SAY("free_twice", cuMemFreeAsync(a, NULL));
    properties.maxSize = 64 * MIB;
    cuMemPoolCreate(&pool, &properties);
    SAY("beyond_max_size", cuMemAllocFromPoolAsync(&a, 200 * MIB, pool, NULL));
}

static void virtual_memory(void)
{
    const CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                            .location = first_device};
    const CUmemAccessDesc writable = {first_device, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    const size_t page = 2 * MIB;
    CUmemGenericAllocationHandle a, b, found;
    CUdeviceptr range, base;
    unsigned long long access = 9;
    size_t size;
    int pair[2] = {5, 6};
    start();
    SAY("reserve_unaligned", cuMemAddressReserve(&range, 1000, 0, 0, 0));
    SAY("reserve_odd_alignment", cuMemAddressReserve(&range, page, 3, 0, 0));
    SAY("create_zero", cuMemCreate(&a, 0, &properties, 0));
    SAY("create_too_big", cuMemCreate(&a, MIB * MIB, &properties, 0));
    cuMemAddressReserve(&range, 8 * page, 0, 0, 0);
    cuMemCreate(&a, page, &properties, 0);
    cuMemCreate(&b, 2 * page, &properties, 0);
    SAY("map_with_offset", cuMemMap(range, page, page, b, 0));
    SAY("map_a_part", cuMemMap(range, page, 0, b, 0));
    SAY("map_too_much", cuMemMap(range, 2 * page, 0, a, 0));
    SAY("map_outside", cuMemMap(range + 8 * page, page, 0, a, 0));
    SAY("map", cuMemMap(range, page, 0, a, 0));
    SAY("map_over", cuMemMap(range, page, 0, a, 0));
    cuMemMap(range + page, 2 * page, 0, b, 0);
    SAY("alias", cuMemMap(range + 3 * page, page, 0, a, 0));
    cuMemGetAccess(&access, &first_device, range);
    SAY("access_at_first", access);
    SAY("copy_without_access", cuMemcpyHtoD(range, pair, 4));
    SAY("access_beyond", cuMemSetAccess(range, 5 * page, &writable, 1));
    SAY("access", cuMemSetAccess(range, 4 * page, &writable, 1));
    SAY("copy_across", cuMemcpyHtoD(range + page - 4, pair, 8));
    SAY("seen_in_second", int_at(range + page));
    SAY("seen_in_alias", int_at(range + 4 * page - 4));
    SAY("copy_into_hole", cuMemcpyHtoD(range + 4 * page - 4, pair, 8));
    cuMemGetAddressRange(&base, &size, range + page + 8);
    SAY("range_offset", base - range);
    SAY("range_size", size);
    describe("mapped", range + page);
    SAY("retain", cuMemRetainAllocationHandle(&found, (void *)(range + 8)));
    SAY("retained_is_same", found == a);
    SAY("plain_free", cuMemFree(range));
    SAY("unmap_a_part", cuMemUnmap(range + page, page));
    SAY("unmap_two", cuMemUnmap(range, 3 * page));
    SAY("unmap_again", cuMemUnmap(range, page));
    SAY("unmap_with_holes", cuMemUnmap(range, 8 * page));
    SAY("free_a_part", cuMemAddressFree(range, page));
    SAY("release_null", cuMemRelease(0));
}

RUN_CASES(CASE(packing), CASE(pitched), CASE(host_and_managed), CASE(advice), CASE(pointers),
          CASE(pools), CASE(virtual_memory))
