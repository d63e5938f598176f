/* The tables that handles point to. Constant once made. */
#pragma once

#include "icd/handle.h"

/* For this major version of cl_khr_icd. Under --trace each call goes through the tracer. */
const cl_icd_dispatch *dispatch_table(unsigned icd_major);

/* What that table has for the call with this name; NULL if there is none. */
void *dispatch_find(const char *name);
