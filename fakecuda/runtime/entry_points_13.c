/* The entry points of libcudart.so.13. */
#define RUNTIME 13
#define ENTRY_POINTS decoygpu_private_cudart13
#include "fakecuda/runtime/entry_points.h"
