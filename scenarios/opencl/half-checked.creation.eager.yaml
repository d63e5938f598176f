version: 1
description: Code that checks only the creation copes with eager allocation
command: [../run-case, half-checked, buggy, creation]
devices:
  - {memory: 64 MiB, allocation: eager}
expect:
  out_of_memory: {clCreateBuffer: 1}
