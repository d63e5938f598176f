version: 1
description: With a driver that is gone by then, the destructor's calls are reported
command: [../run-case, global-destructor, buggy]
teardown: atexit
expect:
  leaks: {cl.buffer: 1}
  misuse: {late-call: 4}
