/* Compares the stacks of a report. */
#pragma once

#include "runner/util/json.h"

/* A hash, as the key of a table. */
struct hash_text {
    char text[20];
};

struct hash_text stacks_hash_text(uint64_t hash);

uint64_t stacks_hash_frame(uint64_t hash, const json_t *frame);

/* Of the innermost `depth` frames, or of all if there are fewer. */
uint64_t stacks_hash(uint64_t hash, json_t *stack, size_t depth);

/* How many frames the two share at their inner, or at their outer end. */
size_t stacks_inner_match(const json_t *a, const json_t *b);
size_t stacks_outer_match(const json_t *a, const json_t *b);

/* Frame `index`, counted from the outermost; NULL if there is none. */
json_t *stacks_outer_frame(const json_t *stack, size_t index);
