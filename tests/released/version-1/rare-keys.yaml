version: 1
command: ./program "one word"
devices:
  - {profile: gt640, type: accelerator, version: "1.2", max_alloc: 25%, allocation: eager}
  - {profile: h100, extensions: [cl_khr_fp64], cuda: {page_size: 4 KiB, multiprocessor_count: 4}}
drivers:
  - {name: broken, error: CL_OUT_OF_HOST_MEMORY}
  - {name: good, icd: 2.0, platforms: 2, devices: [0], version: "1.2", unloadable: false}
faults:
  - {call: alloc+launch, probability: 0.5, seed: 3, min_size: 1K, scope: a/*, process: program}
  - {call: cudaLaunchKernel, after: 2, effect: deferred, error: cudaErrorIllegalAddress}
  - {call: clFinish, effect: device-lost, occurrence: 2, then: create}
skip_kernel: [gemm*]
teardown: atexit
host_leaks: true
allow_no_gpu: yes
update_baseline: false
json: out.json
junit: out.xml
html: out.html
trace: out.txt
expect:
  exit: SIGSEGV
  unloads: 1
  drivers: {broken: {loads: 1, unloads: 1}}
