/* Sends the functions of a statically linked CUDA runtime to ours. NVIDIA's cannot run on a
 * stand-in driver, and nvcc links it in by default. */
#pragma once

#include <link.h>
#include <stdbool.h>

/* Whether the module has a runtime that patch_runtime would replace. */
bool patch_is_needed(const struct link_map *module);

/* For a module that is mapped, and whose constructors have not run. `landing` gets each call, with
 * the symbol's number in r11. */
void patch_runtime(const struct link_map *module, void (*landing)(void));
