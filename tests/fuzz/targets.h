/* A fuzz target for each parser. It aborts if the parser breaks a promise. FUZZ_TARGET names the
 * one to use. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void print_target_names(void);
