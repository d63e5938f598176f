version: 1
description: The devices that the in-process driver tests expect
devices:
  - profile: generic
  - {name: Second, vendor: Acme, type: accelerator, version: "1.2", memory: 1 GiB}
  - profile: gt640
