/* Folds the symptoms of a sweep's runs into findings, one for each cause, and judges the sweep. It
 * works on the report alone, so merged shards give what one whole sweep would. */
#pragma once

#include "runner/util/json.h"

/* `evidence` is an object that keeps, for each symptom's site, what its earliest point showed.
 * `source` has that point's "fault" and "replay". */
void findings_keep_evidence(json_t *evidence, const char *site, uint64_t point, json_t *entry,
                            const json_t *source);

/* Sorts the report's "runs", and sets "findings", "points" and "unreached". */
void findings_gather(json_t *report, json_t *evidence);

/* Sets the verdict. */
void findings_conclude(json_t *report);

/* Whether the clean run ended as expected, with or without findings. */
bool findings_can_sweep(const json_t *clean);
