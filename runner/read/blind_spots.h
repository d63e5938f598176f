/* Warns of what may have kept a program's GPU work away from the mock driver. */
#pragma once

#include "runner/read/reader.h"
#include "runner/util/json.h"

/* Devices that CUDA_VISIBLE_DEVICES hid. */
void blind_spots_add_hidden(json_t *report, const struct reader *readers, size_t count);

/* Programs that ran with the loaders' variables replaced, as noted in the run's folder. */
void blind_spots_add_replaced(json_t *report, const char *folder);
