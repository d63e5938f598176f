/* What libdecoygpu.so offers the library that --host-leaks preloads. Not a public interface. */
#pragma once

#include "common/util/base.h"

struct host_services {
    void (*start)(void);
    void (*before_unload)(void);
};

EXPORTED const struct host_services *decoygpu_private_host(void);
