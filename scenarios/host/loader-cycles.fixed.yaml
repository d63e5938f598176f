version: 1
description: A loader that stays open starts once, and loses nothing
command: [../run-case, loader-cycles, fixed]
host_leaks: true
expect:
  loads: 1
  calls: {clIcdGetPlatformIDsKHR: 2}
