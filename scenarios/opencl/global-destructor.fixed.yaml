version: 1
description: Releases in a global destructor are neither a crash nor a leak
command: [../run-case, global-destructor, fixed]
expect:
  counts:
    cl.buffer: {created: 2, destroyed: 2}
    cl.context: {created: 1, destroyed: 1}
