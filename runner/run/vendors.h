/* The folder of .icd files that a run's loaders read. */
#pragma once

#include "common/scenario/setup.h"

/* Creates `folder`, with an .icd file for each of the scenario's `drivers`, in their order. */
int vendors_register(const char *folder, const struct setup *setup, struct problem *problem);
