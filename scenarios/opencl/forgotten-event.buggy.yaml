version: 1
description: The event is the one direct leak, and it holds the queue and the context
command: [../run-case, forgotten-event, buggy]
expect:
  leaks: {cl.event: 1}
  counts:
    cl.queue: {live: 1}
    cl.context: {live: 1}
    cl.kernel: {created: 1, live: 0}
    cl.buffer: {created: 1, live: 0}
