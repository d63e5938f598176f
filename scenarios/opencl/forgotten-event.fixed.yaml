version: 1
description: The event is released after the wait
command: [../run-case, forgotten-event, fixed]
expect:
  counts:
    cl.event: {created: 1, destroyed: 1}
