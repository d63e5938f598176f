#include "runner/util/json.h"

#include "common/util/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void *allocate(size_t size)
{
    return must_have(malloc(size));
}

void report_json_start(void)
{
    json_set_alloc_funcs(allocate, free);
}

json_t *text_value(const char *text)
{
    json_t *value = text ? json_string(text) : json_null();

    if (value || !text)
        return value;
    char *repaired = allocate(strlen(text) * 3 + 1), *end = repaired;
    for (const char *invalid; (invalid = text_find_invalid_utf8(text)); text = invalid + 1)
        end = stpcpy(mempcpy(end, text, (size_t)(invalid - text)), REPLACEMENT_CHARACTER);
    stpcpy(end, text);
    value = json_string(repaired);
    free(repaired);
    return value;
}

json_t *number_value(uint64_t number)
{
    return json_integer((json_int_t)min_u64(number, INT64_MAX));
}

json_t *object_of(const struct member_value *members, size_t count)
{
    json_t *object = json_object();

    for (size_t i = 0; i < count; i++)
        set_value(object, members[i].member, members[i].value);
    return object;
}

void set_value(json_t *object, struct member key, json_t *value)
{
    json_object_set_new(object, member_name(key), value);
}

void set_shared(json_t *object, struct member key, json_t *value)
{
    json_object_set(object, member_name(key), value);
}

void remove_member(json_t *object, struct member key)
{
    json_object_del(object, member_name(key));
}

void set_text(json_t *object, struct member key, const char *text)
{
    set_value(object, key, text_value(text));
}

void set_number(json_t *object, struct member key, uint64_t number)
{
    set_value(object, key, number_value(number));
}

void add_number(json_t *object, struct member key, uint64_t number)
{
    table_add_number(object, member_name(key), number);
}

void append_text(json_t *list, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = must_vformat(format, arguments);
    va_end(arguments);
    json_array_append_new(list, text_value(text));
    free(text);
}

void copy_member(json_t *to, const json_t *from, struct member key)
{
    json_t *value = get_value(from, key);
    set_shared(to, key, value ? value : json_null());
}

json_t *set_list(json_t *object, struct member key)
{
    set_value(object, key, json_array());
    return get_value(object, key);
}

json_t *append_object(json_t *list)
{
    json_array_append_new(list, json_object());
    return json_array_get(list, json_array_size(list) - 1);
}

json_t *get_value(const json_t *object, struct member key)
{
    return json_object_get(object, member_name(key));
}

const char *get_text(const json_t *object, struct member key)
{
    return string_of(get_value(object, key));
}

uint64_t get_number(const json_t *object, struct member key)
{
    return (uint64_t)json_integer_value(get_value(object, key));
}

bool get_flag(const json_t *object, struct member key)
{
    return json_is_true(get_value(object, key));
}

uint64_t table_get_number(const json_t *table, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(table, key));
}

void table_set_number(json_t *table, const char *key, uint64_t number)
{
    json_object_set_new(table, key, number_value(number));
}

void table_add_number(json_t *table, const char *key, uint64_t number)
{
    table_set_number(table, key, table_get_number(table, key) + min_u64(number, INT64_MAX));
}
