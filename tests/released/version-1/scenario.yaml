version: 1
description: For tests/programs/eventful.c
command: [./program]
requires: [sh]
env: {UNUSED: 1}
devices:
  - {profile: card.yaml, count: 2, reserved: 2 MB, limits: {cl.event: 10}}
faults:
  - {call: clFinish, nth: 2, error: CL_OUT_OF_RESOURCES}
  - sync,every=5,times=1,device=0,from=main
iteration: clFinish
warm_up: 1
kernels: run
timeout: 5m
grace: 500ms
suppress: [unsupported:^clCreateFromGL]
suppressions: [suppressions.txt]
baseline: baseline.txt
expect:
  exit: 0
  leaks: {cl.buffer: 10}
  misuse: {use-after-release: 1}
  unsupported: none
  abandoned: none
  out_of_memory: {clCreateBuffer: 3}
  growth: ignore
  processes: 1
  calls: {clFinish: 12, clCreateBuffer: any}
  loads: ">= 1"
  counts:
    cl.buffer: {created: 11, destroyed: 1, live: 10, peak_live: 10, peak_bytes: "<= 10 MiB"}
  devices:
    1: {cl.buffer: {live_bytes: 10 MiB}}
