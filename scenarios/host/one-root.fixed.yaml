version: 1
description: Only the thread library's block is left, and that is suppressed
command: [../run-case, one-root, fixed]
host_leaks: true
suppress: [leak:one-root.so]
expect:
  counts:
    host: {live: 1, live_bytes: 192}
