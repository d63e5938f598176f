/* Mapped regions. Each is an object that holds its buffer or image until it is unmapped. */
#pragma once

#include "icd/mem.h"

cl_uint mapping_count(cl_mem mem);
