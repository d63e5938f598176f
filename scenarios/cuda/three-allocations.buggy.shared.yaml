version: 1
description: The same, with the shared runtime
requires: nvcc
command: [../run-case, three-allocations, buggy]
env: {NVCCFLAGS: -cudart shared}
expect:
  leaks: {cuda.memory: 2}
  counts:
    cuda.memory: {created: 3, destroyed: 1, peak_bytes: 192, live_bytes: 128}
