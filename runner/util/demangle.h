/* Function names as people read them. Results are to be freed. */
#pragma once

/* Also drops what the optimiser appends to a symbol, such as ".constprop.0". */
char *demangle(const char *symbol);

/* With "<...>" in place of template arguments. */
char *demangle_fold_templates(const char *name);

/* Without return type, template arguments and parameters: "Pool::grow". */
char *demangle_bare(const char *name);
