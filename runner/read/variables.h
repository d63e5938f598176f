/* What a file's symbols and DWARF say about its variables. */
#pragma once

#include "common/format/ledger_format.h"

/* The global at an address, or the thread-local at an offset; to be freed. NULL if it has no name.
 */
char *variables_name(const struct module_entry *module, uint64_t offset, bool is_thread_local);

enum slot_use {
    SLOT_UNKNOWN,  /* the function has no variables in DWARF */
    SLOT_LEFTOVER, /* padding, or a variable whose scope has ended, as an inlined function's does */
    SLOT_VARIABLE,
};

/* For a KEEPER_STACK. `*name` is set, and borrowed, if the variable has one. */
enum slot_use variables_in_slot(const struct module_entry *module,
                                const struct keeper_entry *keeper, const char **name);
