/* Where the patched functions of a static CUDA runtime jump to. Our library cannot be loaded while
 * they are patched, inside the dynamic linker, so the first call loads it. x86-64 only. */
#pragma once

#include <stdint.h>

/* The address of code that takes the symbol's number in r11, and goes on to its entry point in the
 * runtime of this major version. */
uintptr_t landing_for(unsigned version);
