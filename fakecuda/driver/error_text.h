/* The descriptions of errors. Callers hold the CUDA lock. */
#pragma once

#include "api/catalog.h"

/* NULL for a number that is no error. */
const char *error_text(enum api api, int code);
