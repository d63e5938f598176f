version: 1
description: Code that checks only the enqueue gives up under eager allocation
command: [../run-case, half-checked, buggy, enqueue]
devices:
  - {memory: 64 MiB, allocation: eager}
expect:
  out_of_memory: {clCreateBuffer: 1}
  exit: 1
  leaks: {cl.context: 1, cl.queue: 1, cl.buffer: 1}
