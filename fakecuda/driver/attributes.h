/* The launch attributes that a stream or a kernel node keeps. `*kept` is to be freed. */
#pragma once

#include "fakecuda/driver/entry.h"

int attributes_get(union launch_value *const *kept, int id, union launch_value *value);
int attributes_set(union launch_value **kept, int id, const union launch_value *value);
int attributes_copy(union launch_value **kept, union launch_value *const *from);
