/* A scenario's `expect`. Plain data; no locking. */
#pragma once

#include "common/format/ledger_format.h"
#include "common/scenario/document.h"
#include "common/scenario/setup.h"

enum comparison { EQUAL, AT_MOST, AT_LEAST, UNEQUAL, BELOW, ABOVE };

/* A comparison such as "<= 3". Zeroed, it means "exactly 0" in list_bounds and "anything"
 * elsewhere. */
struct bound {
    bool given;
    enum comparison comparison;
    uint64_t value;
};

/* How many entries one list of the report must have, for each kind, misuse type or call. */
struct list_bounds {
    bool ignored, given;
    struct bound bounds[CALL_COUNT];
};

enum expect_list {
    EXPECT_LEAKS,
    EXPECT_MISUSE,
    EXPECT_UNSUPPORTED,
    EXPECT_ABANDONED, /* from here on, ignored by default */
    EXPECT_OUT_OF_MEMORY,
    EXPECT_GROWTH,
    EXPECT_LIST_COUNT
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
    struct list_bounds lists[EXPECT_LIST_COUNT];
    struct bound processes, calls[CALL_COUNT];
    struct load_bounds all_vendors, vendors[MAX_VENDORS];
    struct count_bounds counts, device_counts[MAX_DEVICES];
};

extern const char *const count_field_names[COUNT_FIELD_COUNT];

/* The list's key in `expect`, and the names that its bounds are indexed by. */
const char *expect_list_key(enum expect_list list);
struct names expect_list_names(enum expect_list list);

int expect_read(struct expect *expect, struct document *document, const yaml_node_t *node,
                const struct setup *setup);

bool expect_is_about_host(const struct expect *expect);

/* `signal` is 0 if the command exited with `code`. */
bool expect_allows_exit(const struct expect *expect, int code, int signal);

bool bound_holds(struct bound bound, uint64_t actual);

/* "", or "<= " and the like. */
const char *bound_operator(struct bound bound);
