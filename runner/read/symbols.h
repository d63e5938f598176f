/* Names an address of an executable or library from its file: DWARF if there is any, then the
 * symbol table, then only the offset. Files stay open, and answers are kept. */
#pragma once

#include "runner/util/json.h"

#include <elfutils/libdwfl.h>

/* The frames at that address, innermost first: more than one if calls were inlined. A file whose
 * build id has changed is not read. The list is borrowed. */
json_t *symbols_name(const char *path, const char *build_id, uint64_t offset);

/* What libdw has for such an address. Each pointer is NULL if it is unknown. */
struct code_place {
    Dwfl_Module *module;
    Dwarf_Die *unit, *function;
    Dwarf_Addr address;
};

struct code_place symbols_locate(const char *path, const char *build_id, uint64_t offset);
