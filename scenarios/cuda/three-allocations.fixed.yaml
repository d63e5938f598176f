version: 1
description: All three are freed
requires: nvcc
command: [../run-case, three-allocations, fixed]
expect:
  counts:
    cuda.memory: {created: 3, destroyed: 3, peak_bytes: 192}
