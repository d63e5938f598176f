version: 1
description: Four forgotten volumes fill a GT 640, and the fifth write fails
command: [../run-case, volume-viewer, buggy]
devices:
  - profile: gt640
expect:
  exit: 1
  leaks: {cl.image: 4}
  out_of_memory: {clEnqueueWriteImage: 1}
  counts:
    cl.image: {created: 5, destroyed: 1, live_bytes: 1820 MiB}
