version: 1
description: The handled error is cleared
requires: nvcc
command: [../run-case, stale-error, fixed]
devices:
  - memory: 64 MiB
expect:
  out_of_memory: {cudaMalloc: 1}
