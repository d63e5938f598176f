/* Turns a run's ledgers into its account: the report's counts, leaks and incidents, before any of
 * it is judged. docs/report.md describes the members. */
#pragma once

#include "common/scenario/setup.h"
#include "runner/read/reader.h"
#include "runner/util/json.h"

#define REPORT_SCHEMA 1

/* The members that "counts" has for each kind of object. */
extern const struct member account_count_members[COUNT_FIELD_COUNT];

/* An empty report, with every member in its final order. */
json_t *account_start(const struct setup *setup);

/* Sorts `readers` by command line and start time, and adds their ledgers to the report. */
void account_add(json_t *report, struct reader *readers, size_t count, const struct setup *setup);

/* Whether the run made a GPU object or launched a kernel. */
bool account_shows_work(const json_t *report);

/* Appends the message, unless it is empty or the list has it already. */
void account_add_message(json_t *list, const char *message);

/* Records a failure of decoygpu's own, which makes the exit status 125. */
void account_add_error(json_t *report, const char *message);

/* Adds the scenario's, which hold for every process. Any other that account_add then finds in a
 * ledger is that process's own. */
void account_add_suppressions(json_t *report, const struct text_list *suppressions);
