/* pocl and LLVM end the process when they cannot go on, as on a full disk. That would run the
 * program's exit handlers with pocl's locks held, or pass for the program's own crash. Here it
 * becomes an internal error with its cause. No locking. */
#pragma once

#include <link.h>

typedef void llvm_install_handler(void (*handler)(const char *reason));

/* Call it once, before pocl starts. `install` is LLVMInstallFatalErrorHandler, or NULL. */
void failure_intercept(const struct link_map *library, llvm_install_handler *install);
