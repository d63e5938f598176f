version: 1
description: The parent goes with its last view
command: [../run-case, views-outlive-parent, fixed]
expect:
  counts:
    cl.buffer: {created: 1, destroyed: 1}
