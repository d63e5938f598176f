version: 1
description: Without the pools and the thread library, main's object is the one finding
command: [../run-case, one-root, buggy]
host_leaks: true
suppress: [leak:ObjectPool, leak:one-root.so]
expect:
  leaks: {host: 1}
