version: 1
description: Only the wrapper releases
command: [../run-case, double-release, fixed]
expect:
  counts:
    cl.buffer: {created: 1, destroyed: 1}
