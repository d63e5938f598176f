/* Turns a run's ledgers into the facts of its report. docs/report.md describes the members. */
#pragma once

#include "common/scenario/setup.h"
#include "runner/read/reader.h"
#include "runner/util/json.h"

#define REPORT_SCHEMA 1

/* The members that "counts" has for each kind of object. */
extern const struct member account_count_members[COUNT_FIELD_COUNT];

/* A report of no process yet, with every member in its place. */
json_t *account_start(const struct setup *setup);

/* Puts the readers in the report's order, and adds what they hold. */
void account_add(json_t *report, struct reader *readers, size_t count, const struct setup *setup);

/* Unless the list has it already. */
void account_add_message(json_t *list, const char *message);

/* Something went wrong on our side, which makes the verdict an error. */
void account_add_error(json_t *report, const char *message);

/* Adds an entry to "suppressions" for each text that has none yet. Takes ownership of `texts`. */
void account_add_suppressions(json_t *report, json_t *texts);
