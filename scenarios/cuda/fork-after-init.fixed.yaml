version: 1
description: The parent waits until it has forked
requires: nvcc
command: [../run-case, fork-after-init, fixed]
expect:
  processes: 2
