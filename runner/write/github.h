/* Workflow commands that make GitHub Actions show a failure beside its line of source. */
#pragma once

#include "runner/util/json.h"

/* Prints nothing outside GitHub Actions, or for a report that passed. */
void github_annotate(json_t *report);
