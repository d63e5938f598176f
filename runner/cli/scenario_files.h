/* The scenario files that a command line names. */
#pragma once

#include "common/util/text.h"

/* Adds each operand that is a file, and the .yaml and .yml files under each that is a folder, in
 * order of name. Profiles and hidden files in a folder are passed over. Finding none is an error.
 */
int scenario_files_gather(struct text_list *files, const struct text_list *operands,
                          struct problem *problem);
