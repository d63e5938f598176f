version: 1
description: The wrapper's release is the second, and does no harm
command: [../run-case, double-release, buggy]
expect:
  misuse: {double-release: 1}
  counts:
    cl.buffer: {created: 1, destroyed: 1}
