/* Mapped regions. Each is an object that holds its buffer or image until it is unmapped.
 * Functions take the ICD lock. */
#pragma once

#include "icd/mem.h"

cl_uint mapping_count(cl_mem mem);
