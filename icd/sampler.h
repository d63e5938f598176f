/* Samplers. Constant once made. */
#pragma once

#include "icd/context.h"

struct _cl_sampler {
    struct object object;
    cl_sampler backend;
    struct properties properties;
    cl_uint settings[3]; /* by query, from CL_SAMPLER_NORMALIZED_COORDS */
    struct inflight *inflight;
};

extern struct handle_type samplers;
