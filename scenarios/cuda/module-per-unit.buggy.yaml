version: 1
description: Twelve work units leave twelve modules
requires: nvcc
command: [../run-case, module-per-unit, buggy]
expect:
  leaks: {cuda.module: 12}
