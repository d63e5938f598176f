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

/* Sets an argument of pocl's kernel. `renamed` tells that its type hides behind a typedef. */
cl_int sampler_give(cl_sampler sampler, cl_kernel target, cl_uint index, bool renamed);
