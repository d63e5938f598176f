version: 1
description: The wrapper takes over the first reference
command: [../run-case, extra-retain, fixed]
expect:
  counts:
    cl.buffer: {created: 1, destroyed: 1}
