version: 1
description: NVTX starts with decoygpu attached; the rule can fire only inside its range
command: [../run-case, nvtx-start, fixed]
requires: [nvcc]
faults:
  - {call: cudaMalloc, scope: upload}
