version: 1
description: When the copy fails, the allocation leaks
requires: nvcc
command: [../run-case, failed-copy, buggy]
faults:
  - {call: cudaMemcpy, error: cudaErrorInvalidValue}
expect:
  exit: 1
  leaks: {cuda.memory: 1}
