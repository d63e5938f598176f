/* The runtime's copies, turned into the driver's. */
#pragma once

#include "api/cuda_runtime_types.h"
#include "fakecuda/driver/transfer.h"

int runtime_translate_copy(const struct runtime_copy *given, struct copy *copy);
int runtime_describe_copy(const struct copy *copy, struct runtime_copy *result);
