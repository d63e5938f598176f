/* Text inside XML and HTML. */
#pragma once

#include <stdio.h>

/* Safe between tags and in a quoted attribute. Characters that XML forbids, and bytes that are not
 * UTF-8, become U+FFFD. */
void markup_put(FILE *out, const char *text);

/* As markup_put, between two pieces of markup that are written as they are. */
void markup_wrap(FILE *out, const char *before, const char *text, const char *after);
