/* All that the library which a loader opens needs from libdecoygpu. That library is only a shim, so
 * that it can be unloaded while the ledger goes on. Not a public interface. */
#pragma once

#include "api/opencl_headers.h"
#include "core/base.h"

EXPORTED const cl_icd_dispatch *decoygpu_private_icd(void);
