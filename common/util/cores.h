/* How many cores this process may run on. */
#pragma once

#include <sched.h>

/* `otherwise` is the answer if the system gives none. */
static inline unsigned cores_allowed(unsigned otherwise)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores)
                                                           : otherwise;
}
