version: 1
description: Code that checks both places copes with eager allocation
command: [../run-case, half-checked, fixed]
devices:
  - {memory: 64 MiB, allocation: eager}
expect:
  out_of_memory: {clCreateBuffer: 1}
