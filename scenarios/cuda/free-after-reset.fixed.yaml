version: 1
description: The free comes first
requires: nvcc
command: [../run-case, free-after-reset, fixed]
expect:
  counts:
    cuda.memory: {created: 1, destroyed: 1}
