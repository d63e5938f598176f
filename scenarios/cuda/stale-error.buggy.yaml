version: 1
description: Sound work fails with the error that was handled before it
requires: nvcc
command: [../run-case, stale-error, buggy]
devices:
  - memory: 64 MiB
expect:
  out_of_memory: {cudaMalloc: 1}
  exit: 1
