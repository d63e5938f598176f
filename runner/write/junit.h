/* A report as JUnit XML. */
#pragma once

#include "runner/util/output.h"

output_writer junit_write;
