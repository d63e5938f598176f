version: 1
description: >
  Debian 12's ocl-icd 2.3.1 loses 78 bytes in 3 blocks with each of ten cycles, and never unloads
  the driver
command: [../run-case, loader-cycles, buggy]
drivers: [{icd: 1.0}]
host_leaks: true
expect:
  leaks: {host: 10}
  counts:
    host: {live: 30, live_bytes: 780}
  loads: 1
  unloads: 0
  calls: {clIcdGetPlatformIDsKHR: 20}
