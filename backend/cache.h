/* Tells whether pocl's cache folder can take the files of a build; pocl itself does not say why a
 * build failed. No locking. */
#pragma once

#include "common/util/problem.h"

/* If it cannot, appends the cause and some advice to `problem`, and returns a negative errno. */
int cache_check(struct problem *problem);
