/* Tells the ledger of a release that the driver has turned down, so that the leak has its cause.
 * The caller holds the CUDA lock. */
#pragma once

#include "fakecuda/driver/entry.h"

void refusal_record(struct entry_state *release, int error);
