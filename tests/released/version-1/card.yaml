version: 1
description: A small card
device:
  name: Stored card
  vendor: Nobody
  driver_version: "1.0"
  memory: 12 MiB
  max_alloc: 50%
  allocation: eager
  opencl: {max_compute_units: 2}
