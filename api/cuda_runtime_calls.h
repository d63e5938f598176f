/* The CUDA runtime API, in the form of api/cuda_driver_calls.h. Here a symbol's version is the only
 * runtime that has it with this function, 12 or 13; or 0 for both. */
#pragma once

/* clang-format off */

#define CUDA_RUNTIME_API(CALL, SYMBOL) \
    CALL(cudaDriverGetVersion, CLASS_QUERY, ANYTIME, CUDA_ANY) \
        SYMBOL(cudaDriverGetVersion, , 0, cu_driver_version) \
    CALL(cudaRuntimeGetVersion, CLASS_QUERY, ANYTIME, CUDA_ANY) \
        SYMBOL(cudaRuntimeGetVersion, , 0, rt_version) \
    CALL(cudaGetErrorName, CLASS_QUERY, RAW, 0) SYMBOL(cudaGetErrorName, , 0, rt_error_name) \
    CALL(cudaGetErrorString, CLASS_QUERY, RAW, 0) SYMBOL(cudaGetErrorString, , 0, rt_error_text) \
    CALL(cudaGetLastError, CLASS_QUERY, RAW, 0) SYMBOL(cudaGetLastError, , 0, rt_take_error) \
    CALL(cudaPeekAtLastError, CLASS_QUERY, RAW, 0) SYMBOL(cudaPeekAtLastError, , 0, rt_peek_error) \
    CALL(cudaCreateChannelDesc, CLASS_QUERY, RAW, 0) \
        SYMBOL(cudaCreateChannelDesc, , 0, rt_channels) \
    CALL(cudaGetDriverEntryPoint, CLASS_QUERY, ANYTIME, 0) \
        SYMBOL(cudaGetDriverEntryPoint, , 0, rt_entry_point) \
        SYMBOL(cudaGetDriverEntryPoint, _ptsz, 0, rt_entry_point) \
    CALL(cudaGetDriverEntryPointByVersion, CLASS_QUERY, ANYTIME, 0) \
        SYMBOL(cudaGetDriverEntryPointByVersion, , 0, rt_entry_point_by_version) \
        SYMBOL(cudaGetDriverEntryPointByVersion, _ptsz, 0, rt_entry_point_by_version) \
    CALL(cudaGetExportTable, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGetExportTable, , 0, cu_export_table) \
    CALL(cudaGetDeviceCount, CLASS_QUERY, ANYTIME, CUDA_ANY, cudaErrorInsufficientDriver) \
        SYMBOL(cudaGetDeviceCount, , 0, rt_device_count) \
    CALL(cudaDeviceGetAttribute, CLASS_QUERY, STARTED | ON_DEVICE(2), CUDA_ANY) \
        SYMBOL(cudaDeviceGetAttribute, , 0, cu_device_attribute) \
    CALL(cudaGetDeviceProperties, CLASS_QUERY, STARTED | ON_DEVICE(1), CUDA_ANY) \
        SYMBOL(cudaGetDeviceProperties, , 0, rt_properties) \
        SYMBOL(cudaGetDeviceProperties, _v2, 12, rt_properties) \
    CALL(cudaChooseDevice, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cudaChooseDevice, , 0, rt_choose_device) \
    CALL(cudaDeviceGetTexture1DLinearMaxWidth, CLASS_QUERY, STARTED | ON_DEVICE(2), CUDA_ANY, \
         cudaErrorUnsupportedLimit) \
        SYMBOL(cudaDeviceGetTexture1DLinearMaxWidth, , 0, rt_device_linear_texture_width) \
    CALL(cudaDeviceGetPCIBusId, CLASS_QUERY, STARTED | ON_DEVICE(2), CUDA_ANY) \
        SYMBOL(cudaDeviceGetPCIBusId, , 0, cu_device_bus_id) \
    CALL(cudaDeviceGetByPCIBusId, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cudaDeviceGetByPCIBusId, , 0, cu_device_by_bus_id) \
    CALL(cudaDeviceCanAccessPeer, CLASS_QUERY, STARTED | ON_DEVICE(1), CUDA_ANY) \
        SYMBOL(cudaDeviceCanAccessPeer, , 0, cu_device_can_access_peer) \
    CALL(cudaDeviceGetP2PAttribute, CLASS_QUERY, STARTED | ON_DEVICE(2), CUDA_ANY) \
        SYMBOL(cudaDeviceGetP2PAttribute, , 0, cu_device_peer_attribute) \
    CALL(cudaGetDevice, CLASS_QUERY, STARTED, CUDA_ANY, cudaErrorInsufficientDriver) \
        SYMBOL(cudaGetDevice, , 0, rt_device) \
    CALL(cudaSetDevice, CLASS_OTHER, STARTED | ON_DEVICE(0), CUDA_MAKING, \
         cudaErrorInsufficientDriver) SYMBOL(cudaSetDevice, , 0, rt_set_device) \
    CALL(cudaInitDevice, CLASS_OTHER, STARTED | ON_DEVICE(0), CUDA_MAKING) \
        SYMBOL(cudaInitDevice, , 0, rt_init_device) \
    CALL(cudaSetValidDevices, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cudaSetValidDevices, , 0, rt_set_valid_devices) \
    CALL(cudaSetDeviceFlags, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cudaSetDeviceFlags, , 0, rt_set_device_flags) \
    CALL(cudaGetDeviceFlags, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cudaGetDeviceFlags, , 0, rt_device_flags) \
    CALL(cudaDeviceReset, CLASS_OTHER, STARTED, CUDA_ANY) SYMBOL(cudaDeviceReset, , 0, rt_reset) \
    CALL(cudaThreadExit, CLASS_OTHER, STARTED, CUDA_ANY) SYMBOL(cudaThreadExit, , 12, rt_reset) \
    CALL(cudaDeviceSynchronize, CLASS_SYNC, IN_CONTEXT, CUDA_ORDERED) \
        SYMBOL(cudaDeviceSynchronize, , 0, cu_context_synchronise) \
    CALL(cudaThreadSynchronize, CLASS_SYNC, IN_CONTEXT, CUDA_ORDERED) \
        SYMBOL(cudaThreadSynchronize, , 12, cu_context_synchronise) \
    CALL(cudaDeviceGetLimit, CLASS_QUERY, IN_CONTEXT, CUDA_ANY, cudaErrorUnsupportedLimit) \
        SYMBOL(cudaDeviceGetLimit, , 0, cu_context_limit) \
    CALL(cudaThreadGetLimit, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaThreadGetLimit, , 12, cu_context_limit) \
    CALL(cudaDeviceSetLimit, CLASS_OTHER, IN_CONTEXT, CUDA_MAKING, cudaErrorUnsupportedLimit) \
        SYMBOL(cudaDeviceSetLimit, , 0, cu_context_set_limit) \
    CALL(cudaThreadSetLimit, CLASS_OTHER, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaThreadSetLimit, , 12, cu_context_set_limit) \
    CALL(cudaDeviceGetCacheConfig, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaDeviceGetCacheConfig, , 0, cu_context_cache_config) \
    CALL(cudaThreadGetCacheConfig, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaThreadGetCacheConfig, , 12, cu_context_cache_config) \
    CALL(cudaDeviceSetCacheConfig, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaDeviceSetCacheConfig, , 0, cu_context_set_cache_config) \
    CALL(cudaThreadSetCacheConfig, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaThreadSetCacheConfig, , 12, cu_context_set_cache_config) \
    CALL(cudaDeviceGetSharedMemConfig, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaDeviceGetSharedMemConfig, , 0, cu_context_bank_config) \
    CALL(cudaDeviceSetSharedMemConfig, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaDeviceSetSharedMemConfig, , 0, cu_context_set_bank_config) \
    CALL(cudaDeviceGetStreamPriorityRange, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaDeviceGetStreamPriorityRange, , 0, cu_context_priority_range) \
    CALL(cudaDeviceEnablePeerAccess, CLASS_OTHER, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorPeerAccessAlreadyEnabled) \
        SYMBOL(cudaDeviceEnablePeerAccess, , 0, rt_enable_peer) \
    CALL(cudaDeviceDisablePeerAccess, CLASS_OTHER, IN_CONTEXT, CUDA_ANY, \
         cudaErrorPeerAccessNotEnabled) SYMBOL(cudaDeviceDisablePeerAccess, , 0, rt_disable_peer) \
    CALL(cudaCtxResetPersistingL2Cache, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaCtxResetPersistingL2Cache, , 0, cu_no_effect) \
    CALL(cudaProfilerStart, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaProfilerStart, , 0, cu_no_effect) \
    CALL(cudaProfilerStop, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaProfilerStop, , 0, cu_no_effect) \
    CALL(cudaMalloc, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING, \
         cudaErrorInsufficientDriver) SYMBOL(cudaMalloc, , 0, rt_allocate) \
    CALL(cudaMallocPitch, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cudaMallocPitch, , 0, rt_allocate_pitched) \
    CALL(cudaMalloc3D, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cudaMalloc3D, , 0, rt_allocate_3d) \
    CALL(cudaMallocManaged, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cudaMallocManaged, , 0, rt_allocate_managed) \
    CALL(cudaFree, CLASS_RELEASE, IN_CONTEXT | UNSAFE, CUDA_ORDERED) \
        SYMBOL(cudaFree, , 0, cu_memory_free) \
    CALL(cudaMemGetInfo, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaMemGetInfo, , 0, cu_memory_info) \
    CALL(cudaMallocHost, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cudaMallocHost, , 0, cu_host_allocate) \
    CALL(cudaHostAlloc, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cudaHostAlloc, , 0, cu_host_allocate_with_flags) \
    CALL(cudaFreeHost, CLASS_RELEASE, IN_CONTEXT | UNSAFE, CUDA_ORDERED) \
        SYMBOL(cudaFreeHost, , 0, cu_host_free) \
    CALL(cudaHostRegister, CLASS_CREATE, IN_CONTEXT | UNSAFE | OWN_GATE, CUDA_MAKING, \
         cudaErrorHostMemoryAlreadyRegistered) SYMBOL(cudaHostRegister, , 0, cu_host_register) \
    CALL(cudaHostUnregister, CLASS_RELEASE, IN_CONTEXT | UNSAFE, CUDA_ORDERED, \
         cudaErrorHostMemoryNotRegistered) SYMBOL(cudaHostUnregister, , 0, cu_host_unregister) \
    CALL(cudaHostGetDevicePointer, CLASS_QUERY, IN_CONTEXT, CUDA_ANY, cudaErrorMemoryAllocation) \
        SYMBOL(cudaHostGetDevicePointer, , 0, cu_host_device_pointer) \
    CALL(cudaHostGetFlags, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaHostGetFlags, , 0, cu_host_flags) \
    CALL(cudaMemAdvise, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaMemAdvise, , 13, cu_managed_advise_v2) \
        SYMBOL(cudaMemAdvise, , 12, cu_managed_advise) \
        SYMBOL(cudaMemAdvise, _v2, 12, cu_managed_advise_v2) \
    CALL(cudaMemPrefetchAsync, CLASS_ENQUEUE, IN_CONTEXT, CUDA_ORDERED) \
        SYMBOL(cudaMemPrefetchAsync, , 13, cu_managed_prefetch_v2) \
        SYMBOL(cudaMemPrefetchAsync, , 12, cu_managed_prefetch) \
        SYMBOL(cudaMemPrefetchAsync, _ptsz, 13, cu_managed_prefetch_v2) \
        SYMBOL(cudaMemPrefetchAsync, _ptsz, 12, cu_managed_prefetch) \
        SYMBOL(cudaMemPrefetchAsync, _v2, 12, cu_managed_prefetch_v2) \
        SYMBOL(cudaMemPrefetchAsync, _v2_ptsz, 12, cu_managed_prefetch_v2) \
    CALL(cudaStreamAttachMemAsync, CLASS_ENQUEUE, IN_CONTEXT, CUDA_ORDERED, cudaErrorNotReady) \
        SYMBOL(cudaStreamAttachMemAsync, , 0, cu_managed_attach) \
        SYMBOL(cudaStreamAttachMemAsync, _ptsz, 0, cu_managed_attach) \
    CALL(cudaMemRangeGetAttribute, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cudaMemRangeGetAttribute, , 0, cu_managed_attribute) \
    CALL(cudaMemRangeGetAttributes, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cudaMemRangeGetAttributes, , 0, cu_managed_attributes) \
    CALL(cudaPointerGetAttributes, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cudaPointerGetAttributes, , 0, rt_pointer_attributes) \
    CALL(cudaMallocAsync, CLASS_ALLOC | CLASS_CREATE | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaMallocAsync, , 0, cu_pool_allocate) \
        SYMBOL(cudaMallocAsync, _ptsz, 0, cu_pool_allocate) \
    CALL(cudaMallocFromPoolAsync, CLASS_ALLOC | CLASS_CREATE | CLASS_ENQUEUE, IN_CONTEXT, \
         CUDA_MAKING) SYMBOL(cudaMallocFromPoolAsync, , 0, cu_pool_allocate_from) \
        SYMBOL(cudaMallocFromPoolAsync, _ptsz, 0, cu_pool_allocate_from) \
    CALL(cudaFreeAsync, CLASS_RELEASE, IN_CONTEXT, CUDA_ORDERED) \
        SYMBOL(cudaFreeAsync, , 0, cu_pool_free) SYMBOL(cudaFreeAsync, _ptsz, 0, cu_pool_free) \
    CALL(cudaMemPoolCreate, CLASS_CREATE, STARTED, CUDA_MAKING) \
        SYMBOL(cudaMemPoolCreate, , 0, cu_pool_create) \
    CALL(cudaMemPoolDestroy, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cudaMemPoolDestroy, , 0, cu_pool_destroy) \
    CALL(cudaDeviceGetDefaultMemPool, CLASS_QUERY, STARTED | ON_DEVICE(1), CUDA_ANY) \
        SYMBOL(cudaDeviceGetDefaultMemPool, , 0, cu_pool_default) \
    CALL(cudaDeviceGetMemPool, CLASS_QUERY, STARTED | ON_DEVICE(1), CUDA_ANY) \
        SYMBOL(cudaDeviceGetMemPool, , 0, cu_pool_current) \
    CALL(cudaDeviceSetMemPool, CLASS_OTHER, STARTED | ON_DEVICE(0), CUDA_ANY) \
        SYMBOL(cudaDeviceSetMemPool, , 0, cu_pool_make_current) \
    CALL(cudaMemGetDefaultMemPool, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cudaMemGetDefaultMemPool, , 13, cu_pool_default_at) \
    CALL(cudaMemGetMemPool, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cudaMemGetMemPool, , 13, cu_pool_current_at) \
    CALL(cudaMemSetMemPool, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cudaMemSetMemPool, , 13, cu_pool_make_current_at) \
    CALL(cudaMemPoolTrimTo, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cudaMemPoolTrimTo, , 0, cu_pool_trim) \
    CALL(cudaMemPoolGetAttribute, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cudaMemPoolGetAttribute, , 0, cu_pool_attribute) \
    CALL(cudaMemPoolSetAttribute, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cudaMemPoolSetAttribute, , 0, cu_pool_set_attribute) \
    CALL(cudaMemPoolGetAccess, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cudaMemPoolGetAccess, , 0, cu_pool_access) \
    CALL(cudaMemPoolSetAccess, CLASS_OTHER, STARTED, CUDA_MAKING) \
        SYMBOL(cudaMemPoolSetAccess, , 0, cu_pool_set_access) \
    CALL(cudaDeviceGetGraphMemAttribute, CLASS_QUERY, STARTED | ON_DEVICE(0), CUDA_ANY) \
        SYMBOL(cudaDeviceGetGraphMemAttribute, , 0, cu_graph_memory_attribute) \
    CALL(cudaDeviceSetGraphMemAttribute, CLASS_OTHER, STARTED | ON_DEVICE(0), CUDA_ANY) \
        SYMBOL(cudaDeviceSetGraphMemAttribute, , 0, cu_graph_memory_set_attribute) \
    CALL(cudaDeviceGraphMemTrim, CLASS_OTHER, STARTED | ON_DEVICE(0), CUDA_ANY) \
        SYMBOL(cudaDeviceGraphMemTrim, , 0, cu_graph_memory_trim) \
    CALL(cudaMallocArray, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cudaMallocArray, , 0, rt_array_create) \
    CALL(cudaMalloc3DArray, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cudaMalloc3DArray, , 0, rt_array_create_3d) \
    CALL(cudaMallocMipmappedArray, CLASS_ALLOC | CLASS_CREATE, IN_CONTEXT | UNSAFE, CUDA_MAKING) \
        SYMBOL(cudaMallocMipmappedArray, , 0, rt_mipmap_create) \
    CALL(cudaGetMipmappedArrayLevel, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGetMipmappedArrayLevel, , 0, cu_mipmap_level) \
    CALL(cudaFreeArray, CLASS_RELEASE, IN_CONTEXT | UNSAFE, CUDA_ORDERED) \
        SYMBOL(cudaFreeArray, , 0, rt_array_destroy) \
    CALL(cudaFreeMipmappedArray, CLASS_RELEASE, IN_CONTEXT | UNSAFE, CUDA_ORDERED) \
        SYMBOL(cudaFreeMipmappedArray, , 0, rt_mipmap_destroy) \
    CALL(cudaArrayGetInfo, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaArrayGetInfo, , 0, rt_array_info) \
    CALL(cudaGetChannelDesc, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGetChannelDesc, , 0, rt_array_channels) \
    CALL(cudaCreateTextureObject, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaCreateTextureObject, , 0, rt_texture_create) \
    CALL(cudaCreateSurfaceObject, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorInvalidChannelDescriptor) \
        SYMBOL(cudaCreateSurfaceObject, , 0, rt_surface_create) \
    CALL(cudaDestroyTextureObject, CLASS_RELEASE, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaDestroyTextureObject, , 0, cu_texture_destroy) \
    CALL(cudaDestroySurfaceObject, CLASS_RELEASE, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaDestroySurfaceObject, , 0, cu_surface_destroy) \
    CALL(cudaGetTextureObjectResourceDesc, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGetTextureObjectResourceDesc, , 0, rt_resource) \
    CALL(cudaGetSurfaceObjectResourceDesc, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGetSurfaceObjectResourceDesc, , 0, rt_resource) \
    CALL(cudaGetTextureObjectTextureDesc, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGetTextureObjectTextureDesc, , 0, rt_texture_sampling) \
    CALL(cudaGetTextureObjectResourceViewDesc, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGetTextureObjectResourceViewDesc, , 0, cu_texture_view) \
    CALL(cudaMemcpyBatchAsync, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT | ASYNC, CUDA_MAKING) \
        SYMBOL(cudaMemcpyBatchAsync, , 13, cu_copy_batch_v2) \
        SYMBOL(cudaMemcpyBatchAsync, , 12, cu_copy_batch) \
        SYMBOL(cudaMemcpyBatchAsync, _ptsz, 13, cu_copy_batch_v2) \
        SYMBOL(cudaMemcpyBatchAsync, _ptsz, 12, cu_copy_batch) \
    CALL(cudaMemcpy, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorInvalidMemcpyDirection) SYMBOL(cudaMemcpy, , 0, rt_copy) \
        SYMBOL(cudaMemcpy, _ptds, 0, rt_copy) \
    CALL(cudaMemcpyAsync, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT | ASYNC, CUDA_MAKING, \
         cudaErrorInvalidMemcpyDirection) SYMBOL(cudaMemcpyAsync, , 0, rt_copy) \
        SYMBOL(cudaMemcpyAsync, _ptsz, 0, rt_copy) \
    CALL(cudaMemcpyPeer, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaMemcpyPeer, , 0, rt_copy_peer) \
    CALL(cudaMemcpyPeerAsync, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT | ASYNC, CUDA_MAKING) \
        SYMBOL(cudaMemcpyPeerAsync, , 0, rt_copy_peer) \
    CALL(cudaMemcpy2D, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorInvalidPitchValue, cudaErrorInvalidMemcpyDirection) \
        SYMBOL(cudaMemcpy2D, , 0, rt_copy_2d) SYMBOL(cudaMemcpy2D, _ptds, 0, rt_copy_2d) \
    CALL(cudaMemcpy2DAsync, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT | ASYNC, CUDA_MAKING, \
         cudaErrorInvalidPitchValue, cudaErrorInvalidMemcpyDirection) \
        SYMBOL(cudaMemcpy2DAsync, , 0, rt_copy_2d) SYMBOL(cudaMemcpy2DAsync, _ptsz, 0, rt_copy_2d) \
    CALL(cudaMemcpy2DToArray, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorInvalidPitchValue, cudaErrorInvalidMemcpyDirection) \
        SYMBOL(cudaMemcpy2DToArray, , 0, rt_copy_2d_to_array) \
        SYMBOL(cudaMemcpy2DToArray, _ptds, 0, rt_copy_2d_to_array) \
    CALL(cudaMemcpy2DToArrayAsync, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT | ASYNC, \
         CUDA_MAKING, cudaErrorInvalidPitchValue, cudaErrorInvalidMemcpyDirection) \
        SYMBOL(cudaMemcpy2DToArrayAsync, , 0, rt_copy_2d_to_array) \
        SYMBOL(cudaMemcpy2DToArrayAsync, _ptsz, 0, rt_copy_2d_to_array) \
    CALL(cudaMemcpy2DFromArray, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorInvalidPitchValue, cudaErrorInvalidMemcpyDirection) \
        SYMBOL(cudaMemcpy2DFromArray, , 0, rt_copy_2d_from_array) \
        SYMBOL(cudaMemcpy2DFromArray, _ptds, 0, rt_copy_2d_from_array) \
    CALL(cudaMemcpy2DFromArrayAsync, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT | ASYNC, \
         CUDA_MAKING, cudaErrorInvalidPitchValue, cudaErrorInvalidMemcpyDirection) \
        SYMBOL(cudaMemcpy2DFromArrayAsync, , 0, rt_copy_2d_from_array) \
        SYMBOL(cudaMemcpy2DFromArrayAsync, _ptsz, 0, rt_copy_2d_from_array) \
    CALL(cudaMemcpy2DArrayToArray, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorInvalidMemcpyDirection) \
        SYMBOL(cudaMemcpy2DArrayToArray, , 0, rt_copy_2d_between_arrays) \
        SYMBOL(cudaMemcpy2DArrayToArray, _ptds, 0, rt_copy_2d_between_arrays) \
    CALL(cudaMemcpyToArray, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorInvalidMemcpyDirection) SYMBOL(cudaMemcpyToArray, , 0, rt_copy_to_array) \
        SYMBOL(cudaMemcpyToArray, _ptds, 0, rt_copy_to_array) \
    CALL(cudaMemcpyToArrayAsync, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT | ASYNC, CUDA_MAKING, \
         cudaErrorInvalidMemcpyDirection) SYMBOL(cudaMemcpyToArrayAsync, , 0, rt_copy_to_array) \
        SYMBOL(cudaMemcpyToArrayAsync, _ptsz, 0, rt_copy_to_array) \
    CALL(cudaMemcpyFromArray, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorInvalidMemcpyDirection) SYMBOL(cudaMemcpyFromArray, , 0, rt_copy_from_array) \
        SYMBOL(cudaMemcpyFromArray, _ptds, 0, rt_copy_from_array) \
    CALL(cudaMemcpyFromArrayAsync, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT | ASYNC, \
         CUDA_MAKING, cudaErrorInvalidMemcpyDirection) \
        SYMBOL(cudaMemcpyFromArrayAsync, , 0, rt_copy_from_array) \
        SYMBOL(cudaMemcpyFromArrayAsync, _ptsz, 0, rt_copy_from_array) \
    CALL(cudaMemcpyArrayToArray, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorInvalidMemcpyDirection) \
        SYMBOL(cudaMemcpyArrayToArray, , 0, rt_copy_between_arrays) \
        SYMBOL(cudaMemcpyArrayToArray, _ptds, 0, rt_copy_between_arrays) \
    CALL(cudaMemcpy3D, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorInvalidPitchValue, cudaErrorInvalidMemcpyDirection) \
        SYMBOL(cudaMemcpy3D, , 0, rt_copy_3d) SYMBOL(cudaMemcpy3D, _ptds, 0, rt_copy_3d) \
    CALL(cudaMemcpy3DAsync, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT | ASYNC, CUDA_MAKING, \
         cudaErrorInvalidPitchValue, cudaErrorInvalidMemcpyDirection) \
        SYMBOL(cudaMemcpy3DAsync, , 0, rt_copy_3d) SYMBOL(cudaMemcpy3DAsync, _ptsz, 0, rt_copy_3d) \
    CALL(cudaMemcpy3DPeer, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorInvalidPitchValue) SYMBOL(cudaMemcpy3DPeer, , 0, rt_copy_3d_peer) \
        SYMBOL(cudaMemcpy3DPeer, _ptds, 0, rt_copy_3d_peer) \
    CALL(cudaMemcpy3DPeerAsync, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT | ASYNC, CUDA_MAKING, \
         cudaErrorInvalidPitchValue) SYMBOL(cudaMemcpy3DPeerAsync, , 0, rt_copy_3d_peer) \
        SYMBOL(cudaMemcpy3DPeerAsync, _ptsz, 0, rt_copy_3d_peer) \
    CALL(cudaMemcpyToSymbol, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorInvalidSymbol, cudaErrorInvalidMemcpyDirection, cudaErrorNoKernelImageForDevice) \
        SYMBOL(cudaMemcpyToSymbol, , 0, rt_copy_symbol) \
        SYMBOL(cudaMemcpyToSymbol, _ptds, 0, rt_copy_symbol) \
    CALL(cudaMemcpyToSymbolAsync, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT | ASYNC, CUDA_MAKING, \
         cudaErrorInvalidSymbol, cudaErrorInvalidMemcpyDirection, cudaErrorNoKernelImageForDevice) \
        SYMBOL(cudaMemcpyToSymbolAsync, , 0, rt_copy_symbol) \
        SYMBOL(cudaMemcpyToSymbolAsync, _ptsz, 0, rt_copy_symbol) \
    CALL(cudaMemcpyFromSymbol, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorInvalidSymbol, cudaErrorInvalidMemcpyDirection, cudaErrorNoKernelImageForDevice) \
        SYMBOL(cudaMemcpyFromSymbol, , 0, rt_copy_symbol) \
        SYMBOL(cudaMemcpyFromSymbol, _ptds, 0, rt_copy_symbol) \
    CALL(cudaMemcpyFromSymbolAsync, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT | ASYNC, \
         CUDA_MAKING, cudaErrorInvalidSymbol, cudaErrorInvalidMemcpyDirection, \
         cudaErrorNoKernelImageForDevice) SYMBOL(cudaMemcpyFromSymbolAsync, , 0, rt_copy_symbol) \
        SYMBOL(cudaMemcpyFromSymbolAsync, _ptsz, 0, rt_copy_symbol) \
    CALL(cudaMemset, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaMemset, , 0, rt_fill) SYMBOL(cudaMemset, _ptds, 0, rt_fill) \
    CALL(cudaMemsetAsync, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT | ASYNC, CUDA_MAKING) \
        SYMBOL(cudaMemsetAsync, , 0, rt_fill) SYMBOL(cudaMemsetAsync, _ptsz, 0, rt_fill) \
    CALL(cudaMemset2D, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaMemset2D, , 0, rt_fill_2d) SYMBOL(cudaMemset2D, _ptds, 0, rt_fill_2d) \
    CALL(cudaMemset2DAsync, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT | ASYNC, CUDA_MAKING) \
        SYMBOL(cudaMemset2DAsync, , 0, rt_fill_2d) SYMBOL(cudaMemset2DAsync, _ptsz, 0, rt_fill_2d) \
    CALL(cudaMemset3D, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaMemset3D, , 0, rt_fill_3d) SYMBOL(cudaMemset3D, _ptds, 0, rt_fill_3d) \
    CALL(cudaMemset3DAsync, CLASS_TRANSFER | CLASS_ENQUEUE, IN_CONTEXT | ASYNC, CUDA_MAKING) \
        SYMBOL(cudaMemset3DAsync, , 0, rt_fill_3d) SYMBOL(cudaMemset3DAsync, _ptsz, 0, rt_fill_3d) \
    CALL(cudaStreamCreateWithFlags, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaStreamCreateWithFlags, , 0, cu_stream_create) \
    CALL(cudaStreamCreate, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaStreamCreate, , 0, rt_stream_create) \
    CALL(cudaStreamCreateWithPriority, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaStreamCreateWithPriority, , 0, cu_stream_create_with_priority) \
    CALL(cudaStreamDestroy, CLASS_RELEASE, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaStreamDestroy, , 0, cu_stream_destroy) \
    CALL(cudaStreamSynchronize, CLASS_SYNC, IN_CONTEXT | UNSAFE, CUDA_ORDERED) \
        SYMBOL(cudaStreamSynchronize, , 0, cu_stream_synchronise) \
        SYMBOL(cudaStreamSynchronize, _ptsz, 0, cu_stream_synchronise) \
    CALL(cudaStreamQuery, CLASS_SYNC, IN_CONTEXT | UNSAFE, CUDA_ORDERED, cudaErrorNotReady) \
        SYMBOL(cudaStreamQuery, , 0, cu_stream_query) \
        SYMBOL(cudaStreamQuery, _ptsz, 0, cu_stream_query) \
    CALL(cudaLaunchHostFunc, CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaLaunchHostFunc, , 0, cu_stream_host_function) \
        SYMBOL(cudaLaunchHostFunc, _ptsz, 0, cu_stream_host_function) \
    CALL(cudaStreamAddCallback, CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaStreamAddCallback, , 0, cu_stream_callback) \
        SYMBOL(cudaStreamAddCallback, _ptsz, 0, cu_stream_callback) \
    CALL(cudaStreamGetFlags, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaStreamGetFlags, , 0, cu_stream_flags) \
        SYMBOL(cudaStreamGetFlags, _ptsz, 0, cu_stream_flags) \
    CALL(cudaStreamGetPriority, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaStreamGetPriority, , 0, cu_stream_priority) \
        SYMBOL(cudaStreamGetPriority, _ptsz, 0, cu_stream_priority) \
    CALL(cudaStreamGetId, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaStreamGetId, , 0, cu_stream_id) SYMBOL(cudaStreamGetId, _ptsz, 0, cu_stream_id) \
    CALL(cudaStreamGetDevice, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaStreamGetDevice, , 0, cu_stream_device) \
        SYMBOL(cudaStreamGetDevice, _ptsz, 0, cu_stream_device) \
    CALL(cudaStreamGetAttribute, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaStreamGetAttribute, , 0, cu_stream_attribute) \
        SYMBOL(cudaStreamGetAttribute, _ptsz, 0, cu_stream_attribute) \
    CALL(cudaStreamSetAttribute, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaStreamSetAttribute, , 0, cu_stream_set_attribute) \
        SYMBOL(cudaStreamSetAttribute, _ptsz, 0, cu_stream_set_attribute) \
    CALL(cudaStreamCopyAttributes, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaStreamCopyAttributes, , 0, cu_stream_copy_attributes) \
        SYMBOL(cudaStreamCopyAttributes, _ptsz, 0, cu_stream_copy_attributes) \
    CALL(cudaStreamWaitEvent, CLASS_ENQUEUE, IN_CONTEXT, CUDA_ORDERED) \
        SYMBOL(cudaStreamWaitEvent, , 0, cu_stream_wait) \
        SYMBOL(cudaStreamWaitEvent, _ptsz, 0, cu_stream_wait) \
    CALL(cudaEventCreateWithFlags, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaEventCreateWithFlags, , 0, cu_event_create) \
    CALL(cudaEventCreate, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaEventCreate, , 0, rt_event_create) \
    CALL(cudaEventDestroy, CLASS_RELEASE, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaEventDestroy, , 0, cu_event_destroy) \
    CALL(cudaEventRecord, CLASS_ENQUEUE, IN_CONTEXT, CUDA_ORDERED) \
        SYMBOL(cudaEventRecord, , 0, cu_event_record) \
        SYMBOL(cudaEventRecord, _ptsz, 0, cu_event_record) \
    CALL(cudaEventRecordWithFlags, CLASS_ENQUEUE, IN_CONTEXT, CUDA_ORDERED) \
        SYMBOL(cudaEventRecordWithFlags, , 0, cu_event_record_with_flags) \
        SYMBOL(cudaEventRecordWithFlags, _ptsz, 0, cu_event_record_with_flags) \
    CALL(cudaEventSynchronize, CLASS_SYNC, IN_CONTEXT, CUDA_ORDERED) \
        SYMBOL(cudaEventSynchronize, , 0, cu_event_synchronise) \
    CALL(cudaEventQuery, CLASS_SYNC, IN_CONTEXT, CUDA_ORDERED, cudaErrorNotReady) \
        SYMBOL(cudaEventQuery, , 0, cu_event_query) \
    CALL(cudaEventElapsedTime, CLASS_QUERY, IN_CONTEXT, CUDA_ANY, cudaErrorNotReady) \
        SYMBOL(cudaEventElapsedTime, , 0, cu_event_elapsed) \
        SYMBOL(cudaEventElapsedTime, _v2, 12, cu_event_elapsed) \
    CALL(cudaStreamBeginCapture, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaStreamBeginCapture, , 0, cu_capture_begin_v2) \
        SYMBOL(cudaStreamBeginCapture, _ptsz, 0, cu_capture_begin_v2) \
    CALL(cudaStreamBeginCaptureToGraph, CLASS_OTHER, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaStreamBeginCaptureToGraph, , 0, cu_capture_begin_in) \
        SYMBOL(cudaStreamBeginCaptureToGraph, _ptsz, 0, cu_capture_begin_in) \
    CALL(cudaStreamEndCapture, CLASS_OTHER, IN_CONTEXT | OWN_GATE, CUDA_MAKING, \
         cudaErrorStreamCaptureWrongThread) SYMBOL(cudaStreamEndCapture, , 0, cu_capture_end) \
        SYMBOL(cudaStreamEndCapture, _ptsz, 0, cu_capture_end) \
    CALL(cudaStreamIsCapturing, CLASS_QUERY, IN_CONTEXT, CUDA_ORDERED) \
        SYMBOL(cudaStreamIsCapturing, , 0, cu_capture_status) \
        SYMBOL(cudaStreamIsCapturing, _ptsz, 0, cu_capture_status) \
    CALL(cudaStreamGetCaptureInfo, CLASS_QUERY, IN_CONTEXT, CUDA_ORDERED, cudaErrorLossyQuery) \
        SYMBOL(cudaStreamGetCaptureInfo, , 13, cu_capture_info_v3) \
        SYMBOL(cudaStreamGetCaptureInfo, , 12, cu_capture_info) \
        SYMBOL(cudaStreamGetCaptureInfo, _ptsz, 13, cu_capture_info_v3) \
        SYMBOL(cudaStreamGetCaptureInfo, _ptsz, 12, cu_capture_info) \
        SYMBOL(cudaStreamGetCaptureInfo, _v2, 12, cu_capture_info_v2) \
        SYMBOL(cudaStreamGetCaptureInfo, _v2_ptsz, 12, cu_capture_info_v2) \
        SYMBOL(cudaStreamGetCaptureInfo, _v3, 12, cu_capture_info_v3) \
        SYMBOL(cudaStreamGetCaptureInfo, _v3_ptsz, 12, cu_capture_info_v3) \
    CALL(cudaStreamUpdateCaptureDependencies, CLASS_OTHER, IN_CONTEXT, CUDA_ORDERED, \
         cudaErrorIllegalState) \
        SYMBOL(cudaStreamUpdateCaptureDependencies, , 13, cu_capture_update_v2) \
        SYMBOL(cudaStreamUpdateCaptureDependencies, , 12, cu_capture_update) \
        SYMBOL(cudaStreamUpdateCaptureDependencies, _ptsz, 13, cu_capture_update_v2) \
        SYMBOL(cudaStreamUpdateCaptureDependencies, _ptsz, 12, cu_capture_update) \
        SYMBOL(cudaStreamUpdateCaptureDependencies, _v2, 12, cu_capture_update_v2) \
        SYMBOL(cudaStreamUpdateCaptureDependencies, _v2_ptsz, 12, cu_capture_update_v2) \
    CALL(cudaThreadExchangeStreamCaptureMode, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cudaThreadExchangeStreamCaptureMode, , 0, cu_capture_exchange_mode) \
    CALL(cudaGraphCreate, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaGraphCreate, , 0, cu_graph_create) \
    CALL(cudaGraphClone, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaGraphClone, , 0, cu_graph_clone) \
    CALL(cudaGraphNodeFindInClone, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGraphNodeFindInClone, , 0, cu_graph_find_in_clone) \
    CALL(cudaGraphDestroy, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cudaGraphDestroy, , 0, cu_graph_destroy) \
    CALL(cudaGraphGetNodes, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGraphGetNodes, , 0, cu_graph_nodes) \
    CALL(cudaGraphGetRootNodes, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGraphGetRootNodes, , 0, cu_graph_roots) \
    CALL(cudaGraphGetEdges, CLASS_QUERY, IN_CONTEXT, CUDA_ANY, cudaErrorLossyQuery) \
        SYMBOL(cudaGraphGetEdges, , 13, cu_graph_edges_v2) \
        SYMBOL(cudaGraphGetEdges, , 12, cu_graph_edges) \
        SYMBOL(cudaGraphGetEdges, _v2, 12, cu_graph_edges_v2) \
    CALL(cudaGraphNodeGetDependencies, CLASS_QUERY, IN_CONTEXT, CUDA_ANY, cudaErrorLossyQuery) \
        SYMBOL(cudaGraphNodeGetDependencies, , 13, cu_node_dependencies_v2) \
        SYMBOL(cudaGraphNodeGetDependencies, , 12, cu_node_dependencies) \
        SYMBOL(cudaGraphNodeGetDependencies, _v2, 12, cu_node_dependencies_v2) \
    CALL(cudaGraphNodeGetDependentNodes, CLASS_QUERY, IN_CONTEXT, CUDA_ANY, cudaErrorLossyQuery) \
        SYMBOL(cudaGraphNodeGetDependentNodes, , 13, cu_node_dependents_v2) \
        SYMBOL(cudaGraphNodeGetDependentNodes, , 12, cu_node_dependents) \
        SYMBOL(cudaGraphNodeGetDependentNodes, _v2, 12, cu_node_dependents_v2) \
    CALL(cudaGraphAddDependencies, CLASS_OTHER, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaGraphAddDependencies, , 13, cu_graph_connect_v2) \
        SYMBOL(cudaGraphAddDependencies, , 12, cu_graph_connect) \
        SYMBOL(cudaGraphAddDependencies, _v2, 12, cu_graph_connect_v2) \
    CALL(cudaGraphRemoveDependencies, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGraphRemoveDependencies, , 13, cu_graph_disconnect_v2) \
        SYMBOL(cudaGraphRemoveDependencies, , 12, cu_graph_disconnect) \
        SYMBOL(cudaGraphRemoveDependencies, _v2, 12, cu_graph_disconnect_v2) \
    CALL(cudaGraphAddNode, CLASS_OTHER, IN_CONTEXT, CUDA_MAKING, cudaErrorInvalidDeviceFunction) \
        SYMBOL(cudaGraphAddNode, , 13, cu_node_add_general_v2) \
        SYMBOL(cudaGraphAddNode, , 12, cu_node_add_general) \
        SYMBOL(cudaGraphAddNode, _v2, 12, cu_node_add_general_v2) \
    CALL(cudaGraphDestroyNode, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGraphDestroyNode, , 0, cu_node_destroy) \
    CALL(cudaGraphDebugDotPrint, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGraphDebugDotPrint, , 0, cu_graph_draw) \
    CALL(cudaGraphNodeSetParams, CLASS_OTHER, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorInvalidDeviceFunction) SYMBOL(cudaGraphNodeSetParams, , 0, cu_node_set_general) \
    CALL(cudaGraphExecNodeSetParams, CLASS_OTHER, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorInvalidDeviceFunction) \
        SYMBOL(cudaGraphExecNodeSetParams, , 0, cu_executable_node_set_general) \
    CALL(cudaGraphNodeGetType, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGraphNodeGetType, , 0, cu_node_type) \
    CALL(cudaGraphNodeSetEnabled, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGraphNodeSetEnabled, , 0, cu_node_set_enabled) \
    CALL(cudaGraphNodeGetEnabled, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGraphNodeGetEnabled, , 0, cu_node_enabled) \
    CALL(cudaGraphKernelNodeGetAttribute, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGraphKernelNodeGetAttribute, , 0, cu_node_attribute) \
    CALL(cudaGraphKernelNodeSetAttribute, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGraphKernelNodeSetAttribute, , 0, cu_node_set_attribute) \
    CALL(cudaGraphKernelNodeCopyAttributes, CLASS_OTHER, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGraphKernelNodeCopyAttributes, , 0, cu_node_copy_attributes) \
    CALL(cudaGraphAddMemcpyNode1D, CLASS_OTHER, IN_CONTEXT | TRANSLATED | NODE(COPY), CUDA_MAKING) \
        SYMBOL(cudaGraphAddMemcpyNode1D, , 0, rt_node_add_row) \
    CALL(cudaGraphAddMemcpyNodeToSymbol, CLASS_OTHER, IN_CONTEXT | TRANSLATED | NODE(COPY), \
         CUDA_MAKING) SYMBOL(cudaGraphAddMemcpyNodeToSymbol, , 0, rt_node_add_row) \
    CALL(cudaGraphAddMemcpyNodeFromSymbol, CLASS_OTHER, IN_CONTEXT | TRANSLATED | NODE(COPY), \
         CUDA_MAKING) SYMBOL(cudaGraphAddMemcpyNodeFromSymbol, , 0, rt_node_add_row) \
    CALL(cudaGraphMemcpyNodeSetParams1D, CLASS_OTHER, IN_CONTEXT | TRANSLATED | NODE(COPY), \
         CUDA_MAKING) SYMBOL(cudaGraphMemcpyNodeSetParams1D, , 0, rt_node_set_row) \
    CALL(cudaGraphMemcpyNodeSetParamsToSymbol, CLASS_OTHER, IN_CONTEXT | TRANSLATED | NODE(COPY), \
         CUDA_MAKING) SYMBOL(cudaGraphMemcpyNodeSetParamsToSymbol, , 0, rt_node_set_row) \
    CALL(cudaGraphMemcpyNodeSetParamsFromSymbol, CLASS_OTHER, IN_CONTEXT | TRANSLATED | \
         NODE(COPY), CUDA_MAKING) \
        SYMBOL(cudaGraphMemcpyNodeSetParamsFromSymbol, , 0, rt_node_set_row) \
    CALL(cudaGraphExecMemcpyNodeSetParams1D, CLASS_OTHER, IN_CONTEXT | TRANSLATED | NODE(COPY), \
         CUDA_MAKING) SYMBOL(cudaGraphExecMemcpyNodeSetParams1D, , 0, rt_executable_node_set_row) \
    CALL(cudaGraphExecMemcpyNodeSetParamsToSymbol, CLASS_OTHER, IN_CONTEXT | TRANSLATED | \
         NODE(COPY), CUDA_MAKING) \
        SYMBOL(cudaGraphExecMemcpyNodeSetParamsToSymbol, , 0, rt_executable_node_set_row) \
    CALL(cudaGraphExecMemcpyNodeSetParamsFromSymbol, CLASS_OTHER, IN_CONTEXT | TRANSLATED | \
         NODE(COPY), CUDA_MAKING) \
        SYMBOL(cudaGraphExecMemcpyNodeSetParamsFromSymbol, , 0, rt_executable_node_set_row) \
    CALL(cudaGraphInstantiate, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaGraphInstantiate, , 0, cu_graph_instantiate_with_flags) \
    CALL(cudaGraphInstantiateWithFlags, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaGraphInstantiateWithFlags, , 0, cu_graph_instantiate_with_flags) \
    CALL(cudaGraphInstantiateWithParams, CLASS_CREATE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaGraphInstantiateWithParams, , 0, cu_graph_instantiate_with_parameters) \
        SYMBOL(cudaGraphInstantiateWithParams, _ptsz, 0, cu_graph_instantiate_with_parameters) \
    CALL(cudaGraphExecGetFlags, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaGraphExecGetFlags, , 0, cu_executable_flags) \
    CALL(cudaGraphExecDestroy, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cudaGraphExecDestroy, , 0, cu_executable_destroy) \
    CALL(cudaGraphExecUpdate, CLASS_OTHER, IN_CONTEXT, CUDA_MAKING, \
         cudaErrorGraphExecUpdateFailure) \
        SYMBOL(cudaGraphExecUpdate, , 0, cu_executable_update_v2) \
    CALL(cudaGraphLaunch, CLASS_LAUNCH | CLASS_ENQUEUE, IN_CONTEXT, CUDA_LAUNCHING) \
        SYMBOL(cudaGraphLaunch, , 0, cu_executable_launch) \
        SYMBOL(cudaGraphLaunch, _ptsz, 0, cu_executable_launch) \
    CALL(cudaGraphUpload, CLASS_ENQUEUE, IN_CONTEXT, CUDA_MAKING) \
        SYMBOL(cudaGraphUpload, , 0, cu_executable_upload) \
        SYMBOL(cudaGraphUpload, _ptsz, 0, cu_executable_upload) \
    CALL(cudaUserObjectCreate, CLASS_CREATE, STARTED, CUDA_MAKING) \
        SYMBOL(cudaUserObjectCreate, , 0, cu_user_object_create) \
    CALL(cudaUserObjectRetain, CLASS_RETAIN, STARTED, CUDA_ANY) \
        SYMBOL(cudaUserObjectRetain, , 0, cu_user_object_retain) \
    CALL(cudaUserObjectRelease, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cudaUserObjectRelease, , 0, cu_user_object_release) \
    CALL(cudaGraphRetainUserObject, CLASS_OTHER, STARTED, CUDA_MAKING) \
        SYMBOL(cudaGraphRetainUserObject, , 0, cu_graph_retain_user_object) \
    CALL(cudaGraphReleaseUserObject, CLASS_OTHER, STARTED, CUDA_ANY) \
        SYMBOL(cudaGraphReleaseUserObject, , 0, cu_graph_release_user_object) \
    CALL(cudaLibraryLoadData, CLASS_CREATE | CLASS_BUILD, STARTED, CUDA_LOADING, \
         cudaErrorSharedObjectSymbolNotFound, cudaErrorSharedObjectInitFailed) \
        SYMBOL(cudaLibraryLoadData, , 0, cu_library_load) \
    CALL(cudaLibraryLoadFromFile, CLASS_CREATE | CLASS_BUILD, STARTED, CUDA_LOADING, \
         cudaErrorSharedObjectSymbolNotFound, cudaErrorSharedObjectInitFailed) \
        SYMBOL(cudaLibraryLoadFromFile, , 0, cu_library_load_file) \
    CALL(cudaLibraryUnload, CLASS_RELEASE, STARTED, CUDA_ANY) \
        SYMBOL(cudaLibraryUnload, , 0, cu_library_unload) \
    CALL(cudaLibraryGetKernel, CLASS_QUERY, STARTED, CUDA_ANY, cudaErrorSymbolNotFound) \
        SYMBOL(cudaLibraryGetKernel, , 0, cu_library_kernel) \
    CALL(cudaLibraryGetKernelCount, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cudaLibraryGetKernelCount, , 0, cu_library_kernel_count) \
    CALL(cudaLibraryEnumerateKernels, CLASS_QUERY, STARTED, CUDA_ANY) \
        SYMBOL(cudaLibraryEnumerateKernels, , 0, cu_library_kernels) \
    CALL(cudaLibraryGetGlobal, CLASS_QUERY, IN_CONTEXT, CUDA_MAKING, cudaErrorSymbolNotFound) \
        SYMBOL(cudaLibraryGetGlobal, , 0, cu_library_variable) \
    CALL(cudaLibraryGetManaged, CLASS_QUERY, STARTED, CUDA_MAKING, cudaErrorSymbolNotFound) \
        SYMBOL(cudaLibraryGetManaged, , 0, cu_library_managed) \
    CALL(cudaFuncSetAttribute, CLASS_OTHER, IN_CONTEXT, CUDA_ANY, cudaErrorInvalidDeviceFunction) \
        SYMBOL(cudaFuncSetAttribute, , 0, cu_function_set_attribute) \
    CALL(cudaKernelSetAttributeForDevice, CLASS_OTHER, IN_CONTEXT | ON_DEVICE(3), CUDA_ANY, \
         cudaErrorInvalidDeviceFunction) \
        SYMBOL(cudaKernelSetAttributeForDevice, , 0, rt_kernel_set_attribute) \
    CALL(cudaFuncGetAttributes, CLASS_QUERY, IN_CONTEXT, CUDA_LOADING, \
         cudaErrorInvalidDeviceFunction) \
        SYMBOL(cudaFuncGetAttributes, , 0, rt_function_attributes) \
    CALL(cudaFuncSetCacheConfig, CLASS_OTHER, IN_CONTEXT, CUDA_ANY, \
         cudaErrorInvalidDeviceFunction) \
        SYMBOL(cudaFuncSetCacheConfig, , 0, cu_function_configure) \
    CALL(cudaFuncSetSharedMemConfig, CLASS_OTHER, IN_CONTEXT, CUDA_ANY, \
         cudaErrorInvalidDeviceFunction) \
        SYMBOL(cudaFuncSetSharedMemConfig, , 0, cu_function_configure) \
    CALL(cudaFuncGetName, CLASS_QUERY, IN_CONTEXT, CUDA_ANY, cudaErrorInvalidDeviceFunction) \
        SYMBOL(cudaFuncGetName, , 0, cu_function_name) \
    CALL(cudaFuncGetParamInfo, CLASS_QUERY, IN_CONTEXT, CUDA_ANY) \
        SYMBOL(cudaFuncGetParamInfo, , 0, cu_function_parameter) \
    CALL(cudaGetKernel, CLASS_QUERY, STARTED, CUDA_LOADING) SYMBOL(cudaGetKernel, , 0, rt_kernel) \
    CALL(cudaGetFuncBySymbol, CLASS_QUERY, IN_CONTEXT, CUDA_LOADING) \
        SYMBOL(cudaGetFuncBySymbol, , 0, rt_function) \
    CALL(cudaGetSymbolAddress, CLASS_QUERY, IN_CONTEXT, CUDA_LOADING, cudaErrorInvalidSymbol) \
        SYMBOL(cudaGetSymbolAddress, , 0, rt_symbol_address) \
    CALL(cudaGetSymbolSize, CLASS_QUERY, IN_CONTEXT, CUDA_LOADING, cudaErrorInvalidSymbol) \
        SYMBOL(cudaGetSymbolSize, , 0, rt_symbol_size) \
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor, CLASS_QUERY, IN_CONTEXT, CUDA_ANY, \
         cudaErrorInvalidDeviceFunction) \
        SYMBOL(cudaOccupancyMaxActiveBlocksPerMultiprocessor, , 0, cu_occupancy_blocks) \
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, CLASS_QUERY, IN_CONTEXT, \
         CUDA_ANY, cudaErrorInvalidDeviceFunction) \
        SYMBOL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, , 0, cu_occupancy_blocks) \
    CALL(cudaOccupancyAvailableDynamicSMemPerBlock, CLASS_QUERY, IN_CONTEXT, CUDA_ANY, \
         cudaErrorInvalidDeviceFunction) \
        SYMBOL(cudaOccupancyAvailableDynamicSMemPerBlock, , 0, cu_occupancy_shared) \
    CALL(cudaOccupancyMaxPotentialClusterSize, CLASS_QUERY, IN_CONTEXT, CUDA_ANY, \
         cudaErrorInvalidDeviceFunction) \
        SYMBOL(cudaOccupancyMaxPotentialClusterSize, , 0, cu_occupancy_cluster_size) \
    CALL(cudaOccupancyMaxActiveClusters, CLASS_QUERY, IN_CONTEXT, CUDA_ANY, \
         cudaErrorInvalidDeviceFunction, cudaErrorInvalidClusterSize) \
        SYMBOL(cudaOccupancyMaxActiveClusters, , 0, cu_occupancy_clusters) \
    CALL(cudaLaunchKernel, CLASS_LAUNCH | CLASS_ENQUEUE, IN_CONTEXT, CUDA_LAUNCHING, \
         cudaErrorInvalidDeviceFunction, cudaErrorInvalidConfiguration, \
         cudaErrorSharedObjectInitFailed, cudaErrorJitCompilationDisabled) \
        SYMBOL(cudaLaunchKernel, , 0, rt_launch) SYMBOL(cudaLaunchKernel, _ptsz, 0, rt_launch) \
    CALL(cudaLaunchCooperativeKernel, CLASS_LAUNCH | CLASS_ENQUEUE, IN_CONTEXT, CUDA_LAUNCHING, \
         cudaErrorInvalidDeviceFunction, cudaErrorInvalidConfiguration, \
         cudaErrorCooperativeLaunchTooLarge, cudaErrorSharedObjectInitFailed) \
        SYMBOL(cudaLaunchCooperativeKernel, , 0, rt_launch) \
        SYMBOL(cudaLaunchCooperativeKernel, _ptsz, 0, rt_launch) \
    CALL(cudaLaunchKernelExC, CLASS_LAUNCH | CLASS_ENQUEUE, IN_CONTEXT, CUDA_LAUNCHING, \
         cudaErrorInvalidDeviceFunction, cudaErrorInvalidConfiguration, \
         cudaErrorSharedObjectInitFailed, cudaErrorJitCompilationDisabled) \
        SYMBOL(cudaLaunchKernelExC, , 0, rt_launch_configured) \
        SYMBOL(cudaLaunchKernelExC, _ptsz, 0, rt_launch_configured) \
    CALL(__cudaRegisterFatBinary, CLASS_OTHER, QUIET, 0) \
        SYMBOL(__cudaRegisterFatBinary, , 0, rt_register_binary) \
    CALL(__cudaRegisterFatBinaryEnd, CLASS_OTHER, QUIET, 0) \
        SYMBOL(__cudaRegisterFatBinaryEnd, , 0, cu_no_effect) \
    CALL(__cudaRegisterUnifiedTable, CLASS_OTHER, QUIET, 0) \
        SYMBOL(__cudaRegisterUnifiedTable, , 0, cu_no_effect) \
    CALL(__cudaUnregisterFatBinary, CLASS_OTHER, QUIET, 0) \
        SYMBOL(__cudaUnregisterFatBinary, , 0, rt_unregister_binary) \
    CALL(__cudaRegisterFunction, CLASS_OTHER, QUIET, 0) \
        SYMBOL(__cudaRegisterFunction, , 0, rt_register_kernel) \
    CALL(__cudaRegisterVar, CLASS_OTHER, QUIET, 0) \
        SYMBOL(__cudaRegisterVar, , 0, rt_register_variable) \
    CALL(__cudaRegisterManagedVar, CLASS_OTHER, QUIET, 0) \
        SYMBOL(__cudaRegisterManagedVar, , 0, rt_register_variable) \
    CALL(__cudaRegisterHostVar, CLASS_OTHER, QUIET, 0) \
        SYMBOL(__cudaRegisterHostVar, , 0, cu_no_effect) \
    CALL(__cudaInitModule, CLASS_OTHER, RAW, 0) SYMBOL(__cudaInitModule, , 0, rt_init_binary) \
    CALL(__cudaGetKernel, CLASS_OTHER, QUIET, 0) \
        SYMBOL(__cudaGetKernel, , 0, rt_kernel_for_launch) \
    CALL(__cudaPushCallConfiguration, CLASS_OTHER, QUIET, 0) \
        SYMBOL(__cudaPushCallConfiguration, , 0, rt_push_configuration) \
    CALL(__cudaPopCallConfiguration, CLASS_OTHER, QUIET, 0) \
        SYMBOL(__cudaPopCallConfiguration, , 0, rt_pop_configuration) \
    CALL(cudaGraphAddKernelNode, CLASS_OTHER, IN_CONTEXT | NODE(LAUNCH), CUDA_MAKING, \
         cudaErrorInvalidDeviceFunction) SYMBOL(cudaGraphAddKernelNode, , 0, cu_node_add) \
    CALL(cudaGraphKernelNodeGetParams, CLASS_QUERY, IN_CONTEXT | NODE(LAUNCH), CUDA_ANY, \
         cudaErrorInvalidDeviceFunction) SYMBOL(cudaGraphKernelNodeGetParams, , 0, cu_node_get) \
    CALL(cudaGraphExecKernelNodeSetParams, CLASS_OTHER, IN_CONTEXT | NODE(LAUNCH), CUDA_MAKING) \
        SYMBOL(cudaGraphExecKernelNodeSetParams, , 0, cu_executable_node_set) \
    CALL(cudaGraphKernelNodeSetParams, CLASS_OTHER, IN_CONTEXT | NODE(LAUNCH), CUDA_MAKING) \
        SYMBOL(cudaGraphKernelNodeSetParams, , 0, cu_node_set) \
    CALL(cudaGraphAddMemcpyNode, CLASS_OTHER, IN_CONTEXT | NODE(COPY), CUDA_MAKING) \
        SYMBOL(cudaGraphAddMemcpyNode, , 0, cu_node_add) \
    CALL(cudaGraphMemcpyNodeGetParams, CLASS_QUERY, IN_CONTEXT | NODE(COPY), CUDA_ANY) \
        SYMBOL(cudaGraphMemcpyNodeGetParams, , 0, cu_node_get) \
    CALL(cudaGraphExecMemcpyNodeSetParams, CLASS_OTHER, IN_CONTEXT | NODE(COPY), CUDA_MAKING) \
        SYMBOL(cudaGraphExecMemcpyNodeSetParams, , 0, cu_executable_node_set) \
    CALL(cudaGraphMemcpyNodeSetParams, CLASS_OTHER, IN_CONTEXT | NODE(COPY), CUDA_MAKING) \
        SYMBOL(cudaGraphMemcpyNodeSetParams, , 0, cu_node_set) \
    CALL(cudaGraphAddMemsetNode, CLASS_OTHER, IN_CONTEXT | NODE(FILL), CUDA_MAKING) \
        SYMBOL(cudaGraphAddMemsetNode, , 0, cu_node_add) \
    CALL(cudaGraphMemsetNodeGetParams, CLASS_QUERY, IN_CONTEXT | NODE(FILL), CUDA_ANY) \
        SYMBOL(cudaGraphMemsetNodeGetParams, , 0, cu_node_get) \
    CALL(cudaGraphExecMemsetNodeSetParams, CLASS_OTHER, IN_CONTEXT | NODE(FILL), CUDA_MAKING) \
        SYMBOL(cudaGraphExecMemsetNodeSetParams, , 0, cu_executable_node_set) \
    CALL(cudaGraphMemsetNodeSetParams, CLASS_OTHER, IN_CONTEXT | NODE(FILL), CUDA_MAKING) \
        SYMBOL(cudaGraphMemsetNodeSetParams, , 0, cu_node_set) \
    CALL(cudaGraphAddHostNode, CLASS_OTHER, IN_CONTEXT | NODE(HOST), CUDA_MAKING) \
        SYMBOL(cudaGraphAddHostNode, , 0, cu_node_add) \
    CALL(cudaGraphHostNodeGetParams, CLASS_QUERY, IN_CONTEXT | NODE(HOST), CUDA_ANY) \
        SYMBOL(cudaGraphHostNodeGetParams, , 0, cu_node_get) \
    CALL(cudaGraphExecHostNodeSetParams, CLASS_OTHER, IN_CONTEXT | NODE(HOST), CUDA_MAKING) \
        SYMBOL(cudaGraphExecHostNodeSetParams, , 0, cu_executable_node_set) \
    CALL(cudaGraphHostNodeSetParams, CLASS_OTHER, IN_CONTEXT | NODE(HOST), CUDA_MAKING) \
        SYMBOL(cudaGraphHostNodeSetParams, , 0, cu_node_set) \
    CALL(cudaGraphAddChildGraphNode, CLASS_OTHER, IN_CONTEXT | NODE(GRAPH), CUDA_MAKING) \
        SYMBOL(cudaGraphAddChildGraphNode, , 0, cu_node_add) \
    CALL(cudaGraphChildGraphNodeGetGraph, CLASS_QUERY, IN_CONTEXT | NODE(GRAPH), CUDA_ANY) \
        SYMBOL(cudaGraphChildGraphNodeGetGraph, , 0, cu_node_get) \
    CALL(cudaGraphExecChildGraphNodeSetParams, CLASS_OTHER, IN_CONTEXT | NODE(GRAPH), CUDA_MAKING) \
        SYMBOL(cudaGraphExecChildGraphNodeSetParams, , 0, cu_executable_node_set) \
    CALL(cudaGraphAddEmptyNode, CLASS_OTHER, IN_CONTEXT | NODE(EMPTY), CUDA_MAKING) \
        SYMBOL(cudaGraphAddEmptyNode, , 0, cu_node_add) \
    CALL(cudaGraphAddEventWaitNode, CLASS_OTHER, IN_CONTEXT | NODE(WAIT), CUDA_MAKING) \
        SYMBOL(cudaGraphAddEventWaitNode, , 0, cu_node_add) \
    CALL(cudaGraphEventWaitNodeGetEvent, CLASS_QUERY, IN_CONTEXT | NODE(WAIT), CUDA_ANY) \
        SYMBOL(cudaGraphEventWaitNodeGetEvent, , 0, cu_node_get) \
    CALL(cudaGraphExecEventWaitNodeSetEvent, CLASS_OTHER, IN_CONTEXT | NODE(WAIT), CUDA_MAKING) \
        SYMBOL(cudaGraphExecEventWaitNodeSetEvent, , 0, cu_executable_node_set) \
    CALL(cudaGraphEventWaitNodeSetEvent, CLASS_OTHER, IN_CONTEXT | NODE(WAIT), CUDA_MAKING) \
        SYMBOL(cudaGraphEventWaitNodeSetEvent, , 0, cu_node_set) \
    CALL(cudaGraphAddEventRecordNode, CLASS_OTHER, IN_CONTEXT | NODE(RECORD), CUDA_MAKING) \
        SYMBOL(cudaGraphAddEventRecordNode, , 0, cu_node_add) \
    CALL(cudaGraphEventRecordNodeGetEvent, CLASS_QUERY, IN_CONTEXT | NODE(RECORD), CUDA_ANY) \
        SYMBOL(cudaGraphEventRecordNodeGetEvent, , 0, cu_node_get) \
    CALL(cudaGraphExecEventRecordNodeSetEvent, CLASS_OTHER, IN_CONTEXT | NODE(RECORD), \
         CUDA_MAKING) SYMBOL(cudaGraphExecEventRecordNodeSetEvent, , 0, cu_executable_node_set) \
    CALL(cudaGraphEventRecordNodeSetEvent, CLASS_OTHER, IN_CONTEXT | NODE(RECORD), CUDA_MAKING) \
        SYMBOL(cudaGraphEventRecordNodeSetEvent, , 0, cu_node_set) \
    CALL(cudaGraphAddMemAllocNode, CLASS_OTHER, IN_CONTEXT | NODE(ALLOCATE), CUDA_MAKING) \
        SYMBOL(cudaGraphAddMemAllocNode, , 0, cu_node_add) \
    CALL(cudaGraphMemAllocNodeGetParams, CLASS_QUERY, IN_CONTEXT | NODE(ALLOCATE), CUDA_ANY) \
        SYMBOL(cudaGraphMemAllocNodeGetParams, , 0, cu_node_get) \
    CALL(cudaGraphAddMemFreeNode, CLASS_OTHER, IN_CONTEXT | NODE(FREE), CUDA_MAKING) \
        SYMBOL(cudaGraphAddMemFreeNode, , 0, cu_node_add) \
    CALL(cudaGraphMemFreeNodeGetParams, CLASS_QUERY, IN_CONTEXT | NODE(FREE), CUDA_ANY) \
        SYMBOL(cudaGraphMemFreeNodeGetParams, , 0, cu_node_get) \
    CALL(__cudaLaunchKernel, CLASS_OTHER, IN_CONTEXT, 0) \
        SYMBOL(__cudaLaunchKernel, , 0, rt_launch) SYMBOL(__cudaLaunchKernel, _ptsz, 0, rt_launch) \
    CALL(__cudaGetProcAddress, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(__cudaGetProcAddress, , 13, cu_unsupported) \
    CALL(cudaArrayGetMemoryRequirements, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaArrayGetMemoryRequirements, , 0, cu_unsupported) \
    CALL(cudaArrayGetPlane, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaArrayGetPlane, , 0, cu_unsupported) \
    CALL(cudaArrayGetSparseProperties, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaArrayGetSparseProperties, , 0, cu_unsupported) \
    CALL(cudaDestroyExternalMemory, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaDestroyExternalMemory, , 0, cu_unsupported) \
    CALL(cudaDestroyExternalSemaphore, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaDestroyExternalSemaphore, , 0, cu_unsupported) \
    CALL(cudaDeviceFlushGPUDirectRDMAWrites, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaDeviceFlushGPUDirectRDMAWrites, , 0, cu_unsupported) \
    CALL(cudaDeviceGetHostAtomicCapabilities, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaDeviceGetHostAtomicCapabilities, , 13, cu_unsupported) \
    CALL(cudaDeviceGetNvSciSyncAttributes, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaDeviceGetNvSciSyncAttributes, , 0, cu_unsupported) \
    CALL(cudaDeviceGetP2PAtomicCapabilities, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaDeviceGetP2PAtomicCapabilities, , 13, cu_unsupported) \
    CALL(cudaDeviceRegisterAsyncNotification, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaDeviceRegisterAsyncNotification, , 0, cu_unsupported) \
    CALL(cudaDeviceUnregisterAsyncNotification, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaDeviceUnregisterAsyncNotification, , 0, cu_unsupported) \
    CALL(cudaEGLStreamConsumerAcquireFrame, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaEGLStreamConsumerAcquireFrame, , 0, cu_unsupported) \
    CALL(cudaEGLStreamConsumerConnect, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaEGLStreamConsumerConnect, , 0, cu_unsupported) \
    CALL(cudaEGLStreamConsumerConnectWithFlags, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaEGLStreamConsumerConnectWithFlags, , 0, cu_unsupported) \
    CALL(cudaEGLStreamConsumerDisconnect, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaEGLStreamConsumerDisconnect, , 0, cu_unsupported) \
    CALL(cudaEGLStreamConsumerReleaseFrame, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaEGLStreamConsumerReleaseFrame, , 0, cu_unsupported) \
    CALL(cudaEGLStreamProducerConnect, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaEGLStreamProducerConnect, , 0, cu_unsupported) \
    CALL(cudaEGLStreamProducerDisconnect, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaEGLStreamProducerDisconnect, , 0, cu_unsupported) \
    CALL(cudaEGLStreamProducerPresentFrame, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaEGLStreamProducerPresentFrame, , 0, cu_unsupported) \
    CALL(cudaEGLStreamProducerReturnFrame, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaEGLStreamProducerReturnFrame, , 0, cu_unsupported) \
    CALL(cudaEventCreateFromEGLSync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaEventCreateFromEGLSync, , 0, cu_unsupported) \
    CALL(cudaExternalMemoryGetMappedBuffer, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaExternalMemoryGetMappedBuffer, , 0, cu_unsupported) \
    CALL(cudaExternalMemoryGetMappedMipmappedArray, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaExternalMemoryGetMappedMipmappedArray, , 0, cu_unsupported) \
    CALL(cudaGLGetDevices, CLASS_OTHER, ANYTIME, 0) SYMBOL(cudaGLGetDevices, , 0, cu_unsupported) \
    CALL(cudaGLMapBufferObject, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGLMapBufferObject, , 0, cu_unsupported) \
    CALL(cudaGLMapBufferObjectAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGLMapBufferObjectAsync, , 0, cu_unsupported) \
    CALL(cudaGLRegisterBufferObject, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGLRegisterBufferObject, , 0, cu_unsupported) \
    CALL(cudaGLSetBufferObjectMapFlags, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGLSetBufferObjectMapFlags, , 0, cu_unsupported) \
    CALL(cudaGLSetGLDevice, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGLSetGLDevice, , 0, cu_unsupported) \
    CALL(cudaGLUnmapBufferObject, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGLUnmapBufferObject, , 0, cu_unsupported) \
    CALL(cudaGLUnmapBufferObjectAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGLUnmapBufferObjectAsync, , 0, cu_unsupported) \
    CALL(cudaGLUnregisterBufferObject, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGLUnregisterBufferObject, , 0, cu_unsupported) \
    CALL(cudaGraphAddExternalSemaphoresSignalNode, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphAddExternalSemaphoresSignalNode, , 0, cu_unsupported) \
    CALL(cudaGraphAddExternalSemaphoresWaitNode, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphAddExternalSemaphoresWaitNode, , 0, cu_unsupported) \
    CALL(cudaGraphConditionalHandleCreate, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphConditionalHandleCreate, , 0, cu_unsupported) \
    CALL(cudaGraphExecExternalSemaphoresSignalNodeSetParams, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphExecExternalSemaphoresSignalNodeSetParams, , 0, cu_unsupported) \
    CALL(cudaGraphExecExternalSemaphoresWaitNodeSetParams, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphExecExternalSemaphoresWaitNodeSetParams, , 0, cu_unsupported) \
    CALL(cudaGraphExternalSemaphoresSignalNodeGetParams, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphExternalSemaphoresSignalNodeGetParams, , 0, cu_unsupported) \
    CALL(cudaGraphExternalSemaphoresSignalNodeSetParams, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphExternalSemaphoresSignalNodeSetParams, , 0, cu_unsupported) \
    CALL(cudaGraphExternalSemaphoresWaitNodeGetParams, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphExternalSemaphoresWaitNodeGetParams, , 0, cu_unsupported) \
    CALL(cudaGraphExternalSemaphoresWaitNodeSetParams, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphExternalSemaphoresWaitNodeSetParams, , 0, cu_unsupported) \
    CALL(cudaGraphicsEGLRegisterImage, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphicsEGLRegisterImage, , 0, cu_unsupported) \
    CALL(cudaGraphicsGLRegisterBuffer, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphicsGLRegisterBuffer, , 0, cu_unsupported) \
    CALL(cudaGraphicsGLRegisterImage, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphicsGLRegisterImage, , 0, cu_unsupported) \
    CALL(cudaGraphicsMapResources, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphicsMapResources, , 0, cu_unsupported) \
    CALL(cudaGraphicsResourceGetMappedEglFrame, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphicsResourceGetMappedEglFrame, , 0, cu_unsupported) \
    CALL(cudaGraphicsResourceGetMappedMipmappedArray, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphicsResourceGetMappedMipmappedArray, , 0, cu_unsupported) \
    CALL(cudaGraphicsResourceGetMappedPointer, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphicsResourceGetMappedPointer, , 0, cu_unsupported) \
    CALL(cudaGraphicsResourceSetMapFlags, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphicsResourceSetMapFlags, , 0, cu_unsupported) \
    CALL(cudaGraphicsSubResourceGetMappedArray, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphicsSubResourceGetMappedArray, , 0, cu_unsupported) \
    CALL(cudaGraphicsUnmapResources, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphicsUnmapResources, , 0, cu_unsupported) \
    CALL(cudaGraphicsUnregisterResource, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphicsUnregisterResource, , 0, cu_unsupported) \
    CALL(cudaGraphicsVDPAURegisterOutputSurface, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphicsVDPAURegisterOutputSurface, , 0, cu_unsupported) \
    CALL(cudaGraphicsVDPAURegisterVideoSurface, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaGraphicsVDPAURegisterVideoSurface, , 0, cu_unsupported) \
    CALL(cudaImportExternalMemory, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaImportExternalMemory, , 0, cu_unsupported) \
    CALL(cudaImportExternalSemaphore, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaImportExternalSemaphore, , 0, cu_unsupported) \
    CALL(cudaIpcCloseMemHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaIpcCloseMemHandle, , 0, cu_unsupported) \
    CALL(cudaIpcGetEventHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaIpcGetEventHandle, , 0, cu_unsupported) \
    CALL(cudaIpcGetMemHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaIpcGetMemHandle, , 0, cu_unsupported) \
    CALL(cudaIpcOpenEventHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaIpcOpenEventHandle, , 0, cu_unsupported) \
    CALL(cudaIpcOpenMemHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaIpcOpenMemHandle, , 0, cu_unsupported) \
    CALL(cudaLaunchCooperativeKernelMultiDevice, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaLaunchCooperativeKernelMultiDevice, , 12, cu_unsupported) \
    CALL(cudaLibraryGetUnifiedFunction, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaLibraryGetUnifiedFunction, , 0, cu_unsupported) \
    CALL(cudaLogsCurrent, CLASS_OTHER, ANYTIME, 0) SYMBOL(cudaLogsCurrent, , 13, cu_unsupported) \
    CALL(cudaLogsDumpToFile, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaLogsDumpToFile, , 13, cu_unsupported) \
    CALL(cudaLogsDumpToMemory, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaLogsDumpToMemory, , 13, cu_unsupported) \
    CALL(cudaLogsRegisterCallback, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaLogsRegisterCallback, , 13, cu_unsupported) \
    CALL(cudaLogsUnregisterCallback, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaLogsUnregisterCallback, , 13, cu_unsupported) \
    CALL(cudaMemDiscardAndPrefetchBatchAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaMemDiscardAndPrefetchBatchAsync, , 13, cu_unsupported) \
        SYMBOL(cudaMemDiscardAndPrefetchBatchAsync, _ptsz, 13, cu_unsupported) \
    CALL(cudaMemDiscardBatchAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaMemDiscardBatchAsync, , 13, cu_unsupported) \
        SYMBOL(cudaMemDiscardBatchAsync, _ptsz, 13, cu_unsupported) \
    CALL(cudaMemPoolExportPointer, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaMemPoolExportPointer, , 0, cu_unsupported) \
    CALL(cudaMemPoolExportToShareableHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaMemPoolExportToShareableHandle, , 0, cu_unsupported) \
    CALL(cudaMemPoolImportFromShareableHandle, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaMemPoolImportFromShareableHandle, , 0, cu_unsupported) \
    CALL(cudaMemPoolImportPointer, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaMemPoolImportPointer, , 0, cu_unsupported) \
    CALL(cudaMemPrefetchBatchAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaMemPrefetchBatchAsync, , 13, cu_unsupported) \
        SYMBOL(cudaMemPrefetchBatchAsync, _ptsz, 13, cu_unsupported) \
    CALL(cudaMemcpy3DBatchAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaMemcpy3DBatchAsync, , 0, cu_unsupported) \
        SYMBOL(cudaMemcpy3DBatchAsync, _ptsz, 0, cu_unsupported) \
    CALL(cudaMipmappedArrayGetMemoryRequirements, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaMipmappedArrayGetMemoryRequirements, , 0, cu_unsupported) \
    CALL(cudaMipmappedArrayGetSparseProperties, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaMipmappedArrayGetSparseProperties, , 0, cu_unsupported) \
    CALL(cudaSetDoubleForDevice, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaSetDoubleForDevice, , 12, cu_unsupported) \
    CALL(cudaSetDoubleForHost, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaSetDoubleForHost, , 12, cu_unsupported) \
    CALL(cudaSignalExternalSemaphoresAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaSignalExternalSemaphoresAsync, , 0, cu_unsupported) \
        SYMBOL(cudaSignalExternalSemaphoresAsync, _ptsz, 0, cu_unsupported) \
        SYMBOL(cudaSignalExternalSemaphoresAsync, _v2, 12, cu_unsupported) \
        SYMBOL(cudaSignalExternalSemaphoresAsync, _v2_ptsz, 12, cu_unsupported) \
    CALL(cudaVDPAUGetDevice, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaVDPAUGetDevice, , 0, cu_unsupported) \
    CALL(cudaVDPAUSetVDPAUDevice, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaVDPAUSetVDPAUDevice, , 0, cu_unsupported) \
    CALL(cudaWaitExternalSemaphoresAsync, CLASS_OTHER, ANYTIME, 0) \
        SYMBOL(cudaWaitExternalSemaphoresAsync, , 0, cu_unsupported) \
        SYMBOL(cudaWaitExternalSemaphoresAsync, _ptsz, 0, cu_unsupported) \
        SYMBOL(cudaWaitExternalSemaphoresAsync, _v2, 12, cu_unsupported) \
        SYMBOL(cudaWaitExternalSemaphoresAsync, _v2_ptsz, 12, cu_unsupported)

/* clang-format on */
