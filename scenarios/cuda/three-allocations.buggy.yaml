version: 1
description: Two of three allocations leak, in a program built with nvcc's defaults
requires: nvcc
command: [../run-case, three-allocations, buggy]
expect:
  leaks: {cuda.memory: 2}
  counts:
    cuda.memory: {created: 3, destroyed: 1, peak_bytes: 192, live_bytes: 128}
