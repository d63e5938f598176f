version: 1
description: Code that checks only the enqueue copes with lazy allocation
command: [../run-case, half-checked, buggy, enqueue]
devices:
  - {memory: 64 MiB, allocation: lazy}
expect:
  out_of_memory: {clEnqueueWriteBuffer: 1}
