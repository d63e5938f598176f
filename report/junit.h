/* A report as JUnit XML. */
#pragma once

#include "report/output.h"

output_writer junit_write;
