/* Finds a word that a user typed in a table of names, and suggests the nearest when it is not
 * there. Letter case and the choice of '-' or '_' don't matter. No locking. */
#pragma once

#include "common/util/problem.h"

/* Any array whose rows are, or start with, a string. */
struct names {
    const void *rows;
    size_t count, stride;
};

#define SOME_NAMES(rows, count) ((struct names){(rows), (count), sizeof *(rows)})
#define NAMES(rows) SOME_NAMES(rows, COUNT_OF(rows))

const char *names_at(struct names names, size_t index);
bool names_equal(const char *a, const char *b);

/* The row's index, or a negative number. */
int names_find(struct names names, const char *word);

/* As names_find, but a miss sets `problem`. `what` is a noun, such as "call". */
int names_choose(struct names names, const char *what, const char *word, struct problem *problem);

/* Always fails, with the message of a miss. */
int names_unknown(struct names names, const char *what, const char *word, struct problem *problem);
