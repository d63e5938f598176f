version: 1
description: With each volume released, all six load
command: [../run-case, volume-viewer, fixed]
devices:
  - profile: gt640
expect:
  out_of_memory: none
  counts:
    cl.image: {created: 6, destroyed: 6, peak_live: 1, peak_bytes: 500 MiB}
