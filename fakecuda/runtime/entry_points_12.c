/* The entry points of libcudart.so.12. */
#define RUNTIME 12
#define ENTRY_POINTS decoygpu_private_cudart12
#include "fakecuda/runtime/entry_points.h"
