version: 1
description: The list levels off
command: [../run-case, event-list, fixed]
iteration: clFinish
expect:
  growth: none
  counts:
    cl.event: {created: 100, peak_live: 9, live: 0}
