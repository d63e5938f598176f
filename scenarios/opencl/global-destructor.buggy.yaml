version: 1
description: Late releases count, and only the forgotten buffer leaks
command: [../run-case, global-destructor, buggy]
expect:
  leaks: {cl.buffer: 1}
  counts:
    cl.buffer: {created: 2, destroyed: 1, live_bytes: 1024}
