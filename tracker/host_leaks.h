/* --host-leaks. LeakSanitizer is asked after the program's last destructor, and each block that it
 * finds becomes an object of the kind `host` in the ledger. Takes the tracker lock. */
#pragma once

void host_leaks_check(void);
