/* A fault rule: which calls fail, when and how. `--fail` and a scenario's `faults` share these keys
 * and this parser. Plain data; no locking. */
#pragma once

#include "api/catalog.h"
#include "common/scenario/document.h"

enum trigger { TRIGGER_ALWAYS, TRIGGER_NTH, TRIGGER_AFTER, TRIGGER_EVERY, TRIGGER_PROBABILITY };
enum effect { EFFECT_ERROR, EFFECT_DEFERRED, EFFECT_STICKY, EFFECT_DEVICE_LOST, EFFECT_COUNT };

extern const char *const rule_effect_names[EFFECT_COUNT];

#define ANY_DEVICE (-1)
#define MOST_RULE_SITES 8
#define RULE_DOCUMENTED_ERROR "documented"

struct rule {
    char call[128]; /* a name, a glob or a class */
    bool covers[CALL_COUNT];
    int error;          /* 0 for each call's default */
    bool is_documented; /* each call gets its documented error instead, if it has one */
    enum api error_api;
    enum effect effect;

    enum trigger trigger;
    uint64_t n, times, seed;
    double probability;

    int device;
    uint64_t min_size;
    char from[256], scope[256], process[256];
    uint64_t sites[MOST_RULE_SITES], site_count, occurrence; /* the last two are 0 for any */

    char then[256]; /* the calls that all fail once the rule has fired */
    bool then_covers[CALL_COUNT];
};

/* Sets a flag for each call: whether this name, glob or class stands for it. Several are joined
 * with "+". */
int rule_choose_calls(const char *text, bool *chosen, struct problem *problem);

/* CALL[:N[+]][=ERROR][,key=value...] */
int rule_parse(struct rule *rule, const char *text, size_t device_count, struct problem *problem);

/* A mapping of keys, or a string as for rule_parse. */
int rule_read(struct rule *rule, struct document *document, yaml_node_t *node, size_t device_count);

/* Whether the trigger takes the `ordinal`th call, counted from 1, of those that pass the filters.
 */
bool rule_triggers(const struct rule *rule, uint64_t ordinal);

int rule_error(const struct rule *rule, enum call_id call);
const char *rule_error_name(const struct rule *rule, enum call_id call);

struct rule_text {
    char text[1792];
};

/* In the form that rule_parse reads. */
struct rule_text rule_describe(const struct rule *rule);
