/* Asks NVRTC and nvJitLink for line information, with which a cubin keeps its PTX. */
#pragma once

#include "inject/freestanding.h"

#include <stdint.h>

bool line_info_is_for(const char *library_name);

/* What a reference to this symbol of such a library is to be bound to. */
uintptr_t line_info_wrap(const char *symbol, uintptr_t function);
