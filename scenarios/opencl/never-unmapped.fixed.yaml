version: 1
description: Each frame is unmapped
command: [../run-case, never-unmapped, fixed]
expect:
  counts:
    cl.mapping: {created: 20, destroyed: 20, peak_live: 1}
