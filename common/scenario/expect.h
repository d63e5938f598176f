/* A scenario's `expect`. Plain data; no locking. */
#pragma once

#include "common/format/ledger_format.h"
#include "common/scenario/document.h"
#include "common/scenario/setup.h"

enum comparison { EQUAL, AT_MOST, AT_LEAST, UNEQUAL, BELOW, ABOVE };

/* Zeroed, it stands for "exactly 0" in a tally and for "anything" elsewhere. */
struct bound {
    bool given;
    enum comparison comparison;
    uint64_t value;
};

/* How many of each name there must be; the names are kinds, misuse types or calls. */
struct tally {
    bool ignored, given;
    struct bound bounds[CALL_COUNT];
};

enum tally_id {
    TALLY_LEAKS,
    TALLY_MISUSE,
    TALLY_UNSUPPORTED,
    TALLY_ABANDONED, /* from here on, ignored by default */
    TALLY_OUT_OF_MEMORY,
    TALLY_GROWTH,
    TALLY_COUNT
};

struct count_bounds {
    struct bound bounds[KIND_COUNT][COUNT_FIELD_COUNT];
};

struct load_bounds {
    struct bound loads, unloads;
};

enum exit_rule { EXIT_CODE, EXIT_NONZERO, EXIT_ANY, EXIT_SIGNAL };

struct expect {
    enum exit_rule exit_rule;
    int exit_value;
    struct tally tallies[TALLY_COUNT];
    struct bound processes, calls[CALL_COUNT];
    struct load_bounds all_vendors, vendors[MAX_VENDORS];
    struct count_bounds counts, device_counts[MAX_DEVICES];
};

extern const char *const count_field_names[COUNT_FIELD_COUNT];

/* The tally's key in `expect`, which is also its list's name in the report. */
const char *tally_key(enum tally_id tally);
struct names tally_names(enum tally_id tally);

int expect_read(struct expect *expect, struct document *document, const yaml_node_t *node,
                const struct setup *setup);

bool expect_is_about_host(const struct expect *expect);

/* `signal` is 0 if the command exited with `code`. */
bool expect_allows_exit(const struct expect *expect, int code, int signal);

bool bound_holds(struct bound bound, uint64_t actual);

/* "", or "<= " and the like. */
const char *bound_operator(struct bound bound);
