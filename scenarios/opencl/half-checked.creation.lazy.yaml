version: 1
description: Code that checks only the creation gives up under lazy allocation
command: [../run-case, half-checked, buggy, creation]
devices:
  - {memory: 64 MiB, allocation: lazy}
expect:
  out_of_memory: {clEnqueueWriteBuffer: 1}
  exit: 1
  leaks: {cl.context: 1, cl.queue: 1, cl.buffer: 2}
