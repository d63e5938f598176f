/* Fault points: the places from which calls are made, named in a way that holds from one run to the
 * next, and listed for a sweep. Callers hold the tracker lock. */
#pragma once

#include "tracker/call.h"

/* Counts a call that has reached the fault gate. */
void points_note(struct call *call);

/* Whether one of a rule's sites names this call's stack or its innermost frames, with or without
 * this process's command line. */
bool points_is_at(struct call *call, const struct rule *rule);

/* The N with which a rule that has no filter would fail this call. */
uint64_t points_plain_nth(const struct call *call);

/* This process's place, from 1, among those that have asked about this rule. */
uint64_t points_process_rank(size_t rule);

void points_forget(void);
