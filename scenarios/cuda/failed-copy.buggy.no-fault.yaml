version: 1
description: While the copy succeeds, the bug does not show
requires: nvcc
command: [../run-case, failed-copy, buggy]
expect:
  counts:
    cuda.memory: {created: 1, destroyed: 1}
