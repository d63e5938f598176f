/* The variables that lead a process to the mock driver. For a program that runs with some of them
 * replaced, the run's folder gets an empty file: the prefix, eight hexadecimal digits with a bit
 * for each such variable, and the program's name. */
#pragma once

#include "common/util/base.h"

#define REPLACED_FILE_PREFIX "replaced-"
#define VENDORS_FOLDER "/vendors"

enum loader_variable {
    VARIABLE_ICD_VENDORS,
    VARIABLE_ICD_FILENAMES,
    VARIABLE_LIBRARY_PATH,
    VARIABLE_AUDIT,
    VARIABLE_PRELOAD,
    VARIABLE_RUN_FOLDER,
    VARIABLE_COUNT
};

static const char *const loader_variables[VARIABLE_COUNT] = {
    "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "LD_LIBRARY_PATH",
    "LD_AUDIT",        "LD_PRELOAD",        RUN_FOLDER_VARIABLE};
