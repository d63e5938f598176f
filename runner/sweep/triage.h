/* Groups the new findings of a sweep's runs by cause, so that one bug is reported once, and judges
 * the sweep. It works on the report alone, so merged shards give what one whole sweep would. */
#pragma once

#include "runner/util/json.h"

/* Keeps in the table `evidence` one example for each site: the finding `entry` of the earliest
 * point that showed it. `source` has that point's "fault" and "replay". */
void triage_keep_evidence(json_t *evidence, const char *site, uint64_t point, json_t *entry,
                          const json_t *source);

/* Sorts the report's "runs", and sets "findings", "points" and "unreached". */
void triage_group_findings(json_t *report, json_t *evidence);

/* Sets the verdict. */
void triage_conclude(json_t *report);

/* Whether the clean run ended as expected, with or without findings. */
bool triage_can_sweep(const json_t *clean);
