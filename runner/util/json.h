/* Builds and reads the JSON report. Nothing here fails: the command exits if memory runs out, and a
 * missing or mistyped member reads as empty, which keeps a damaged report file harmless. */
#pragma once

#include "common/util/base.h"
#include "runner/util/members.h"
#include "runner/util/must.h"

#include <jansson.h>
#include <string.h>

#define FOR_EACH_JSON(item, list) \
    for (json_t *item##_list = (list), *item = NULL, *item##_once = item##_list; item##_once; \
         item##_once = NULL) \
        for (size_t item##_index = 0; ((item) = json_array_get(item##_list, item##_index)); \
             item##_index++)

void report_json_start(void);

/* Bytes that are not UTF-8 become U+FFFD; NULL becomes null. */
json_t *text_value(const char *text);
json_t *number_value(uint64_t number);

struct member_value {
    struct member member;
    json_t *value;
};

/* A new object: OBJECT_OF({MEMBER(count), number_value(1)}, ...). Takes ownership of the values. */
#define OBJECT_OF(...) \
    object_of((struct member_value[]){__VA_ARGS__}, \
              COUNT_OF(((struct member_value[]){__VA_ARGS__})))
json_t *object_of(const struct member_value *members, size_t count);

/* set_value takes ownership of the value, and set_shared adds a reference to it. */
void set_value(json_t *object, struct member key, json_t *value);
void set_shared(json_t *object, struct member key, json_t *value);
void remove_member(json_t *object, struct member key);

void set_text(json_t *object, struct member key, const char *text);
void set_number(json_t *object, struct member key, uint64_t number);
void add_number(json_t *object, struct member key, uint64_t number);
void append_text(json_t *list, const char *format, ...) PRINTF_LIKE(2, 3);

/* These two add an empty container, which the parent owns. */
json_t *set_list(json_t *object, struct member key);
json_t *append_object(json_t *list);

/* Borrowed; NULL if it is missing. */
json_t *get_value(const json_t *object, struct member key);
const char *get_text(const json_t *object, struct member key);
uint64_t get_number(const json_t *object, struct member key);
bool get_flag(const json_t *object, struct member key);

/* A table is an object whose keys are data, such as the names of calls, and not members. */
uint64_t table_get_number(const json_t *table, const char *key);
void table_set_number(json_t *table, const char *key, uint64_t number);
void table_add_number(json_t *table, const char *key, uint64_t number);

/* Empty for anything but a string. */
static inline const char *string_of(const json_t *value)
{
    const char *text = json_string_value(value);
    return text ? text : "";
}

static inline size_t size_of(const json_t *object, struct member list)
{
    return json_array_size(get_value(object, list));
}

static inline bool has_text(const json_t *object, struct member key, const char *text)
{
    return strcmp(get_text(object, key), text) == 0;
}

static inline bool has_passed(const json_t *report)
{
    return has_text(report, MEMBER(verdict), "pass");
}

/* Shares a member of `from` with `to`; a missing one becomes null. */
void copy_member(json_t *to, const json_t *from, struct member key);

static inline const char *plural(uint64_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}
