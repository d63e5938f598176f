version: 1
description: The reset sweeps the allocation away, and the free is misuse
requires: nvcc
command: [../run-case, free-after-reset, buggy]
expect:
  leaks: {cuda.memory: 1}
  misuse: {double-release: 1}
