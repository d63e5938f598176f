version: 1
description: When the copy fails, the allocation is freed
requires: nvcc
command: [../run-case, failed-copy, fixed]
faults:
  - {call: cudaMemcpy, error: cudaErrorInvalidValue}
expect:
  exit: 1
  counts:
    cuda.memory: {created: 1, destroyed: 1}
