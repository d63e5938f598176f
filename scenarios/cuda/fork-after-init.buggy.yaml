version: 1
description: The worker cannot start the driver that its parent started
requires: nvcc
command: [../run-case, fork-after-init, buggy]
expect:
  exit: 1
  misuse: {use-after-fork: 1}
  processes: 2
