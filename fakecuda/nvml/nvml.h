/* NVML. It sees every device of the scenario, whatever CUDA_VISIBLE_DEVICES says, and the memory
 * that this process has taken through either API. Its functions return NVML's errors. */
#pragma once

#include "fakecuda/driver/entry.h"

int nvml_check(void);

/* 0 for a bad handle. */
device_set nvml_device_set(const void *device);
