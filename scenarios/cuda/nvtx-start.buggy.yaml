version: 1
description: The library crashes as it starts, and the report has the stack and the last calls
command: [../run-case, nvtx-start, buggy]
requires: [nvcc]
expect:
  exit: SIGSEGV
  counts:
    cuda.memory: {created: 0}
