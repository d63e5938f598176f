version: 1
description: Two references and one release leave the buffer alive
command: [../run-case, extra-retain, buggy]
expect:
  leaks: {cl.buffer: 1}
  counts:
    cl.buffer: {created: 1, live_bytes: 4096}
