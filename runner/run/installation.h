/* The files that belong to this copy of the command. */
#pragma once

#include "common/util/locate.h"
#include "common/util/problem.h"

/* The absolute path, to be freed; NULL if the file is not there. */
char *installation_find(enum place place, const char *name, struct problem *problem);
