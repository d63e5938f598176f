version: 1
description: Nothing leaks, but the events grow with each step
command: [../run-case, event-list, buggy]
iteration: clFinish
expect:
  growth: {cl.event: 1}
  counts:
    cl.event: {created: 100, peak_live: 100, live: 0}
