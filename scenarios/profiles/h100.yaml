# What the card answers with driver 580.178.04.
version: 1
description: NVIDIA H100 with 80 GB, which charges memory at first use
device:
  name: NVIDIA H100 80GB HBM3
  vendor: NVIDIA Corporation
  type: gpu
  version: OpenCL 3.0 CUDA
  driver_version: 580.178.04
  memory: 85017493504
  max_alloc: 25%
  allocation: lazy
  extensions:
    - cl_khr_byte_addressable_store
    - cl_khr_global_int32_base_atomics
    - cl_khr_global_int32_extended_atomics
    - cl_khr_local_int32_base_atomics
    - cl_khr_local_int32_extended_atomics
    - cl_khr_int64_base_atomics
    - cl_khr_int64_extended_atomics
    - cl_khr_3d_image_writes
    - cl_khr_fp64
  opencl:
    vendor_id: 0x10de
    max_compute_units: 132
    max_clock_frequency: 1980
    partition_max_sub_devices: 1
    max_work_item_size_z: 64
    max_parameter_size: 32764
    max_samplers: 32
    max_read_image_args: 256
    max_write_image_args: 32
    max_read_write_image_args: 0
    image2d_max_width: 32768
    image2d_max_height: 32768
    image3d_max_width: 16384
    image3d_max_height: 16384
    image3d_max_depth: 16384
    image_max_buffer_size: 268435456
    mem_base_addr_align: 4096 # bits
    global_mem_cache_size: 4325376
    max_constant_args: 9
    local_mem_size: 48 KiB
    error_correction_support: 1
    profiling_timer_resolution: 1000
    execution_capabilities: 0x1 # no native kernels
    svm_capabilities: 0x1 # coarse-grained buffers
  cuda:
    page_size: 2 MiB
    pool_chunk: 32 MiB
    context_cost: 548995072
    first_context_cost: 552402944
    any_architecture: false
    multiprocessor_count: 132
    clock_rate: 1980000 # kHz
    ecc_enabled: 1
