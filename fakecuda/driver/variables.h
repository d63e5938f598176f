/* The memory of an image's variables. It is made on first need, and is not charged. */
#pragma once

#include "fakecuda/driver/module.h"

/* Either output may be NULL. */
int module_variable(struct module *module, const char *name, address *start, size_t *size);
int library_managed(struct library *library, const char *name, address *start, size_t *size);

/* `regions` has a place for each variable, and may be NULL. */
void variables_drop(struct region **regions, const struct image *image);

/* Makes them, unless they are there. `module` may be NULL, for the managed ones alone. */
int variables_place(struct library *library, struct module *module);

/* Of the image's variable, once they are placed. */
address variables_address(const struct module *module, size_t index);
