/* The folder of .icd files that a run's loaders read. */
#pragma once

#include "common/scenario/setup.h"

/* Makes `folder`, with a driver for each of the scenario's, in their order. */
int vendors_register(const char *folder, const struct setup *setup, struct problem *problem);
