version: 1
description: Two roots; the 33 blocks of the engine and its pools are folded under one of them
command: [../run-case, one-root, buggy]
host_leaks: true
expect:
  leaks: {host: 2}
  counts:
    host: {live: 35, live_bytes: 21568}
