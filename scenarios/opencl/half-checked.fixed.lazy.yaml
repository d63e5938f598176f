version: 1
description: Code that checks both places copes with lazy allocation
command: [../run-case, half-checked, fixed]
devices:
  - {memory: 64 MiB, allocation: lazy}
expect:
  out_of_memory: {clEnqueueWriteBuffer: 1}
