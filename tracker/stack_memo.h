/* Unwinding takes microseconds, so each stack is unwound once and then recognised by its return
 * addresses. A machine that keeps those off the stack fails the check in memo_learn, and unwinds
 * every time. Callers hold the tracker lock. */
#pragma once

#include "common/format/ledger_format.h"

#define MOST_WALKED (MAX_FRAMES + 16)

struct step {
    const uintptr_t *slot; /* where the return address lies */
    uintptr_t address;
};

struct known_stack {
    cell_id id;      /* 0 if the stack is not known */
    bool unloadable; /* a frame lies in a library, so an unload can change what it means */
};

void memo_learn(const struct step *steps, size_t depth, struct known_stack stack);
struct known_stack memo_recall(const uintptr_t *first_slot);
void memo_clear(void);
