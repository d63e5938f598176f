/* Finds the executable or library that holds an address, and enters it in the ledger, so that its
 * frames can be named after it is gone. Callers hold the tracker lock. */
#pragma once

#include "common/format/ledger_format.h"

enum module_role {
    MODULE_LIBRARY,
    MODULE_PROGRAM,
    MODULE_C_RUNTIME,
    MODULE_LOADER,
    MODULE_OURS,
};

struct module {
    uintptr_t start, end, bias;
    enum module_role role;
    cell_id entry;
};

/* False for code that belongs to no module, such as a JIT compiler's. */
bool modules_find(uintptr_t address, struct module *module);

/* For one that may be gone. `build_id` is empty if it is unknown. */
cell_id modules_enter(const char *path, const char *build_id);

/* Whether a library was unloaded since the last call; what modules_find said is then void. */
bool modules_changed(void);

void modules_forget(void);

/* The absolute path of the file that is mapped at `address`, to be freed; or NULL. Needs no lock.
 */
char *modules_path_at(uintptr_t address);

/* The addresses that the dynamic linker occupies. Needs no lock. */
void modules_find_linker(uintptr_t *start, uintptr_t *end);

/* Whether the address is in one of decoygpu's libraries. Needs no lock. */
bool modules_is_ours(uintptr_t address);
