/* What the rest of the auditor may ask of audit.c. */
#pragma once

/* Loads libdecoygpu.so into the program, and finds one of its symbols. A failure ends the process.
 */
const void *audit_find_own_symbol(const char *name);
