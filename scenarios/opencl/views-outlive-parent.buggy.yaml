version: 1
description: The views are the direct leaks, and the parent's bytes count once
command: [../run-case, views-outlive-parent, buggy]
expect:
  leaks: {cl.sub_buffer: 1, cl.image: 1}
  counts:
    cl.buffer: {live: 1, live_bytes: 1 MiB}
    cl.sub_buffer: {live_bytes: 0}
    cl.image: {live_bytes: 0}
