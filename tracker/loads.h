/* The log of every library that has been in this process, for naming bare addresses after it is
 * gone. The lock that dl_iterate_phdr holds guards it. */
#pragma once

#include "common/util/base.h"

struct load {
    uintptr_t start, end, bias; /* of its code */
    struct load *earlier;
    char path[];
};

/* Adds those that are loaded now. */
void loads_note(void);

/* For an address inside a call instruction; NULL if it was in no library. */
const struct load *loads_find(uintptr_t address);
