/* A report as one page, with no script and nothing to fetch. */
#pragma once

#include "runner/util/output.h"

output_writer html_write;
