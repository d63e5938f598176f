/* The CUDA driver API. The exports, cuGetProcAddress, the fault points and each call's legal errors
 * all come from here.
 *
 *   CALL(name, classes, traits, legal errors or 0)
 *   SYMBOL(name, suffix, the first CUDA version that has it, the function that serves it)
 *
 * The traits are explained in fakecuda/driver/entry.h. */
#pragma once

/* clang-format off */

#define CUDA_DRIVER_API(CALL, SYMBOL) \
    CALL(cuInit, CLASS_OTHER, ANYTIME, CUDA_MAKING, CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE) \
        SYMBOL(cuInit, , 2000, cu_init) \
    CALL(cuDriverGetVersion, CLASS_QUERY, ANYTIME, CUDA_ANY) \
        SYMBOL(cuDriverGetVersion, , 2020, cu_driver_version) \
    CALL(cuGetErrorName, CLASS_QUERY, ANYTIME, 0) SYMBOL(cuGetErrorName, , 6000, cu_error_name) \
    CALL(cuGetErrorString, CLASS_QUERY, ANYTIME, 0) \
        SYMBOL(cuGetErrorString, , 6000, cu_error_text) \
    CALL(cuGetProcAddress, CLASS_QUERY, ANYTIME, 0) \
        SYMBOL(cuGetProcAddress, , 11030, cu_entry_point) \
        SYMBOL(cuGetProcAddress, _v2, 12000, cu_entry_point_v2) \
    CALL(cuGetExportTable, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGetExportTable, , 3000, cu_export_table) \
    CALL(cuDeviceGetCount, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuDeviceGetCount, , 2000, cu_device_count) \
    CALL(cuDeviceGet, CLASS_QUERY, STARTED | ON_DEVICE(1), CUDA_ANY) \
        SYMBOL(cuDeviceGet, , 2000, cu_device_get) \
    CALL(cuDeviceGetName, CLASS_QUERY, STARTED | ON_DEVICE(2), CUDA_ANY) \
        SYMBOL(cuDeviceGetName, , 2000, cu_device_name) \
    CALL(cuDeviceGetUuid, CLASS_QUERY, STARTED | ON_DEVICE(1), CUDA_ANY) \
        SYMBOL(cuDeviceGetUuid, , 9020, cu_device_uuid) \
        SYMBOL(cuDeviceGetUuid, _v2, 11040, cu_device_uuid) \
    CALL(cuDeviceTotalMem, CLASS_QUERY, STARTED | ON_DEVICE(1), CUDA_ANY) \
        SYMBOL(cuDeviceTotalMem, , 2000, cu_unsupported) \
        SYMBOL(cuDeviceTotalMem, _v2, 3020, cu_device_memory) \
    CALL(cuDeviceGetAttribute, CLASS_QUERY, STARTED | ON_DEVICE(2), CUDA_ANY) \
        SYMBOL(cuDeviceGetAttribute, , 2000, cu_device_attribute) \
    CALL(cuDeviceComputeCapability, CLASS_QUERY, STARTED | ON_DEVICE(2), CUDA_ANY) \
        SYMBOL(cuDeviceComputeCapability, , 2000, cu_device_capability) \
    CALL(cuDeviceGetProperties, CLASS_QUERY, STARTED | ON_DEVICE(1), CUDA_ANY) \
        SYMBOL(cuDeviceGetProperties, , 2000, cu_device_old_properties) \
    CALL(cuDeviceGetTexture1DLinearMaxWidth, CLASS_QUERY, STARTED | ON_DEVICE(3), CUDA_ANY) \
        SYMBOL(cuDeviceGetTexture1DLinearMaxWidth, , 11010, cu_device_linear_texture_width) \
    CALL(cuDeviceGetPCIBusId, CLASS_QUERY, STARTED | ON_DEVICE(2), CUDA_ANY) \
        SYMBOL(cuDeviceGetPCIBusId, , 4010, cu_device_bus_id) \
    CALL(cuDeviceGetByPCIBusId, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuDeviceGetByPCIBusId, , 4010, cu_device_by_bus_id) \
    CALL(cuDeviceCanAccessPeer, CLASS_QUERY, STARTED | ON_DEVICE(1), CUDA_ANY) \
        SYMBOL(cuDeviceCanAccessPeer, , 4000, cu_device_can_access_peer) \
    CALL(cuDeviceGetP2PAttribute, CLASS_QUERY, STARTED | ON_DEVICE(2), CUDA_ANY) \
        SYMBOL(cuDeviceGetP2PAttribute, , 8000, cu_device_peer_attribute) \
    CALL(cuDeviceGetExecAffinitySupport, CLASS_QUERY, STARTED | ON_DEVICE(2), CUDA_ANY) \
        SYMBOL(cuDeviceGetExecAffinitySupport, , 11040, cu_device_affinity_support) \
    CALL(cuCtxCreate, CLASS_CREATE, STARTED, CUDA_MAKING) \
        SYMBOL(cuCtxCreate, , 2000, cu_unsupported) \
        SYMBOL(cuCtxCreate, _v2, 3020, cu_context_create) \
        SYMBOL(cuCtxCreate, _v3, 11040, cu_context_create_v3) \
        SYMBOL(cuCtxCreate, _v4, 12050, cu_context_create_v4) \
    CALL(cuCtxDestroy, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuCtxDestroy, , 2000, cu_context_destroy) \
        SYMBOL(cuCtxDestroy, _v2, 4000, cu_context_destroy) \
    CALL(cuCtxAttach, CLASS_RETAIN, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuCtxAttach, , 2000, cu_context_attach) \
    CALL(cuCtxDetach, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuCtxDetach, , 2000, cu_context_detach) \
    CALL(cuCtxPushCurrent, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuCtxPushCurrent, , 2000, cu_context_push) \
        SYMBOL(cuCtxPushCurrent, _v2, 4000, cu_context_push) \
    CALL(cuCtxPopCurrent, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuCtxPopCurrent, , 2000, cu_context_pop) \
        SYMBOL(cuCtxPopCurrent, _v2, 4000, cu_context_pop) \
    CALL(cuCtxSetCurrent, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuCtxSetCurrent, , 4000, cu_context_set_current) \
    CALL(cuCtxGetCurrent, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuCtxGetCurrent, , 4000, cu_context_get_current) \
    CALL(cuCtxSynchronize, CLASS_SYNC, STARTED, CUDA_ORDERED) \
        SYMBOL(cuCtxSynchronize, , 2000, cu_context_synchronise) \
        SYMBOL(cuCtxSynchronize, _v2, 13000, cu_context_synchronise_v2) \
    CALL(cuDevicePrimaryCtxRetain, CLASS_RETAIN, STARTED | ON_DEVICE(1), CUDA_MAKING) \
        SYMBOL(cuDevicePrimaryCtxRetain, , 7000, cu_primary_retain) \
    CALL(cuDevicePrimaryCtxRelease, CLASS_RELEASE, STARTED | ON_DEVICE(0), CUDA_ANY) \
        SYMBOL(cuDevicePrimaryCtxRelease, , 7000, cu_primary_release) \
        SYMBOL(cuDevicePrimaryCtxRelease, _v2, 11000, cu_primary_release) \
    CALL(cuDevicePrimaryCtxReset, CLASS_OTHER, STARTED | ON_DEVICE(0), CUDA_ANY, \
         CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE) \
        SYMBOL(cuDevicePrimaryCtxReset, , 7000, cu_primary_reset) \
        SYMBOL(cuDevicePrimaryCtxReset, _v2, 11000, cu_primary_reset) \
    CALL(cuDevicePrimaryCtxGetState, CLASS_QUERY, STARTED | ON_DEVICE(0), CUDA_ANY) \
        SYMBOL(cuDevicePrimaryCtxGetState, , 7000, cu_primary_state) \
    CALL(cuDevicePrimaryCtxSetFlags, CLASS_OTHER, STARTED | ON_DEVICE(0), CUDA_ANY) \
        SYMBOL(cuDevicePrimaryCtxSetFlags, , 7000, cu_primary_set_flags) \
        SYMBOL(cuDevicePrimaryCtxSetFlags, _v2, 11000, cu_primary_set_flags) \
    CALL(cuCtxGetDevice, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuCtxGetDevice, , 2000, cu_context_device) \
        SYMBOL(cuCtxGetDevice, _v2, 13000, cu_context_device_v2) \
    CALL(cuCtxGetId, CLASS_QUERY, STARTED, CUDA_ANY) SYMBOL(cuCtxGetId, , 12000, cu_context_id) \
    CALL(cuCtxGetApiVersion, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuCtxGetApiVersion, , 3020, cu_context_api_version) \
    CALL(cuCtxGetFlags, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuCtxGetFlags, , 7000, cu_context_flags) \
    CALL(cuCtxSetFlags, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuCtxSetFlags, , 12010, cu_context_set_flags) \
    CALL(cuCtxGetLimit, CLASS_QUERY, IN_CONTEXT, CUDA_ANY, CUDA_ERROR_UNSUPPORTED_LIMIT) \
        SYMBOL(cuCtxGetLimit, , 3010, cu_context_limit) \
    CALL(cuCtxSetLimit, CLASS_OTHER, IN_CONTEXT, CUDA_MAKING, CUDA_ERROR_UNSUPPORTED_LIMIT) \
        SYMBOL(cuCtxSetLimit, , 3010, cu_context_set_limit) \
    CALL(cuCtxGetCacheConfig, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuCtxGetCacheConfig, , 3020, cu_context_cache_config) \
    CALL(cuCtxSetCacheConfig, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuCtxSetCacheConfig, , 3020, cu_context_set_cache_config) \
    CALL(cuCtxGetSharedMemConfig, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuCtxGetSharedMemConfig, , 4020, cu_context_bank_config) \
    CALL(cuCtxSetSharedMemConfig, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuCtxSetSharedMemConfig, , 4020, cu_context_set_bank_config) \
    CALL(cuCtxGetStreamPriorityRange, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuCtxGetStreamPriorityRange, , 5050, cu_context_priority_range) \
    CALL(cuCtxEnablePeerAccess, CLASS_OTHER, IN_CONTEXT, CUDA_MAKING, \
         CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, CUDA_ERROR_TOO_MANY_PEERS, \
         CUDA_ERROR_PEER_ACCESS_UNSUPPORTED) \
        SYMBOL(cuCtxEnablePeerAccess, , 4000, cu_context_enable_peer) \
    CALL(cuCtxDisablePeerAccess, CLASS_OTHER, IN_CONTEXT, CUDA_ANY, \
         CUDA_ERROR_PEER_ACCESS_NOT_ENABLED) \
        SYMBOL(cuCtxDisablePeerAccess, , 4000, cu_context_disable_peer) \
    CALL(cuCtxResetPersistingL2Cache, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuCtxResetPersistingL2Cache, , 11000, cu_no_effect) \
    CALL(cuProfilerStart, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuProfilerStart, , 4000, cu_no_effect) \
    CALL(cuProfilerStop, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuProfilerStop, , 4000, cu_no_effect) \
    CALL(cuMemAlloc, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cuMemAlloc, , 2000, cu_unsupported) \
        SYMBOL(cuMemAlloc, _v2, 3020, cu_memory_allocate) \
    CALL(cuMemAllocPitch, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cuMemAllocPitch, , 2000, cu_unsupported) \
        SYMBOL(cuMemAllocPitch, _v2, 3020, cu_memory_allocate_pitched) \
    CALL(cuMemAllocManaged, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cuMemAllocManaged, , 6000, cu_memory_allocate_managed) \
    CALL(cuMemFree, CLASS_RELEASE, STARTED | UNSAFE, CUDA_ORDERED) \
        SYMBOL(cuMemFree, , 2000, cu_unsupported) SYMBOL(cuMemFree, _v2, 3020, cu_memory_free) \
    CALL(cuMemGetInfo, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuMemGetInfo, , 2000, cu_unsupported) \
        SYMBOL(cuMemGetInfo, _v2, 3020, cu_memory_info) \
    CALL(cuMemAllocHost, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cuMemAllocHost, , 2000, cu_unsupported) \
        SYMBOL(cuMemAllocHost, _v2, 3020, cu_host_allocate) \
    CALL(cuMemHostAlloc, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cuMemHostAlloc, , 2020, cu_host_allocate_with_flags) \
    CALL(cuMemFreeHost, CLASS_RELEASE, STARTED | UNSAFE, CUDA_ORDERED) \
        SYMBOL(cuMemFreeHost, , 2000, cu_host_free) \
    CALL(cuMemHostRegister, CLASS_CREATE, IN_CONTEXT | UNSAFE | OWN_GATE, CUDA_MAKING, \
         CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED) \
        SYMBOL(cuMemHostRegister, , 4000, cu_host_register) \
        SYMBOL(cuMemHostRegister, _v2, 6050, cu_host_register) \
    CALL(cuMemHostUnregister, CLASS_RELEASE, STARTED | UNSAFE, CUDA_ORDERED, \
         CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED) \
        SYMBOL(cuMemHostUnregister, , 4000, cu_host_unregister) \
    CALL(cuMemHostGetDevicePointer, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuMemHostGetDevicePointer, , 2020, cu_unsupported) \
        SYMBOL(cuMemHostGetDevicePointer, _v2, 3020, cu_host_device_pointer) \
    CALL(cuMemHostGetFlags, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuMemHostGetFlags, , 2030, cu_host_flags) \
    CALL(cuMemAdvise, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuMemAdvise, , 8000, cu_managed_advise) \
        SYMBOL(cuMemAdvise, _v2, 12020, cu_managed_advise_v2) \
    CALL(cuMemPrefetchAsync, CLASS_ENQUEUE, STARTED, CUDA_ORDERED) \
        SYMBOL(cuMemPrefetchAsync, , 8000, cu_managed_prefetch) \
        SYMBOL(cuMemPrefetchAsync, _v2, 12020, cu_managed_prefetch_v2) \
        SYMBOL(cuMemPrefetchAsync, _ptsz, 8000, cu_managed_prefetch) \
        SYMBOL(cuMemPrefetchAsync, _v2_ptsz, 12020, cu_managed_prefetch_v2) \
    CALL(cuStreamAttachMemAsync, CLASS_ENQUEUE, STARTED, CUDA_ORDERED) \
        SYMBOL(cuStreamAttachMemAsync, , 6000, cu_managed_attach) \
        SYMBOL(cuStreamAttachMemAsync, _ptsz, 7000, cu_managed_attach) \
    CALL(cuMemRangeGetAttribute, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuMemRangeGetAttribute, , 8000, cu_managed_attribute) \
    CALL(cuMemRangeGetAttributes, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuMemRangeGetAttributes, , 8000, cu_managed_attributes) \
    CALL(cuPointerGetAttribute, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuPointerGetAttribute, , 4000, cu_pointer_attribute) \
    CALL(cuPointerGetAttributes, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuPointerGetAttributes, , 7000, cu_pointer_attributes) \
    CALL(cuPointerSetAttribute, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuPointerSetAttribute, , 6000, cu_pointer_set_attribute) \
    CALL(cuMemGetAddressRange, CLASS_QUERY, IN_CONTEXT, CUDA_ANY, CUDA_ERROR_NOT_FOUND) \
        SYMBOL(cuMemGetAddressRange, , 2000, cu_unsupported) \
        SYMBOL(cuMemGetAddressRange, _v2, 3020, cu_pointer_range) \
    CALL(cuMemAllocAsync, CLASS_ALLOC | CLASS_CREATE | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemAllocAsync, , 11020, cu_pool_allocate) \
        SYMBOL(cuMemAllocAsync, _ptsz, 11020, cu_pool_allocate) \
    CALL(cuMemAllocFromPoolAsync, CLASS_ALLOC | CLASS_CREATE | CLASS_ENQUEUE, STARTED, \
         CUDA_MAKING) SYMBOL(cuMemAllocFromPoolAsync, , 11020, cu_pool_allocate_from) \
        SYMBOL(cuMemAllocFromPoolAsync, _ptsz, 11020, cu_pool_allocate_from) \
    CALL(cuMemFreeAsync, CLASS_RELEASE, STARTED, CUDA_ORDERED) \
        SYMBOL(cuMemFreeAsync, , 11020, cu_pool_free) \
        SYMBOL(cuMemFreeAsync, _ptsz, 11020, cu_pool_free) \
    CALL(cuMemPoolCreate, CLASS_CREATE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemPoolCreate, , 11020, cu_pool_create) \
    CALL(cuMemPoolDestroy, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuMemPoolDestroy, , 11020, cu_pool_destroy) \
    CALL(cuDeviceGetDefaultMemPool, CLASS_QUERY, STARTED | ON_DEVICE(1), CUDA_ANY) \
        SYMBOL(cuDeviceGetDefaultMemPool, , 11020, cu_pool_default) \
    CALL(cuDeviceGetMemPool, CLASS_QUERY, STARTED | ON_DEVICE(1), CUDA_ANY) \
        SYMBOL(cuDeviceGetMemPool, , 11020, cu_pool_current) \
    CALL(cuDeviceSetMemPool, CLASS_OTHER, STARTED | ON_DEVICE(0), CUDA_ANY) \
        SYMBOL(cuDeviceSetMemPool, , 11020, cu_pool_make_current) \
    CALL(cuMemGetDefaultMemPool, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuMemGetDefaultMemPool, , 13000, cu_pool_default_at) \
    CALL(cuMemGetMemPool, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuMemGetMemPool, , 13000, cu_pool_current_at) \
    CALL(cuMemSetMemPool, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuMemSetMemPool, , 13000, cu_pool_make_current_at) \
    CALL(cuMemPoolTrimTo, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuMemPoolTrimTo, , 11020, cu_pool_trim) \
    CALL(cuMemPoolGetAttribute, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuMemPoolGetAttribute, , 11020, cu_pool_attribute) \
    CALL(cuMemPoolSetAttribute, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuMemPoolSetAttribute, , 11020, cu_pool_set_attribute) \
    CALL(cuMemPoolGetAccess, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuMemPoolGetAccess, , 11020, cu_pool_access) \
    CALL(cuMemPoolSetAccess, CLASS_OTHER, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemPoolSetAccess, , 11020, cu_pool_set_access) \
    CALL(cuDeviceGetGraphMemAttribute, CLASS_QUERY, STARTED | ON_DEVICE(0), CUDA_ANY) \
        SYMBOL(cuDeviceGetGraphMemAttribute, , 11040, cu_graph_memory_attribute) \
    CALL(cuDeviceSetGraphMemAttribute, CLASS_OTHER, STARTED | ON_DEVICE(0), CUDA_ANY) \
        SYMBOL(cuDeviceSetGraphMemAttribute, , 11040, cu_graph_memory_set_attribute) \
    CALL(cuDeviceGraphMemTrim, CLASS_OTHER, STARTED | ON_DEVICE(0), CUDA_ANY) \
        SYMBOL(cuDeviceGraphMemTrim, , 11040, cu_graph_memory_trim) \
    CALL(cuMemAddressReserve, CLASS_CREATE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemAddressReserve, , 10020, cu_virtual_reserve) \
    CALL(cuMemAddressFree, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuMemAddressFree, , 10020, cu_virtual_free) \
    CALL(cuMemGetAllocationGranularity, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuMemGetAllocationGranularity, , 10020, cu_virtual_granularity) \
    CALL(cuMemCreate, CLASS_ALLOC | CLASS_CREATE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemCreate, , 10020, cu_virtual_create) \
    CALL(cuMemRelease, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuMemRelease, , 10020, cu_virtual_release) \
    CALL(cuMemGetAllocationPropertiesFromHandle, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuMemGetAllocationPropertiesFromHandle, , 10020, cu_virtual_properties) \
    CALL(cuMemMap, CLASS_CREATE, STARTED, CUDA_MAKING, CUDA_ERROR_ILLEGAL_STATE) \
        SYMBOL(cuMemMap, , 10020, cu_virtual_map) \
    CALL(cuMemUnmap, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuMemUnmap, , 10020, cu_virtual_unmap) \
    CALL(cuMemSetAccess, CLASS_OTHER, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemSetAccess, , 10020, cu_virtual_set_access) \
    CALL(cuMemGetAccess, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuMemGetAccess, , 10020, cu_virtual_access) \
    CALL(cuMemRetainAllocationHandle, CLASS_RETAIN, STARTED, CUDA_ANY) \
        SYMBOL(cuMemRetainAllocationHandle, , 11000, cu_virtual_retain) \
    CALL(cuArrayCreate, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cuArrayCreate, , 2000, cu_unsupported) \
        SYMBOL(cuArrayCreate, _v2, 3020, cu_array_create) \
    CALL(cuArray3DCreate, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cuArray3DCreate, , 2000, cu_unsupported) \
        SYMBOL(cuArray3DCreate, _v2, 3020, cu_array_create_3d) \
    CALL(cuMipmappedArrayCreate, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cuMipmappedArrayCreate, , 5000, cu_mipmap_create) \
    CALL(cuMipmappedArrayGetLevel, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuMipmappedArrayGetLevel, , 5000, cu_mipmap_level) \
    CALL(cuArrayDestroy, CLASS_RELEASE, STARTED | UNSAFE, CUDA_ORDERED, \
         CUDA_ERROR_ARRAY_IS_MAPPED) SYMBOL(cuArrayDestroy, , 2000, cu_array_destroy) \
    CALL(cuMipmappedArrayDestroy, CLASS_RELEASE, STARTED | UNSAFE, CUDA_ORDERED, \
         CUDA_ERROR_ARRAY_IS_MAPPED) SYMBOL(cuMipmappedArrayDestroy, , 5000, cu_mipmap_destroy) \
    CALL(cuArrayGetDescriptor, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuArrayGetDescriptor, , 2000, cu_unsupported) \
        SYMBOL(cuArrayGetDescriptor, _v2, 3020, cu_array_shape) \
    CALL(cuArray3DGetDescriptor, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuArray3DGetDescriptor, , 2000, cu_unsupported) \
        SYMBOL(cuArray3DGetDescriptor, _v2, 3020, cu_array_shape_3d) \
    CALL(cuTexObjectCreate, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cuTexObjectCreate, , 5000, cu_texture_create) \
    CALL(cuSurfObjectCreate, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cuSurfObjectCreate, , 5000, cu_surface_create) \
    CALL(cuTexObjectDestroy, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuTexObjectDestroy, , 5000, cu_texture_destroy) \
    CALL(cuSurfObjectDestroy, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuSurfObjectDestroy, , 5000, cu_surface_destroy) \
    CALL(cuTexObjectGetResourceDesc, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuTexObjectGetResourceDesc, , 5000, cu_texture_resource) \
    CALL(cuSurfObjectGetResourceDesc, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuSurfObjectGetResourceDesc, , 5000, cu_surface_resource) \
    CALL(cuTexObjectGetTextureDesc, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuTexObjectGetTextureDesc, , 5000, cu_texture_sampling) \
    CALL(cuTexObjectGetResourceViewDesc, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuTexObjectGetResourceViewDesc, , 5000, cu_texture_view) \
    CALL(cuMemcpy, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemcpy, , 4000, cu_copy) SYMBOL(cuMemcpy, _ptds, 7000, cu_copy) \
    CALL(cuMemcpyAsync, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemcpyAsync, , 4000, cu_copy) SYMBOL(cuMemcpyAsync, _ptsz, 7000, cu_copy) \
    CALL(cuMemcpyHtoD, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemcpyHtoD, , 2000, cu_unsupported) \
        SYMBOL(cuMemcpyHtoD, _v2, 3020, cu_copy_to_device) \
        SYMBOL(cuMemcpyHtoD, _v2_ptds, 7000, cu_copy_to_device) \
    CALL(cuMemcpyHtoDAsync, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemcpyHtoDAsync, , 2000, cu_unsupported) \
        SYMBOL(cuMemcpyHtoDAsync, _v2, 3020, cu_copy_to_device) \
        SYMBOL(cuMemcpyHtoDAsync, _v2_ptsz, 7000, cu_copy_to_device) \
    CALL(cuMemcpyDtoH, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemcpyDtoH, , 2000, cu_unsupported) \
        SYMBOL(cuMemcpyDtoH, _v2, 3020, cu_copy_to_host) \
        SYMBOL(cuMemcpyDtoH, _v2_ptds, 7000, cu_copy_to_host) \
    CALL(cuMemcpyDtoHAsync, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemcpyDtoHAsync, , 2000, cu_unsupported) \
        SYMBOL(cuMemcpyDtoHAsync, _v2, 3020, cu_copy_to_host) \
        SYMBOL(cuMemcpyDtoHAsync, _v2_ptsz, 7000, cu_copy_to_host) \
    CALL(cuMemcpyDtoD, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemcpyDtoD, , 2000, cu_unsupported) \
        SYMBOL(cuMemcpyDtoD, _v2, 3020, cu_copy_on_device) \
        SYMBOL(cuMemcpyDtoD, _v2_ptds, 7000, cu_copy_on_device) \
    CALL(cuMemcpyDtoDAsync, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemcpyDtoDAsync, , 3000, cu_unsupported) \
        SYMBOL(cuMemcpyDtoDAsync, _v2, 3020, cu_copy_on_device) \
        SYMBOL(cuMemcpyDtoDAsync, _v2_ptsz, 7000, cu_copy_on_device) \
    CALL(cuMemcpyPeer, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemcpyPeer, , 4000, cu_copy_peer) SYMBOL(cuMemcpyPeer, _ptds, 7000, cu_copy_peer) \
    CALL(cuMemcpyPeerAsync, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemcpyPeerAsync, , 4000, cu_copy_peer) \
        SYMBOL(cuMemcpyPeerAsync, _ptsz, 7000, cu_copy_peer) \
    CALL(cuMemcpyHtoA, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemcpyHtoA, , 2000, cu_unsupported) \
        SYMBOL(cuMemcpyHtoA, _v2, 3020, cu_copy_to_array) \
        SYMBOL(cuMemcpyHtoA, _v2_ptds, 7000, cu_copy_to_array) \
    CALL(cuMemcpyHtoAAsync, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemcpyHtoAAsync, , 2000, cu_unsupported) \
        SYMBOL(cuMemcpyHtoAAsync, _v2, 3020, cu_copy_to_array) \
        SYMBOL(cuMemcpyHtoAAsync, _v2_ptsz, 7000, cu_copy_to_array) \
    CALL(cuMemcpyDtoA, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemcpyDtoA, , 2000, cu_unsupported) \
        SYMBOL(cuMemcpyDtoA, _v2, 3020, cu_copy_to_array) \
        SYMBOL(cuMemcpyDtoA, _v2_ptds, 7000, cu_copy_to_array) \
    CALL(cuMemcpyAtoH, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemcpyAtoH, , 2000, cu_unsupported) \
        SYMBOL(cuMemcpyAtoH, _v2, 3020, cu_copy_from_array) \
        SYMBOL(cuMemcpyAtoH, _v2_ptds, 7000, cu_copy_from_array) \
    CALL(cuMemcpyAtoHAsync, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemcpyAtoHAsync, , 2000, cu_unsupported) \
        SYMBOL(cuMemcpyAtoHAsync, _v2, 3020, cu_copy_from_array) \
        SYMBOL(cuMemcpyAtoHAsync, _v2_ptsz, 7000, cu_copy_from_array) \
    CALL(cuMemcpyAtoD, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemcpyAtoD, , 2000, cu_unsupported) \
        SYMBOL(cuMemcpyAtoD, _v2, 3020, cu_copy_from_array) \
        SYMBOL(cuMemcpyAtoD, _v2_ptds, 7000, cu_copy_from_array) \
    CALL(cuMemcpyAtoA, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemcpyAtoA, , 2000, cu_unsupported) \
        SYMBOL(cuMemcpyAtoA, _v2, 3020, cu_copy_between_arrays) \
        SYMBOL(cuMemcpyAtoA, _v2_ptds, 7000, cu_copy_between_arrays) \
    CALL(cuMemcpy2D, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemcpy2D, , 2000, cu_unsupported) SYMBOL(cuMemcpy2D, _v2, 3020, cu_copy_2d) \
        SYMBOL(cuMemcpy2D, _v2_ptds, 7000, cu_copy_2d) \
    CALL(cuMemcpy2DAsync, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemcpy2DAsync, , 2000, cu_unsupported) \
        SYMBOL(cuMemcpy2DAsync, _v2, 3020, cu_copy_2d) \
        SYMBOL(cuMemcpy2DAsync, _v2_ptsz, 7000, cu_copy_2d) \
    CALL(cuMemcpy2DUnaligned, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemcpy2DUnaligned, , 2000, cu_unsupported) \
        SYMBOL(cuMemcpy2DUnaligned, _v2, 3020, cu_copy_2d) \
        SYMBOL(cuMemcpy2DUnaligned, _v2_ptds, 7000, cu_copy_2d) \
    CALL(cuMemcpy3D, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemcpy3D, , 2000, cu_unsupported) SYMBOL(cuMemcpy3D, _v2, 3020, cu_copy_3d) \
        SYMBOL(cuMemcpy3D, _v2_ptds, 7000, cu_copy_3d) \
    CALL(cuMemcpy3DAsync, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemcpy3DAsync, , 2000, cu_unsupported) \
        SYMBOL(cuMemcpy3DAsync, _v2, 3020, cu_copy_3d) \
        SYMBOL(cuMemcpy3DAsync, _v2_ptsz, 7000, cu_copy_3d) \
    CALL(cuMemcpy3DPeer, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemcpy3DPeer, , 4000, cu_copy_3d) SYMBOL(cuMemcpy3DPeer, _ptds, 7000, cu_copy_3d) \
    CALL(cuMemcpy3DPeerAsync, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemcpy3DPeerAsync, , 4000, cu_copy_3d) \
        SYMBOL(cuMemcpy3DPeerAsync, _ptsz, 7000, cu_copy_3d) \
    CALL(cuMemcpyBatchAsync, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemcpyBatchAsync, , 12080, cu_copy_batch) \
        SYMBOL(cuMemcpyBatchAsync, _v2, 13000, cu_copy_batch_v2) \
        SYMBOL(cuMemcpyBatchAsync, _ptsz, 12080, cu_copy_batch) \
        SYMBOL(cuMemcpyBatchAsync, _v2_ptsz, 13000, cu_copy_batch_v2) \
    CALL(cuMemsetD8, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemsetD8, , 2000, cu_unsupported) SYMBOL(cuMemsetD8, _v2, 3020, cu_fill) \
        SYMBOL(cuMemsetD8, _v2_ptds, 7000, cu_fill) \
    CALL(cuMemsetD16, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemsetD16, , 2000, cu_unsupported) SYMBOL(cuMemsetD16, _v2, 3020, cu_fill) \
        SYMBOL(cuMemsetD16, _v2_ptds, 7000, cu_fill) \
    CALL(cuMemsetD32, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemsetD32, , 2000, cu_unsupported) SYMBOL(cuMemsetD32, _v2, 3020, cu_fill) \
        SYMBOL(cuMemsetD32, _v2_ptds, 7000, cu_fill) \
    CALL(cuMemsetD8Async, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemsetD8Async, , 3020, cu_fill) SYMBOL(cuMemsetD8Async, _ptsz, 7000, cu_fill) \
    CALL(cuMemsetD16Async, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemsetD16Async, , 3020, cu_fill) SYMBOL(cuMemsetD16Async, _ptsz, 7000, cu_fill) \
    CALL(cuMemsetD32Async, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemsetD32Async, , 3020, cu_fill) SYMBOL(cuMemsetD32Async, _ptsz, 7000, cu_fill) \
    CALL(cuMemsetD2D8, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemsetD2D8, , 2000, cu_unsupported) SYMBOL(cuMemsetD2D8, _v2, 3020, cu_fill_2d) \
        SYMBOL(cuMemsetD2D8, _v2_ptds, 7000, cu_fill_2d) \
    CALL(cuMemsetD2D16, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemsetD2D16, , 2000, cu_unsupported) SYMBOL(cuMemsetD2D16, _v2, 3020, cu_fill_2d) \
        SYMBOL(cuMemsetD2D16, _v2_ptds, 7000, cu_fill_2d) \
    CALL(cuMemsetD2D32, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuMemsetD2D32, , 2000, cu_unsupported) SYMBOL(cuMemsetD2D32, _v2, 3020, cu_fill_2d) \
        SYMBOL(cuMemsetD2D32, _v2_ptds, 7000, cu_fill_2d) \
    CALL(cuMemsetD2D8Async, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemsetD2D8Async, , 3020, cu_fill_2d) \
        SYMBOL(cuMemsetD2D8Async, _ptsz, 7000, cu_fill_2d) \
    CALL(cuMemsetD2D16Async, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemsetD2D16Async, , 3020, cu_fill_2d) \
        SYMBOL(cuMemsetD2D16Async, _ptsz, 7000, cu_fill_2d) \
    CALL(cuMemsetD2D32Async, CLASS_TRANSFER | CLASS_ENQUEUE, STARTED | ASYNC, CUDA_MAKING) \
        SYMBOL(cuMemsetD2D32Async, , 3020, cu_fill_2d) \
        SYMBOL(cuMemsetD2D32Async, _ptsz, 7000, cu_fill_2d) \
    CALL(cuStreamCreate, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cuStreamCreate, , 2000, cu_stream_create) \
    CALL(cuStreamCreateWithPriority, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cuStreamCreateWithPriority, , 5050, cu_stream_create_with_priority) \
    CALL(cuStreamDestroy, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuStreamDestroy, , 2000, cu_stream_destroy) \
        SYMBOL(cuStreamDestroy, _v2, 4000, cu_stream_destroy) \
    CALL(cuStreamSynchronize, CLASS_SYNC, STARTED | UNSAFE, CUDA_ORDERED) \
        SYMBOL(cuStreamSynchronize, , 2000, cu_stream_synchronise) \
        SYMBOL(cuStreamSynchronize, _ptsz, 7000, cu_stream_synchronise) \
    CALL(cuStreamQuery, CLASS_SYNC, STARTED | UNSAFE, CUDA_ORDERED, CUDA_ERROR_NOT_READY) \
        SYMBOL(cuStreamQuery, , 2000, cu_stream_query) \
        SYMBOL(cuStreamQuery, _ptsz, 7000, cu_stream_query) \
    CALL(cuLaunchHostFunc, CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuLaunchHostFunc, , 10000, cu_stream_host_function) \
        SYMBOL(cuLaunchHostFunc, _ptsz, 10000, cu_stream_host_function) \
    CALL(cuStreamAddCallback, CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuStreamAddCallback, , 5000, cu_stream_callback) \
        SYMBOL(cuStreamAddCallback, _ptsz, 7000, cu_stream_callback) \
    CALL(cuStreamBatchMemOp, CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuStreamBatchMemOp, , 8000, cu_stream_values) \
        SYMBOL(cuStreamBatchMemOp, _v2, 11070, cu_stream_values) \
        SYMBOL(cuStreamBatchMemOp, _ptsz, 8000, cu_stream_values) \
        SYMBOL(cuStreamBatchMemOp, _v2_ptsz, 11070, cu_stream_values) \
    CALL(cuStreamWaitValue32, CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuStreamWaitValue32, , 8000, cu_stream_value) \
        SYMBOL(cuStreamWaitValue32, _v2, 11070, cu_stream_value) \
        SYMBOL(cuStreamWaitValue32, _ptsz, 8000, cu_stream_value) \
        SYMBOL(cuStreamWaitValue32, _v2_ptsz, 11070, cu_stream_value) \
    CALL(cuStreamWaitValue64, CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuStreamWaitValue64, , 9000, cu_stream_value) \
        SYMBOL(cuStreamWaitValue64, _v2, 11070, cu_stream_value) \
        SYMBOL(cuStreamWaitValue64, _ptsz, 9000, cu_stream_value) \
        SYMBOL(cuStreamWaitValue64, _v2_ptsz, 11070, cu_stream_value) \
    CALL(cuStreamWriteValue32, CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuStreamWriteValue32, , 8000, cu_stream_value) \
        SYMBOL(cuStreamWriteValue32, _v2, 11070, cu_stream_value) \
        SYMBOL(cuStreamWriteValue32, _ptsz, 8000, cu_stream_value) \
        SYMBOL(cuStreamWriteValue32, _v2_ptsz, 11070, cu_stream_value) \
    CALL(cuStreamWriteValue64, CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuStreamWriteValue64, , 9000, cu_stream_value) \
        SYMBOL(cuStreamWriteValue64, _v2, 11070, cu_stream_value) \
        SYMBOL(cuStreamWriteValue64, _ptsz, 9000, cu_stream_value) \
        SYMBOL(cuStreamWriteValue64, _v2_ptsz, 11070, cu_stream_value) \
    CALL(cuStreamGetFlags, CLASS_QUERY, STARTED, CUDA_ANY, CUDA_ERROR_OUT_OF_MEMORY) \
        SYMBOL(cuStreamGetFlags, , 5050, cu_stream_flags) \
        SYMBOL(cuStreamGetFlags, _ptsz, 7000, cu_stream_flags) \
    CALL(cuStreamGetPriority, CLASS_QUERY, STARTED, CUDA_ANY, CUDA_ERROR_OUT_OF_MEMORY) \
        SYMBOL(cuStreamGetPriority, , 5050, cu_stream_priority) \
        SYMBOL(cuStreamGetPriority, _ptsz, 7000, cu_stream_priority) \
    CALL(cuStreamGetId, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuStreamGetId, , 12000, cu_stream_id) \
        SYMBOL(cuStreamGetId, _ptsz, 12000, cu_stream_id) \
    CALL(cuStreamGetDevice, CLASS_QUERY, STARTED, CUDA_ANY, CUDA_ERROR_OUT_OF_MEMORY) \
        SYMBOL(cuStreamGetDevice, , 12080, cu_stream_device) \
        SYMBOL(cuStreamGetDevice, _ptsz, 12080, cu_stream_device) \
    CALL(cuStreamGetCtx, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuStreamGetCtx, , 9020, cu_stream_context) \
        SYMBOL(cuStreamGetCtx, _v2, 12050, cu_stream_context_v2) \
        SYMBOL(cuStreamGetCtx, _ptsz, 9020, cu_stream_context) \
        SYMBOL(cuStreamGetCtx, _v2_ptsz, 12050, cu_stream_context_v2) \
    CALL(cuStreamGetAttribute, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuStreamGetAttribute, , 11000, cu_stream_attribute) \
        SYMBOL(cuStreamGetAttribute, _ptsz, 11000, cu_stream_attribute) \
    CALL(cuStreamSetAttribute, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuStreamSetAttribute, , 11000, cu_stream_set_attribute) \
        SYMBOL(cuStreamSetAttribute, _ptsz, 11000, cu_stream_set_attribute) \
    CALL(cuStreamCopyAttributes, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuStreamCopyAttributes, , 11000, cu_stream_copy_attributes) \
        SYMBOL(cuStreamCopyAttributes, _ptsz, 11000, cu_stream_copy_attributes) \
    CALL(cuStreamWaitEvent, CLASS_ENQUEUE, STARTED, CUDA_ORDERED) \
        SYMBOL(cuStreamWaitEvent, , 3020, cu_stream_wait) \
        SYMBOL(cuStreamWaitEvent, _ptsz, 7000, cu_stream_wait) \
    CALL(cuEventCreate, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cuEventCreate, , 2000, cu_event_create) \
    CALL(cuEventDestroy, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuEventDestroy, , 2000, cu_event_destroy) \
        SYMBOL(cuEventDestroy, _v2, 4000, cu_event_destroy) \
    CALL(cuEventRecord, CLASS_ENQUEUE, STARTED, CUDA_ORDERED) \
        SYMBOL(cuEventRecord, , 2000, cu_event_record) \
        SYMBOL(cuEventRecord, _ptsz, 7000, cu_event_record) \
    CALL(cuEventRecordWithFlags, CLASS_ENQUEUE, STARTED, CUDA_ORDERED) \
        SYMBOL(cuEventRecordWithFlags, , 11010, cu_event_record_with_flags) \
        SYMBOL(cuEventRecordWithFlags, _ptsz, 11010, cu_event_record_with_flags) \
    CALL(cuEventSynchronize, CLASS_SYNC, STARTED, CUDA_ORDERED) \
        SYMBOL(cuEventSynchronize, , 2000, cu_event_synchronise) \
    CALL(cuEventQuery, CLASS_SYNC, STARTED, CUDA_ORDERED, CUDA_ERROR_NOT_READY) \
        SYMBOL(cuEventQuery, , 2000, cu_event_query) \
    CALL(cuEventElapsedTime, CLASS_QUERY, STARTED, CUDA_ANY, CUDA_ERROR_NOT_READY) \
        SYMBOL(cuEventElapsedTime, , 2000, cu_event_elapsed) \
        SYMBOL(cuEventElapsedTime, _v2, 12080, cu_event_elapsed) \
    CALL(cuStreamBeginCapture, CLASS_CREATE, STARTED, CUDA_MAKING) \
        SYMBOL(cuStreamBeginCapture, , 10000, cu_capture_begin) \
        SYMBOL(cuStreamBeginCapture, _v2, 10010, cu_capture_begin_v2) \
        SYMBOL(cuStreamBeginCapture, _ptsz, 10000, cu_capture_begin) \
        SYMBOL(cuStreamBeginCapture, _v2_ptsz, 10010, cu_capture_begin_v2) \
    CALL(cuStreamBeginCaptureToGraph, CLASS_OTHER, STARTED, CUDA_MAKING) \
        SYMBOL(cuStreamBeginCaptureToGraph, , 12030, cu_capture_begin_in) \
        SYMBOL(cuStreamBeginCaptureToGraph, _ptsz, 12030, cu_capture_begin_in) \
    CALL(cuStreamEndCapture, CLASS_OTHER, STARTED | OWN_GATE, CUDA_MAKING, \
         CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD) \
        SYMBOL(cuStreamEndCapture, , 10000, cu_capture_end) \
        SYMBOL(cuStreamEndCapture, _ptsz, 10000, cu_capture_end) \
    CALL(cuStreamIsCapturing, CLASS_QUERY, STARTED, CUDA_ORDERED) \
        SYMBOL(cuStreamIsCapturing, , 10000, cu_capture_status) \
        SYMBOL(cuStreamIsCapturing, _ptsz, 10000, cu_capture_status) \
    CALL(cuStreamGetCaptureInfo, CLASS_QUERY, STARTED, CUDA_ORDERED, CUDA_ERROR_LOSSY_QUERY) \
        SYMBOL(cuStreamGetCaptureInfo, , 10010, cu_capture_info) \
        SYMBOL(cuStreamGetCaptureInfo, _v2, 11030, cu_capture_info_v2) \
        SYMBOL(cuStreamGetCaptureInfo, _v3, 12030, cu_capture_info_v3) \
        SYMBOL(cuStreamGetCaptureInfo, _ptsz, 10010, cu_capture_info) \
        SYMBOL(cuStreamGetCaptureInfo, _v2_ptsz, 11030, cu_capture_info_v2) \
        SYMBOL(cuStreamGetCaptureInfo, _v3_ptsz, 12030, cu_capture_info_v3) \
    CALL(cuStreamUpdateCaptureDependencies, CLASS_OTHER, STARTED, CUDA_ORDERED, \
         CUDA_ERROR_ILLEGAL_STATE) \
        SYMBOL(cuStreamUpdateCaptureDependencies, , 11030, cu_capture_update) \
        SYMBOL(cuStreamUpdateCaptureDependencies, _v2, 12030, cu_capture_update_v2) \
        SYMBOL(cuStreamUpdateCaptureDependencies, _ptsz, 11030, cu_capture_update) \
        SYMBOL(cuStreamUpdateCaptureDependencies, _v2_ptsz, 12030, cu_capture_update_v2) \
    CALL(cuThreadExchangeStreamCaptureMode, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuThreadExchangeStreamCaptureMode, , 10010, cu_capture_exchange_mode) \
    CALL(cuGraphCreate, CLASS_CREATE, STARTED, CUDA_MAKING) \
        SYMBOL(cuGraphCreate, , 10000, cu_graph_create) \
    CALL(cuGraphClone, CLASS_CREATE, STARTED, CUDA_MAKING) \
        SYMBOL(cuGraphClone, , 10000, cu_graph_clone) \
    CALL(cuGraphNodeFindInClone, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphNodeFindInClone, , 10000, cu_graph_find_in_clone) \
    CALL(cuGraphDestroy, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphDestroy, , 10000, cu_graph_destroy) \
    CALL(cuGraphGetNodes, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphGetNodes, , 10000, cu_graph_nodes) \
    CALL(cuGraphGetRootNodes, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphGetRootNodes, , 10000, cu_graph_roots) \
    CALL(cuGraphGetEdges, CLASS_QUERY, STARTED, CUDA_ANY, CUDA_ERROR_LOSSY_QUERY) \
        SYMBOL(cuGraphGetEdges, , 10000, cu_graph_edges) \
        SYMBOL(cuGraphGetEdges, _v2, 12030, cu_graph_edges_v2) \
    CALL(cuGraphNodeGetDependencies, CLASS_QUERY, STARTED, CUDA_ANY, CUDA_ERROR_LOSSY_QUERY) \
        SYMBOL(cuGraphNodeGetDependencies, , 10000, cu_node_dependencies) \
        SYMBOL(cuGraphNodeGetDependencies, _v2, 12030, cu_node_dependencies_v2) \
    CALL(cuGraphNodeGetDependentNodes, CLASS_QUERY, STARTED, CUDA_ANY, CUDA_ERROR_LOSSY_QUERY) \
        SYMBOL(cuGraphNodeGetDependentNodes, , 10000, cu_node_dependents) \
        SYMBOL(cuGraphNodeGetDependentNodes, _v2, 12030, cu_node_dependents_v2) \
    CALL(cuGraphAddDependencies, CLASS_OTHER, STARTED, CUDA_MAKING) \
        SYMBOL(cuGraphAddDependencies, , 10000, cu_graph_connect) \
        SYMBOL(cuGraphAddDependencies, _v2, 12030, cu_graph_connect_v2) \
    CALL(cuGraphRemoveDependencies, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphRemoveDependencies, , 10000, cu_graph_disconnect) \
        SYMBOL(cuGraphRemoveDependencies, _v2, 12030, cu_graph_disconnect_v2) \
    CALL(cuGraphAddNode, CLASS_OTHER, STARTED, CUDA_MAKING) \
        SYMBOL(cuGraphAddNode, , 12020, cu_node_add_general) \
        SYMBOL(cuGraphAddNode, _v2, 12030, cu_node_add_general_v2) \
    CALL(cuGraphDestroyNode, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphDestroyNode, , 10000, cu_node_destroy) \
    CALL(cuGraphDebugDotPrint, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphDebugDotPrint, , 11030, cu_graph_draw) \
    CALL(cuGraphNodeSetParams, CLASS_OTHER, STARTED, CUDA_MAKING) \
        SYMBOL(cuGraphNodeSetParams, , 12020, cu_node_set_general) \
    CALL(cuGraphExecNodeSetParams, CLASS_OTHER, STARTED, CUDA_MAKING) \
        SYMBOL(cuGraphExecNodeSetParams, , 12020, cu_executable_node_set_general) \
    CALL(cuGraphNodeGetType, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphNodeGetType, , 10000, cu_node_type) \
    CALL(cuGraphNodeSetEnabled, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphNodeSetEnabled, , 11060, cu_node_set_enabled) \
    CALL(cuGraphNodeGetEnabled, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphNodeGetEnabled, , 11060, cu_node_enabled) \
    CALL(cuGraphKernelNodeGetAttribute, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphKernelNodeGetAttribute, , 11000, cu_node_attribute) \
    CALL(cuGraphKernelNodeSetAttribute, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphKernelNodeSetAttribute, , 11000, cu_node_set_attribute) \
    CALL(cuGraphKernelNodeCopyAttributes, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphKernelNodeCopyAttributes, , 11000, cu_node_copy_attributes) \
    CALL(cuGraphInstantiate, CLASS_CREATE, STARTED, CUDA_MAKING) \
        SYMBOL(cuGraphInstantiate, , 10000, cu_graph_instantiate) \
        SYMBOL(cuGraphInstantiate, _v2, 11000, cu_graph_instantiate) \
    CALL(cuGraphInstantiateWithFlags, CLASS_CREATE, STARTED, CUDA_MAKING) \
        SYMBOL(cuGraphInstantiateWithFlags, , 11040, cu_graph_instantiate_with_flags) \
    CALL(cuGraphInstantiateWithParams, CLASS_CREATE, STARTED, CUDA_MAKING) \
        SYMBOL(cuGraphInstantiateWithParams, , 12000, cu_graph_instantiate_with_parameters) \
        SYMBOL(cuGraphInstantiateWithParams, _ptsz, 12000, cu_graph_instantiate_with_parameters) \
    CALL(cuGraphExecGetFlags, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphExecGetFlags, , 12000, cu_executable_flags) \
    CALL(cuGraphExecDestroy, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphExecDestroy, , 10000, cu_executable_destroy) \
    CALL(cuGraphExecUpdate, CLASS_OTHER, STARTED, CUDA_MAKING, \
         CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE) \
        SYMBOL(cuGraphExecUpdate, , 10020, cu_executable_update) \
        SYMBOL(cuGraphExecUpdate, _v2, 12000, cu_executable_update_v2) \
    CALL(cuGraphLaunch, CLASS_LAUNCH | CLASS_ENQUEUE, STARTED, CUDA_LAUNCHING) \
        SYMBOL(cuGraphLaunch, , 10000, cu_executable_launch) \
        SYMBOL(cuGraphLaunch, _ptsz, 10000, cu_executable_launch) \
    CALL(cuGraphUpload, CLASS_ENQUEUE, STARTED, CUDA_MAKING) \
        SYMBOL(cuGraphUpload, , 11010, cu_executable_upload) \
        SYMBOL(cuGraphUpload, _ptsz, 11010, cu_executable_upload) \
    CALL(cuUserObjectCreate, CLASS_CREATE, STARTED, CUDA_MAKING) \
        SYMBOL(cuUserObjectCreate, , 11030, cu_user_object_create) \
    CALL(cuUserObjectRetain, CLASS_RETAIN, STARTED, CUDA_ANY) \
        SYMBOL(cuUserObjectRetain, , 11030, cu_user_object_retain) \
    CALL(cuUserObjectRelease, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuUserObjectRelease, , 11030, cu_user_object_release) \
    CALL(cuGraphRetainUserObject, CLASS_OTHER, STARTED, CUDA_MAKING) \
        SYMBOL(cuGraphRetainUserObject, , 11030, cu_graph_retain_user_object) \
    CALL(cuGraphReleaseUserObject, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuGraphReleaseUserObject, , 11030, cu_graph_release_user_object) \
    CALL(cuModuleLoad, CLASS_CREATE | CLASS_BUILD, IN_CONTEXT, CUDA_LOADING, CUDA_ERROR_NOT_FOUND, \
         CUDA_ERROR_FILE_NOT_FOUND, CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND, \
         CUDA_ERROR_SHARED_OBJECT_INIT_FAILED) SYMBOL(cuModuleLoad, , 2000, cu_module_load_file) \
    CALL(cuModuleLoadData, CLASS_CREATE | CLASS_BUILD, IN_CONTEXT, CUDA_LOADING, \
         CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND, CUDA_ERROR_SHARED_OBJECT_INIT_FAILED) \
        SYMBOL(cuModuleLoadData, , 2000, cu_module_load) \
    CALL(cuModuleLoadFatBinary, CLASS_CREATE | CLASS_BUILD, IN_CONTEXT, CUDA_LOADING, \
         CUDA_ERROR_NOT_FOUND, CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND, \
         CUDA_ERROR_SHARED_OBJECT_INIT_FAILED) \
        SYMBOL(cuModuleLoadFatBinary, , 2000, cu_module_load) \
    CALL(cuModuleLoadDataEx, CLASS_CREATE | CLASS_BUILD, IN_CONTEXT, CUDA_LOADING, \
         CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND, CUDA_ERROR_SHARED_OBJECT_INIT_FAILED) \
        SYMBOL(cuModuleLoadDataEx, , 2010, cu_module_load_with_options) \
    CALL(cuLibraryLoadData, CLASS_CREATE | CLASS_BUILD, STARTED, CUDA_LOADING, \
         CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND, CUDA_ERROR_SHARED_OBJECT_INIT_FAILED) \
        SYMBOL(cuLibraryLoadData, , 12000, cu_library_load) \
    CALL(cuLibraryLoadFromFile, CLASS_CREATE | CLASS_BUILD, STARTED, CUDA_LOADING, \
         CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND, CUDA_ERROR_SHARED_OBJECT_INIT_FAILED) \
        SYMBOL(cuLibraryLoadFromFile, , 12000, cu_library_load_file) \
    CALL(cuModuleUnload, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuModuleUnload, , 2000, cu_module_unload) \
    CALL(cuLibraryUnload, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuLibraryUnload, , 12000, cu_library_unload) \
    CALL(cuModuleGetFunction, CLASS_QUERY, STARTED, CUDA_MAKING, CUDA_ERROR_NOT_FOUND) \
        SYMBOL(cuModuleGetFunction, , 2000, cu_module_function) \
    CALL(cuLibraryGetKernel, CLASS_QUERY, STARTED, CUDA_ANY, CUDA_ERROR_NOT_FOUND) \
        SYMBOL(cuLibraryGetKernel, , 12000, cu_library_kernel) \
    CALL(cuModuleGetFunctionCount, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuModuleGetFunctionCount, , 12040, cu_module_function_count) \
    CALL(cuLibraryGetKernelCount, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuLibraryGetKernelCount, , 12040, cu_library_kernel_count) \
    CALL(cuModuleEnumerateFunctions, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuModuleEnumerateFunctions, , 12040, cu_module_functions) \
    CALL(cuLibraryEnumerateKernels, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuLibraryEnumerateKernels, , 12040, cu_library_kernels) \
    CALL(cuLibraryGetModule, CLASS_QUERY, IN_CONTEXT, CUDA_MAKING, CUDA_ERROR_NOT_FOUND) \
        SYMBOL(cuLibraryGetModule, , 12000, cu_library_module) \
    CALL(cuModuleGetGlobal, CLASS_QUERY, STARTED, CUDA_MAKING, CUDA_ERROR_NOT_FOUND) \
        SYMBOL(cuModuleGetGlobal, , 2000, cu_unsupported) \
        SYMBOL(cuModuleGetGlobal, _v2, 3020, cu_module_variable) \
    CALL(cuLibraryGetGlobal, CLASS_QUERY, IN_CONTEXT, CUDA_MAKING, CUDA_ERROR_NOT_FOUND) \
        SYMBOL(cuLibraryGetGlobal, , 12000, cu_library_variable) \
    CALL(cuLibraryGetManaged, CLASS_QUERY, STARTED, CUDA_MAKING, CUDA_ERROR_NOT_FOUND) \
        SYMBOL(cuLibraryGetManaged, , 12000, cu_library_managed) \
    CALL(cuModuleGetTexRef, CLASS_QUERY, STARTED, CUDA_ANY, CUDA_ERROR_NOT_FOUND) \
        SYMBOL(cuModuleGetTexRef, , 2000, cu_module_reference) \
    CALL(cuModuleGetSurfRef, CLASS_QUERY, STARTED, CUDA_ANY, CUDA_ERROR_NOT_FOUND) \
        SYMBOL(cuModuleGetSurfRef, , 3000, cu_module_reference) \
    CALL(cuModuleGetLoadingMode, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuModuleGetLoadingMode, , 11070, cu_module_loading_mode) \
    CALL(cuLinkCreate, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING, CUDA_ERROR_JIT_COMPILER_NOT_FOUND) \
        SYMBOL(cuLinkCreate, , 5050, cu_link_create) \
        SYMBOL(cuLinkCreate, _v2, 6050, cu_link_create) \
    CALL(cuLinkAddData, CLASS_BUILD, STARTED, CUDA_LOADING) \
        SYMBOL(cuLinkAddData, , 5050, cu_link_add) SYMBOL(cuLinkAddData, _v2, 6050, cu_link_add) \
    CALL(cuLinkAddFile, CLASS_BUILD, STARTED, CUDA_LOADING, CUDA_ERROR_FILE_NOT_FOUND) \
        SYMBOL(cuLinkAddFile, , 5050, cu_link_add_file) \
        SYMBOL(cuLinkAddFile, _v2, 6050, cu_link_add_file) \
    CALL(cuLinkComplete, CLASS_BUILD, STARTED, CUDA_LOADING) \
        SYMBOL(cuLinkComplete, , 5050, cu_link_complete) \
    CALL(cuLinkDestroy, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cuLinkDestroy, , 5050, cu_link_destroy) \
    CALL(cuFuncGetAttribute, CLASS_QUERY, STARTED, CUDA_ANY, CUDA_ERROR_FUNCTION_NOT_LOADED) \
        SYMBOL(cuFuncGetAttribute, , 2020, cu_function_attribute) \
    CALL(cuKernelGetAttribute, CLASS_QUERY, STARTED | ON_DEVICE(3), CUDA_ANY) \
        SYMBOL(cuKernelGetAttribute, , 12000, cu_kernel_attribute) \
    CALL(cuFuncSetAttribute, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuFuncSetAttribute, , 9000, cu_function_set_attribute) \
    CALL(cuKernelSetAttribute, CLASS_OTHER, STARTED | ON_DEVICE(3), CUDA_ANY, \
         CUDA_ERROR_OUT_OF_MEMORY) SYMBOL(cuKernelSetAttribute, , 12000, cu_kernel_set_attribute) \
    CALL(cuFuncSetBlockShape, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuFuncSetBlockShape, , 2000, cu_function_block_shape) \
    CALL(cuFuncSetSharedSize, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuFuncSetSharedSize, , 2000, cu_function_shared_size) \
    CALL(cuFuncSetCacheConfig, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuFuncSetCacheConfig, , 3000, cu_function_configure) \
    CALL(cuFuncSetSharedMemConfig, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cuFuncSetSharedMemConfig, , 4020, cu_function_configure) \
    CALL(cuKernelSetCacheConfig, CLASS_OTHER, STARTED | ON_DEVICE(2), CUDA_ANY, \
         CUDA_ERROR_OUT_OF_MEMORY) SYMBOL(cuKernelSetCacheConfig, , 12000, cu_kernel_configure) \
    CALL(cuFuncGetName, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuFuncGetName, , 12030, cu_function_name) \
    CALL(cuKernelGetName, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuKernelGetName, , 12030, cu_kernel_name) \
    CALL(cuFuncGetParamInfo, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuFuncGetParamInfo, , 12040, cu_function_parameter) \
    CALL(cuKernelGetParamInfo, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuKernelGetParamInfo, , 12040, cu_kernel_parameter) \
    CALL(cuFuncGetModule, CLASS_QUERY, STARTED, CUDA_ANY, CUDA_ERROR_NOT_FOUND) \
        SYMBOL(cuFuncGetModule, , 11000, cu_function_module) \
    CALL(cuKernelGetLibrary, CLASS_QUERY, STARTED, CUDA_ANY, CUDA_ERROR_NOT_FOUND) \
        SYMBOL(cuKernelGetLibrary, , 12050, cu_kernel_library) \
    CALL(cuFuncIsLoaded, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cuFuncIsLoaded, , 12040, cu_function_is_loaded) \
    CALL(cuFuncLoad, CLASS_OTHER, STARTED, CUDA_MAKING) \
        SYMBOL(cuFuncLoad, , 12040, cu_function_load) \
    CALL(cuKernelGetFunction, CLASS_QUERY, STARTED, CUDA_MAKING, CUDA_ERROR_NOT_FOUND) \
        SYMBOL(cuKernelGetFunction, , 12000, cu_kernel_function) \
    CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuOccupancyMaxActiveBlocksPerMultiprocessor, , 6050, cu_occupancy_blocks) \
    CALL(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, , 7000, cu_occupancy_blocks) \
    CALL(cuOccupancyMaxPotentialBlockSize, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuOccupancyMaxPotentialBlockSize, , 6050, cu_occupancy_best_block) \
    CALL(cuOccupancyMaxPotentialBlockSizeWithFlags, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuOccupancyMaxPotentialBlockSizeWithFlags, , 7000, cu_occupancy_best_block) \
    CALL(cuOccupancyAvailableDynamicSMemPerBlock, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuOccupancyAvailableDynamicSMemPerBlock, , 10020, cu_occupancy_shared) \
    CALL(cuOccupancyMaxPotentialClusterSize, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cuOccupancyMaxPotentialClusterSize, , 11070, cu_occupancy_cluster_size) \
    CALL(cuOccupancyMaxActiveClusters, CLASS_QUERY, IN_CONTEXT, CUDA_ANY, \
         CUDA_ERROR_INVALID_CLUSTER_SIZE) \
        SYMBOL(cuOccupancyMaxActiveClusters, , 11070, cu_occupancy_clusters) \
    CALL(cuLaunchKernel, CLASS_LAUNCH | CLASS_ENQUEUE, STARTED, CUDA_LAUNCHING, \
         CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING, CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, \
         CUDA_ERROR_NOT_FOUND) SYMBOL(cuLaunchKernel, , 4000, cu_launch) \
        SYMBOL(cuLaunchKernel, _ptsz, 7000, cu_launch) \
    CALL(cuLaunchCooperativeKernel, CLASS_LAUNCH | CLASS_ENQUEUE, STARTED, CUDA_LAUNCHING, \
         CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING, CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, \
         CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, CUDA_ERROR_NOT_FOUND) \
        SYMBOL(cuLaunchCooperativeKernel, , 9000, cu_launch) \
        SYMBOL(cuLaunchCooperativeKernel, _ptsz, 9000, cu_launch) \
    CALL(cuLaunchKernelEx, CLASS_LAUNCH | CLASS_ENQUEUE, STARTED, CUDA_LAUNCHING, \
         CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING, CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, \
         CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, CUDA_ERROR_NOT_FOUND) \
        SYMBOL(cuLaunchKernelEx, , 11060, cu_launch_configured) \
        SYMBOL(cuLaunchKernelEx, _ptsz, 11060, cu_launch_configured) \
    CALL(cuGraphAddKernelNode, CLASS_OTHER, STARTED | NODE(LAUNCH), CUDA_MAKING) \
        SYMBOL(cuGraphAddKernelNode, , 10000, cu_node_add) \
        SYMBOL(cuGraphAddKernelNode, _v2, 12000, cu_node_add) \
    CALL(cuGraphKernelNodeGetParams, CLASS_QUERY, STARTED | NODE(LAUNCH), CUDA_ANY) \
        SYMBOL(cuGraphKernelNodeGetParams, , 10000, cu_node_get) \
        SYMBOL(cuGraphKernelNodeGetParams, _v2, 12000, cu_node_get) \
    CALL(cuGraphExecKernelNodeSetParams, CLASS_OTHER, STARTED | NODE(LAUNCH), CUDA_MAKING) \
        SYMBOL(cuGraphExecKernelNodeSetParams, , 10010, cu_executable_node_set) \
        SYMBOL(cuGraphExecKernelNodeSetParams, _v2, 12000, cu_executable_node_set) \
    CALL(cuGraphKernelNodeSetParams, CLASS_OTHER, STARTED | NODE(LAUNCH), CUDA_MAKING) \
        SYMBOL(cuGraphKernelNodeSetParams, , 10000, cu_node_set) \
        SYMBOL(cuGraphKernelNodeSetParams, _v2, 12000, cu_node_set) \
    CALL(cuGraphAddMemcpyNode, CLASS_OTHER, STARTED | NODE(COPY), CUDA_MAKING) \
        SYMBOL(cuGraphAddMemcpyNode, , 10000, cu_node_add) \
    CALL(cuGraphMemcpyNodeGetParams, CLASS_QUERY, STARTED | NODE(COPY), CUDA_ANY) \
        SYMBOL(cuGraphMemcpyNodeGetParams, , 10000, cu_node_get) \
    CALL(cuGraphExecMemcpyNodeSetParams, CLASS_OTHER, STARTED | NODE(COPY), CUDA_MAKING) \
        SYMBOL(cuGraphExecMemcpyNodeSetParams, , 10020, cu_executable_node_set) \
    CALL(cuGraphMemcpyNodeSetParams, CLASS_OTHER, STARTED | NODE(COPY), CUDA_MAKING) \
        SYMBOL(cuGraphMemcpyNodeSetParams, , 10000, cu_node_set) \
    CALL(cuGraphAddMemsetNode, CLASS_OTHER, STARTED | NODE(FILL), CUDA_MAKING) \
        SYMBOL(cuGraphAddMemsetNode, , 10000, cu_node_add) \
    CALL(cuGraphMemsetNodeGetParams, CLASS_QUERY, STARTED | NODE(FILL), CUDA_ANY) \
        SYMBOL(cuGraphMemsetNodeGetParams, , 10000, cu_node_get) \
    CALL(cuGraphExecMemsetNodeSetParams, CLASS_OTHER, STARTED | NODE(FILL), CUDA_MAKING) \
        SYMBOL(cuGraphExecMemsetNodeSetParams, , 10020, cu_executable_node_set) \
    CALL(cuGraphMemsetNodeSetParams, CLASS_OTHER, STARTED | NODE(FILL), CUDA_MAKING) \
        SYMBOL(cuGraphMemsetNodeSetParams, , 10000, cu_node_set) \
    CALL(cuGraphAddHostNode, CLASS_OTHER, STARTED | NODE(HOST), CUDA_MAKING) \
        SYMBOL(cuGraphAddHostNode, , 10000, cu_node_add) \
    CALL(cuGraphHostNodeGetParams, CLASS_QUERY, STARTED | NODE(HOST), CUDA_ANY) \
        SYMBOL(cuGraphHostNodeGetParams, , 10000, cu_node_get) \
    CALL(cuGraphExecHostNodeSetParams, CLASS_OTHER, STARTED | NODE(HOST), CUDA_MAKING) \
        SYMBOL(cuGraphExecHostNodeSetParams, , 10020, cu_executable_node_set) \
    CALL(cuGraphHostNodeSetParams, CLASS_OTHER, STARTED | NODE(HOST), CUDA_MAKING) \
        SYMBOL(cuGraphHostNodeSetParams, , 10000, cu_node_set) \
    CALL(cuGraphAddChildGraphNode, CLASS_OTHER, STARTED | NODE(GRAPH), CUDA_MAKING) \
        SYMBOL(cuGraphAddChildGraphNode, , 10000, cu_node_add) \
    CALL(cuGraphChildGraphNodeGetGraph, CLASS_QUERY, STARTED | NODE(GRAPH), CUDA_ANY) \
        SYMBOL(cuGraphChildGraphNodeGetGraph, , 10000, cu_node_get) \
    CALL(cuGraphExecChildGraphNodeSetParams, CLASS_OTHER, STARTED | NODE(GRAPH), CUDA_MAKING) \
        SYMBOL(cuGraphExecChildGraphNodeSetParams, , 11010, cu_executable_node_set) \
    CALL(cuGraphAddEmptyNode, CLASS_OTHER, STARTED | NODE(EMPTY), CUDA_MAKING) \
        SYMBOL(cuGraphAddEmptyNode, , 10000, cu_node_add) \
    CALL(cuGraphAddEventWaitNode, CLASS_OTHER, STARTED | NODE(WAIT), CUDA_MAKING) \
        SYMBOL(cuGraphAddEventWaitNode, , 11010, cu_node_add) \
    CALL(cuGraphEventWaitNodeGetEvent, CLASS_QUERY, STARTED | NODE(WAIT), CUDA_ANY) \
        SYMBOL(cuGraphEventWaitNodeGetEvent, , 11010, cu_node_get) \
    CALL(cuGraphExecEventWaitNodeSetEvent, CLASS_OTHER, STARTED | NODE(WAIT), CUDA_MAKING) \
        SYMBOL(cuGraphExecEventWaitNodeSetEvent, , 11010, cu_executable_node_set) \
    CALL(cuGraphEventWaitNodeSetEvent, CLASS_OTHER, STARTED | NODE(WAIT), CUDA_MAKING) \
        SYMBOL(cuGraphEventWaitNodeSetEvent, , 11010, cu_node_set) \
    CALL(cuGraphAddEventRecordNode, CLASS_OTHER, STARTED | NODE(RECORD), CUDA_MAKING) \
        SYMBOL(cuGraphAddEventRecordNode, , 11010, cu_node_add) \
    CALL(cuGraphEventRecordNodeGetEvent, CLASS_QUERY, STARTED | NODE(RECORD), CUDA_ANY) \
        SYMBOL(cuGraphEventRecordNodeGetEvent, , 11010, cu_node_get) \
    CALL(cuGraphExecEventRecordNodeSetEvent, CLASS_OTHER, STARTED | NODE(RECORD), CUDA_MAKING) \
        SYMBOL(cuGraphExecEventRecordNodeSetEvent, , 11010, cu_executable_node_set) \
    CALL(cuGraphEventRecordNodeSetEvent, CLASS_OTHER, STARTED | NODE(RECORD), CUDA_MAKING) \
        SYMBOL(cuGraphEventRecordNodeSetEvent, , 11010, cu_node_set) \
    CALL(cuGraphAddMemAllocNode, CLASS_OTHER, STARTED | NODE(ALLOCATE), CUDA_MAKING) \
        SYMBOL(cuGraphAddMemAllocNode, , 11040, cu_node_add) \
    CALL(cuGraphMemAllocNodeGetParams, CLASS_QUERY, STARTED | NODE(ALLOCATE), CUDA_ANY) \
        SYMBOL(cuGraphMemAllocNodeGetParams, , 11040, cu_node_get) \
    CALL(cuGraphAddMemFreeNode, CLASS_OTHER, STARTED | NODE(FREE), CUDA_MAKING) \
        SYMBOL(cuGraphAddMemFreeNode, , 11040, cu_node_add) \
    CALL(cuGraphMemFreeNodeGetParams, CLASS_QUERY, STARTED | NODE(FREE), CUDA_ANY) \
        SYMBOL(cuGraphMemFreeNodeGetParams, , 11040, cu_node_get) \
    CALL(cuArrayGetMemoryRequirements, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuArrayGetMemoryRequirements, , 11060, cu_unsupported) \
    CALL(cuArrayGetPlane, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuArrayGetPlane, , 11020, cu_unsupported) \
    CALL(cuArrayGetSparseProperties, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuArrayGetSparseProperties, , 11010, cu_unsupported) \
    CALL(cuCheckpointProcessCheckpoint, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuCheckpointProcessCheckpoint, , 12080, cu_unsupported) \
    CALL(cuCheckpointProcessGetRestoreThreadId, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuCheckpointProcessGetRestoreThreadId, , 12080, cu_unsupported) \
    CALL(cuCheckpointProcessGetState, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuCheckpointProcessGetState, , 12080, cu_unsupported) \
    CALL(cuCheckpointProcessLock, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuCheckpointProcessLock, , 12080, cu_unsupported) \
    CALL(cuCheckpointProcessRestore, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuCheckpointProcessRestore, , 12080, cu_unsupported) \
    CALL(cuCheckpointProcessUnlock, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuCheckpointProcessUnlock, , 12080, cu_unsupported) \
    CALL(cuCoredumpGetAttribute, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuCoredumpGetAttribute, , 12010, cu_unsupported) \
    CALL(cuCoredumpGetAttributeGlobal, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuCoredumpGetAttributeGlobal, , 12010, cu_unsupported) \
    CALL(cuCoredumpSetAttribute, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuCoredumpSetAttribute, , 12010, cu_unsupported) \
    CALL(cuCoredumpSetAttributeGlobal, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuCoredumpSetAttributeGlobal, , 12010, cu_unsupported) \
    CALL(cuCtxFromGreenCtx, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuCtxFromGreenCtx, , 12040, cu_unsupported) \
    CALL(cuCtxGetDevResource, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuCtxGetDevResource, , 12040, cu_unsupported) \
    CALL(cuCtxGetExecAffinity, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuCtxGetExecAffinity, , 11040, cu_unsupported) \
    CALL(cuCtxRecordEvent, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuCtxRecordEvent, , 12050, cu_unsupported) \
    CALL(cuCtxWaitEvent, CLASS_OTHER, ANYTIME, 0) SYMBOL(cuCtxWaitEvent, , 12050, cu_unsupported) \
    CALL(cuDestroyExternalMemory, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuDestroyExternalMemory, , 10000, cu_unsupported) \
    CALL(cuDestroyExternalSemaphore, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuDestroyExternalSemaphore, , 10000, cu_unsupported) \
    CALL(cuDevResourceGenerateDesc, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuDevResourceGenerateDesc, , 12040, cu_unsupported) \
    CALL(cuDevSmResourceSplitByCount, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuDevSmResourceSplitByCount, , 12040, cu_unsupported) \
    CALL(cuDeviceGetDevResource, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuDeviceGetDevResource, , 12040, cu_unsupported) \
    CALL(cuDeviceGetHostAtomicCapabilities, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuDeviceGetHostAtomicCapabilities, , 13000, cu_unsupported) \
    CALL(cuDeviceGetLuid, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuDeviceGetLuid, , 10000, cu_unsupported) \
    CALL(cuDeviceGetNvSciSyncAttributes, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuDeviceGetNvSciSyncAttributes, , 10020, cu_unsupported) \
    CALL(cuDeviceGetP2PAtomicCapabilities, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuDeviceGetP2PAtomicCapabilities, , 13000, cu_unsupported) \
    CALL(cuDeviceRegisterAsyncNotification, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuDeviceRegisterAsyncNotification, , 12040, cu_unsupported) \
    CALL(cuDeviceUnregisterAsyncNotification, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuDeviceUnregisterAsyncNotification, , 12040, cu_unsupported) \
    CALL(cuEGLStreamConsumerAcquireFrame, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuEGLStreamConsumerAcquireFrame, , 7000, cu_unsupported) \
    CALL(cuEGLStreamConsumerConnect, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuEGLStreamConsumerConnect, , 7000, cu_unsupported) \
    CALL(cuEGLStreamConsumerConnectWithFlags, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuEGLStreamConsumerConnectWithFlags, , 8000, cu_unsupported) \
    CALL(cuEGLStreamConsumerDisconnect, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuEGLStreamConsumerDisconnect, , 7000, cu_unsupported) \
    CALL(cuEGLStreamConsumerReleaseFrame, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuEGLStreamConsumerReleaseFrame, , 7000, cu_unsupported) \
    CALL(cuEGLStreamProducerConnect, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuEGLStreamProducerConnect, , 7000, cu_unsupported) \
    CALL(cuEGLStreamProducerDisconnect, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuEGLStreamProducerDisconnect, , 7000, cu_unsupported) \
    CALL(cuEGLStreamProducerPresentFrame, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuEGLStreamProducerPresentFrame, , 7000, cu_unsupported) \
    CALL(cuEGLStreamProducerReturnFrame, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuEGLStreamProducerReturnFrame, , 7000, cu_unsupported) \
    CALL(cuEventCreateFromEGLSync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuEventCreateFromEGLSync, , 9000, cu_unsupported) \
    CALL(cuExternalMemoryGetMappedBuffer, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuExternalMemoryGetMappedBuffer, , 10000, cu_unsupported) \
    CALL(cuExternalMemoryGetMappedMipmappedArray, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuExternalMemoryGetMappedMipmappedArray, , 10000, cu_unsupported) \
    CALL(cuFlushGPUDirectRDMAWrites, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuFlushGPUDirectRDMAWrites, , 11030, cu_unsupported) \
    CALL(cuGLCtxCreate, CLASS_OTHER, ANYTIME, 0) SYMBOL(cuGLCtxCreate, , 2000, cu_unsupported) \
        SYMBOL(cuGLCtxCreate, _v2, 3020, cu_unsupported) \
    CALL(cuGLGetDevices, CLASS_OTHER, ANYTIME, 0) SYMBOL(cuGLGetDevices, , 4010, cu_unsupported) \
        SYMBOL(cuGLGetDevices, _v2, 6050, cu_unsupported) \
    CALL(cuGLInit, CLASS_OTHER, ANYTIME, 0) SYMBOL(cuGLInit, , 2000, cu_unsupported) \
    CALL(cuGLMapBufferObject, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGLMapBufferObject, , 2000, cu_unsupported) \
        SYMBOL(cuGLMapBufferObject, _v2, 3020, cu_unsupported) \
        SYMBOL(cuGLMapBufferObject, _v2_ptds, 7000, cu_unsupported) \
    CALL(cuGLMapBufferObjectAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGLMapBufferObjectAsync, , 2030, cu_unsupported) \
        SYMBOL(cuGLMapBufferObjectAsync, _v2, 3020, cu_unsupported) \
        SYMBOL(cuGLMapBufferObjectAsync, _v2_ptsz, 7000, cu_unsupported) \
    CALL(cuGLRegisterBufferObject, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGLRegisterBufferObject, , 2000, cu_unsupported) \
    CALL(cuGLSetBufferObjectMapFlags, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGLSetBufferObjectMapFlags, , 2030, cu_unsupported) \
    CALL(cuGLUnmapBufferObject, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGLUnmapBufferObject, , 2000, cu_unsupported) \
    CALL(cuGLUnmapBufferObjectAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGLUnmapBufferObjectAsync, , 2030, cu_unsupported) \
    CALL(cuGLUnregisterBufferObject, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGLUnregisterBufferObject, , 2000, cu_unsupported) \
    CALL(cuGraphAddBatchMemOpNode, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphAddBatchMemOpNode, , 11070, cu_unsupported) \
    CALL(cuGraphAddExternalSemaphoresSignalNode, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphAddExternalSemaphoresSignalNode, , 11020, cu_unsupported) \
    CALL(cuGraphAddExternalSemaphoresWaitNode, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphAddExternalSemaphoresWaitNode, , 11020, cu_unsupported) \
    CALL(cuGraphBatchMemOpNodeGetParams, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphBatchMemOpNodeGetParams, , 11070, cu_unsupported) \
    CALL(cuGraphBatchMemOpNodeSetParams, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphBatchMemOpNodeSetParams, , 11070, cu_unsupported) \
    CALL(cuGraphConditionalHandleCreate, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphConditionalHandleCreate, , 12030, cu_unsupported) \
    CALL(cuGraphExecBatchMemOpNodeSetParams, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphExecBatchMemOpNodeSetParams, , 11070, cu_unsupported) \
    CALL(cuGraphExecExternalSemaphoresSignalNodeSetParams, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphExecExternalSemaphoresSignalNodeSetParams, , 11020, cu_unsupported) \
    CALL(cuGraphExecExternalSemaphoresWaitNodeSetParams, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphExecExternalSemaphoresWaitNodeSetParams, , 11020, cu_unsupported) \
    CALL(cuGraphExternalSemaphoresSignalNodeGetParams, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphExternalSemaphoresSignalNodeGetParams, , 11020, cu_unsupported) \
    CALL(cuGraphExternalSemaphoresSignalNodeSetParams, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphExternalSemaphoresSignalNodeSetParams, , 11020, cu_unsupported) \
    CALL(cuGraphExternalSemaphoresWaitNodeGetParams, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphExternalSemaphoresWaitNodeGetParams, , 11020, cu_unsupported) \
    CALL(cuGraphExternalSemaphoresWaitNodeSetParams, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphExternalSemaphoresWaitNodeSetParams, , 11020, cu_unsupported) \
    CALL(cuGraphicsEGLRegisterImage, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphicsEGLRegisterImage, , 7000, cu_unsupported) \
    CALL(cuGraphicsGLRegisterBuffer, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphicsGLRegisterBuffer, , 3000, cu_unsupported) \
    CALL(cuGraphicsGLRegisterImage, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphicsGLRegisterImage, , 3000, cu_unsupported) \
    CALL(cuGraphicsMapResources, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphicsMapResources, , 3000, cu_unsupported) \
        SYMBOL(cuGraphicsMapResources, _ptsz, 7000, cu_unsupported) \
    CALL(cuGraphicsResourceGetMappedEglFrame, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphicsResourceGetMappedEglFrame, , 7000, cu_unsupported) \
    CALL(cuGraphicsResourceGetMappedMipmappedArray, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphicsResourceGetMappedMipmappedArray, , 5000, cu_unsupported) \
    CALL(cuGraphicsResourceGetMappedPointer, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphicsResourceGetMappedPointer, , 3000, cu_unsupported) \
        SYMBOL(cuGraphicsResourceGetMappedPointer, _v2, 3020, cu_unsupported) \
    CALL(cuGraphicsResourceSetMapFlags, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphicsResourceSetMapFlags, , 3000, cu_unsupported) \
        SYMBOL(cuGraphicsResourceSetMapFlags, _v2, 6050, cu_unsupported) \
    CALL(cuGraphicsSubResourceGetMappedArray, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphicsSubResourceGetMappedArray, , 3000, cu_unsupported) \
    CALL(cuGraphicsUnmapResources, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphicsUnmapResources, , 3000, cu_unsupported) \
        SYMBOL(cuGraphicsUnmapResources, _ptsz, 7000, cu_unsupported) \
    CALL(cuGraphicsUnregisterResource, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphicsUnregisterResource, , 3000, cu_unsupported) \
    CALL(cuGraphicsVDPAURegisterOutputSurface, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphicsVDPAURegisterOutputSurface, , 3010, cu_unsupported) \
    CALL(cuGraphicsVDPAURegisterVideoSurface, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGraphicsVDPAURegisterVideoSurface, , 3010, cu_unsupported) \
    CALL(cuGreenCtxCreate, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGreenCtxCreate, , 12040, cu_unsupported) \
    CALL(cuGreenCtxDestroy, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGreenCtxDestroy, , 12040, cu_unsupported) \
    CALL(cuGreenCtxGetDevResource, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGreenCtxGetDevResource, , 12040, cu_unsupported) \
    CALL(cuGreenCtxGetId, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGreenCtxGetId, , 12090, cu_unsupported) \
    CALL(cuGreenCtxRecordEvent, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGreenCtxRecordEvent, , 12040, cu_unsupported) \
    CALL(cuGreenCtxStreamCreate, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGreenCtxStreamCreate, , 12050, cu_unsupported) \
    CALL(cuGreenCtxWaitEvent, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuGreenCtxWaitEvent, , 12040, cu_unsupported) \
    CALL(cuImportExternalMemory, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuImportExternalMemory, , 10000, cu_unsupported) \
    CALL(cuImportExternalSemaphore, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuImportExternalSemaphore, , 10000, cu_unsupported) \
    CALL(cuIpcCloseMemHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuIpcCloseMemHandle, , 4010, cu_unsupported) \
    CALL(cuIpcGetEventHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuIpcGetEventHandle, , 4010, cu_unsupported) \
    CALL(cuIpcGetMemHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuIpcGetMemHandle, , 4010, cu_unsupported) \
    CALL(cuIpcOpenEventHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuIpcOpenEventHandle, , 4010, cu_unsupported) \
    CALL(cuIpcOpenMemHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuIpcOpenMemHandle, , 4010, cu_unsupported) \
        SYMBOL(cuIpcOpenMemHandle, _v2, 11000, cu_unsupported) \
    CALL(cuLaunch, CLASS_OTHER, ANYTIME, 0) SYMBOL(cuLaunch, , 2000, cu_unsupported) \
    CALL(cuLaunchCooperativeKernelMultiDevice, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuLaunchCooperativeKernelMultiDevice, , 9000, cu_unsupported) \
    CALL(cuLaunchGrid, CLASS_OTHER, ANYTIME, 0) SYMBOL(cuLaunchGrid, , 2000, cu_unsupported) \
    CALL(cuLaunchGridAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuLaunchGridAsync, , 2000, cu_unsupported) \
    CALL(cuLibraryGetUnifiedFunction, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuLibraryGetUnifiedFunction, , 12000, cu_unsupported) \
    CALL(cuLogsCurrent, CLASS_OTHER, ANYTIME, 0) SYMBOL(cuLogsCurrent, , 12090, cu_unsupported) \
    CALL(cuLogsDumpToFile, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuLogsDumpToFile, , 12090, cu_unsupported) \
    CALL(cuLogsDumpToMemory, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuLogsDumpToMemory, , 12090, cu_unsupported) \
    CALL(cuLogsRegisterCallback, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuLogsRegisterCallback, , 12090, cu_unsupported) \
    CALL(cuLogsUnregisterCallback, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuLogsUnregisterCallback, , 12090, cu_unsupported) \
    CALL(cuMemBatchDecompressAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMemBatchDecompressAsync, , 12060, cu_unsupported) \
        SYMBOL(cuMemBatchDecompressAsync, _ptsz, 12060, cu_unsupported) \
    CALL(cuMemDiscardAndPrefetchBatchAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMemDiscardAndPrefetchBatchAsync, , 13000, cu_unsupported) \
        SYMBOL(cuMemDiscardAndPrefetchBatchAsync, _ptsz, 13000, cu_unsupported) \
    CALL(cuMemDiscardBatchAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMemDiscardBatchAsync, , 13000, cu_unsupported) \
        SYMBOL(cuMemDiscardBatchAsync, _ptsz, 13000, cu_unsupported) \
    CALL(cuMemExportToShareableHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMemExportToShareableHandle, , 10020, cu_unsupported) \
    CALL(cuMemGetHandleForAddressRange, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMemGetHandleForAddressRange, , 11070, cu_unsupported) \
    CALL(cuMemImportFromShareableHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMemImportFromShareableHandle, , 10020, cu_unsupported) \
    CALL(cuMemMapArrayAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMemMapArrayAsync, , 11010, cu_unsupported) \
        SYMBOL(cuMemMapArrayAsync, _ptsz, 11010, cu_unsupported) \
    CALL(cuMemPoolExportPointer, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMemPoolExportPointer, , 11020, cu_unsupported) \
    CALL(cuMemPoolExportToShareableHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMemPoolExportToShareableHandle, , 11020, cu_unsupported) \
    CALL(cuMemPoolImportFromShareableHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMemPoolImportFromShareableHandle, , 11020, cu_unsupported) \
    CALL(cuMemPoolImportPointer, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMemPoolImportPointer, , 11020, cu_unsupported) \
    CALL(cuMemPrefetchBatchAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMemPrefetchBatchAsync, , 13000, cu_unsupported) \
        SYMBOL(cuMemPrefetchBatchAsync, _ptsz, 13000, cu_unsupported) \
    CALL(cuMemcpy3DBatchAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMemcpy3DBatchAsync, , 12080, cu_unsupported) \
        SYMBOL(cuMemcpy3DBatchAsync, _v2, 13000, cu_unsupported) \
        SYMBOL(cuMemcpy3DBatchAsync, _ptsz, 12080, cu_unsupported) \
        SYMBOL(cuMemcpy3DBatchAsync, _v2_ptsz, 13000, cu_unsupported) \
    CALL(cuMipmappedArrayGetMemoryRequirements, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMipmappedArrayGetMemoryRequirements, , 11060, cu_unsupported) \
    CALL(cuMipmappedArrayGetSparseProperties, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMipmappedArrayGetSparseProperties, , 11010, cu_unsupported) \
    CALL(cuMulticastAddDevice, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMulticastAddDevice, , 12010, cu_unsupported) \
    CALL(cuMulticastBindAddr, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMulticastBindAddr, , 12010, cu_unsupported) \
    CALL(cuMulticastBindMem, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMulticastBindMem, , 12010, cu_unsupported) \
    CALL(cuMulticastCreate, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMulticastCreate, , 12010, cu_unsupported) \
    CALL(cuMulticastGetGranularity, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMulticastGetGranularity, , 12010, cu_unsupported) \
    CALL(cuMulticastUnbind, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuMulticastUnbind, , 12010, cu_unsupported) \
    CALL(cuParamSetSize, CLASS_OTHER, ANYTIME, 0) SYMBOL(cuParamSetSize, , 2000, cu_unsupported) \
    CALL(cuParamSetTexRef, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuParamSetTexRef, , 2000, cu_unsupported) \
    CALL(cuParamSetf, CLASS_OTHER, ANYTIME, 0) SYMBOL(cuParamSetf, , 2000, cu_unsupported) \
    CALL(cuParamSeti, CLASS_OTHER, ANYTIME, 0) SYMBOL(cuParamSeti, , 2000, cu_unsupported) \
    CALL(cuParamSetv, CLASS_OTHER, ANYTIME, 0) SYMBOL(cuParamSetv, , 2000, cu_unsupported) \
    CALL(cuProfilerInitialize, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuProfilerInitialize, , 4000, cu_unsupported) \
    CALL(cuSignalExternalSemaphoresAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuSignalExternalSemaphoresAsync, , 10000, cu_unsupported) \
        SYMBOL(cuSignalExternalSemaphoresAsync, _ptsz, 10000, cu_unsupported) \
    CALL(cuStreamGetGreenCtx, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuStreamGetGreenCtx, , 12040, cu_unsupported) \
    CALL(cuSurfRefGetArray, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuSurfRefGetArray, , 3000, cu_unsupported) \
    CALL(cuSurfRefSetArray, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuSurfRefSetArray, , 3000, cu_unsupported) \
    CALL(cuTensorMapEncodeIm2col, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTensorMapEncodeIm2col, , 12000, cu_unsupported) \
    CALL(cuTensorMapEncodeIm2colWide, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTensorMapEncodeIm2colWide, , 12080, cu_unsupported) \
    CALL(cuTensorMapEncodeTiled, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTensorMapEncodeTiled, , 12000, cu_unsupported) \
    CALL(cuTensorMapReplaceAddress, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTensorMapReplaceAddress, , 12000, cu_unsupported) \
    CALL(cuTexRefCreate, CLASS_OTHER, ANYTIME, 0) SYMBOL(cuTexRefCreate, , 2000, cu_unsupported) \
    CALL(cuTexRefDestroy, CLASS_OTHER, ANYTIME, 0) SYMBOL(cuTexRefDestroy, , 2000, cu_unsupported) \
    CALL(cuTexRefGetAddress, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefGetAddress, , 2000, cu_unsupported) \
        SYMBOL(cuTexRefGetAddress, _v2, 3020, cu_unsupported) \
    CALL(cuTexRefGetAddressMode, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefGetAddressMode, , 2000, cu_unsupported) \
    CALL(cuTexRefGetArray, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefGetArray, , 2000, cu_unsupported) \
    CALL(cuTexRefGetBorderColor, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefGetBorderColor, , 8000, cu_unsupported) \
    CALL(cuTexRefGetFilterMode, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefGetFilterMode, , 2000, cu_unsupported) \
    CALL(cuTexRefGetFlags, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefGetFlags, , 2000, cu_unsupported) \
    CALL(cuTexRefGetFormat, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefGetFormat, , 2000, cu_unsupported) \
    CALL(cuTexRefGetMaxAnisotropy, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefGetMaxAnisotropy, , 5000, cu_unsupported) \
    CALL(cuTexRefGetMipmapFilterMode, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefGetMipmapFilterMode, , 5000, cu_unsupported) \
    CALL(cuTexRefGetMipmapLevelBias, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefGetMipmapLevelBias, , 5000, cu_unsupported) \
    CALL(cuTexRefGetMipmapLevelClamp, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefGetMipmapLevelClamp, , 5000, cu_unsupported) \
    CALL(cuTexRefGetMipmappedArray, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefGetMipmappedArray, , 5000, cu_unsupported) \
    CALL(cuTexRefSetAddress, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefSetAddress, , 2000, cu_unsupported) \
        SYMBOL(cuTexRefSetAddress, _v2, 3020, cu_unsupported) \
    CALL(cuTexRefSetAddress2D, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefSetAddress2D, , 2020, cu_unsupported) \
        SYMBOL(cuTexRefSetAddress2D, _v2, 3020, cu_unsupported) \
        SYMBOL(cuTexRefSetAddress2D, _v3, 4010, cu_unsupported) \
    CALL(cuTexRefSetAddressMode, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefSetAddressMode, , 2000, cu_unsupported) \
    CALL(cuTexRefSetArray, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefSetArray, , 2000, cu_unsupported) \
    CALL(cuTexRefSetBorderColor, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefSetBorderColor, , 8000, cu_unsupported) \
    CALL(cuTexRefSetFilterMode, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefSetFilterMode, , 2000, cu_unsupported) \
    CALL(cuTexRefSetFlags, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefSetFlags, , 2000, cu_unsupported) \
    CALL(cuTexRefSetFormat, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefSetFormat, , 2000, cu_unsupported) \
    CALL(cuTexRefSetMaxAnisotropy, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefSetMaxAnisotropy, , 5000, cu_unsupported) \
    CALL(cuTexRefSetMipmapFilterMode, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefSetMipmapFilterMode, , 5000, cu_unsupported) \
    CALL(cuTexRefSetMipmapLevelBias, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefSetMipmapLevelBias, , 5000, cu_unsupported) \
    CALL(cuTexRefSetMipmapLevelClamp, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefSetMipmapLevelClamp, , 5000, cu_unsupported) \
    CALL(cuTexRefSetMipmappedArray, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuTexRefSetMipmappedArray, , 5000, cu_unsupported) \
    CALL(cuVDPAUCtxCreate, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuVDPAUCtxCreate, , 3010, cu_unsupported) \
        SYMBOL(cuVDPAUCtxCreate, _v2, 3020, cu_unsupported) \
    CALL(cuVDPAUGetDevice, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuVDPAUGetDevice, , 3010, cu_unsupported) \
    CALL(cuWGLGetDevice, CLASS_OTHER, ANYTIME, 0) SYMBOL(cuWGLGetDevice, , 2020, cu_unsupported) \
    CALL(cuWaitExternalSemaphoresAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cuWaitExternalSemaphoresAsync, , 10000, cu_unsupported) \
        SYMBOL(cuWaitExternalSemaphoresAsync, _ptsz, 10000, cu_unsupported)

/* clang-format on */
