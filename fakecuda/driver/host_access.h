/* Names the allocation when the host faults on device memory. The signal then takes the course that
 * it would have taken. */
#pragma once

void host_access_watch(void);
