/* The text by which a baseline knows a finding. It has no line numbers, so it survives edits.
 * Results are to be freed. */
#pragma once

#include "common/util/problem.h"
#include "runner/util/json.h"

/* "leak cl.buffer clCreateBuffer: load <- main". */
char *baseline_key(json_t *finding, const char *type);

/* Its key among the lines of a file of the first format, which may lack the user's frames. NULL if
 * there is none. */
char *baseline_key_first_format(json_t *lines, json_t *finding, const char *type);

/* For what a sweep finds when the call `fault` fails:
 * "leak cl.buffer clCreateBuffer when clFinish fails: load <- main; failed in load <- main". */
char *baseline_key_with_fault(json_t *finding, const char *type, json_t *fault);

/* The call that such a key names as failed; negative for any other key. */
int baseline_key_failed_call(const char *key);

/* The key that a file's line stands for. NULL on failure. */
char *baseline_key_parse(char *line, struct problem *problem);
