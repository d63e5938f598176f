/* --host-leaks. LeakSanitizer is asked after the program's last destructor, and each block that it
 * finds becomes an object of the kind `host` in the ledger. Takes the core lock. */
#pragma once

#include "core/base.h"

/* Names the command's own process, which is checked even if it makes no GPU call. */
#define COMMAND_PID_VARIABLE "DECOYGPU_COMMAND_PID"

void host_leaks_check(void);

/* For the preloaded library, inject/host.c. Not a public interface. */
struct host_services {
    void (*start)(void);
    void (*before_unload)(void);
};

EXPORTED const struct host_services *decoygpu_private_host(void);
