version: 1
description: Each module is unloaded
requires: nvcc
command: [../run-case, module-per-unit, fixed]
expect:
  counts:
    cuda.module: {created: 12, destroyed: 12, peak_live: 1}
