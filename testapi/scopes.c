/* Scopes, from the test API and from NVTX's ranges. NVTX opens the library that a variable names,
 * and lets it fill in a table of functions; those that are left out do nothing. */
#include "testapi/common.h"

#include "common/util/map.h"
#include "tracker/scope.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define OWN_GROUP 0
#define DEFAULT_DOMAIN 1
#define NVTX_FAILED (-1)

int decoygpu_push_scope(const char *name)
{
    DEFER_INTERRUPTIONS();
    if (!name)
        return api_fail("a scope needs a name");
    if (api_enter() < 0)
        return -1;
    process_unlock();
    return scope_push(OWN_GROUP, name) < 0 ? api_fail("out of memory") : 0;
}

int decoygpu_pop_scope(void)
{
    DEFER_INTERRUPTIONS();
    api_wait_for_callbacks();
    return scope_pop(OWN_GROUP) < 0 ? api_fail("this thread has no scope to pop") : 0;
}

enum { MESSAGE_ASCII = 1, MESSAGE_WIDE, MESSAGE_REGISTERED };

struct nvtx_attributes {
    uint16_t version, size;
    uint32_t category;
    int32_t colour_type;
    uint32_t colour;
    int32_t payload_type, reserved;
    uint64_t payload;
    int32_t message_type;
    const void *message;
};

struct name {
    char text[256];
};

static struct name narrow(const wchar_t *wide)
{
    struct name name;
    char *end = name.text;

    for (; wide && *wide && end < name.text + sizeof name.text - LONGEST_CHARACTER; wide++)
        end = text_put_character(end, (uint32_t)*wide);
    *end = '\0';
    return name;
}

static struct name name_of(const struct nvtx_attributes *attributes)
{
    int type = attributes && attributes->size >= sizeof *attributes && attributes->message
                   ? attributes->message_type
                   : 0;
    struct name name = {"(unnamed)"};

    if (type == MESSAGE_WIDE)
        return narrow(attributes->message);
    if (type == MESSAGE_ASCII || type == MESSAGE_REGISTERED)
        snprintf(name.text, sizeof name.text, "%s", (const char *)attributes->message);
    return name;
}

/* The handle of a string, and of a domain, is a lasting copy of its text. */
static const char *keep_text(const char *text)
{
    DEFER_INTERRUPTIONS();
    static struct map kept;
    uint64_t key = hash_bytes(0, text, text ? strlen(text) : 0);

    process_start();
    process_lock();
    char *copy = (char *)(uintptr_t)map_get(&kept, key);
    if (!copy && (copy = strdup(text ? text : "")) && !map_put(&kept, key, (uintptr_t)copy)) {
        free(copy);
        copy = NULL;
    }
    process_unlock();
    return copy;
}

static const char *keep_wide_text(const wchar_t *text)
{
    return keep_text(narrow(text).text);
}

static const char *register_text(const void *domain, const char *text)
{
    (void)domain;
    return keep_text(text);
}

static const char *register_wide_text(const void *domain, const wchar_t *text)
{
    return register_text(domain, narrow(text).text);
}

static int push_in(const void *domain, const char *name)
{
    int level = scope_push(domain ? (uintptr_t)domain : DEFAULT_DOMAIN, name ? name : "");
    return level < 0 ? NVTX_FAILED : level;
}

static int domain_push(const void *domain, const struct nvtx_attributes *attributes)
{
    return push_in(domain, name_of(attributes).text);
}

static int domain_pop(const void *domain)
{
    int level = scope_pop(domain ? (uintptr_t)domain : DEFAULT_DOMAIN);
    return level < 0 ? NVTX_FAILED : level;
}

static int push(const struct nvtx_attributes *attributes)
{
    return domain_push(NULL, attributes);
}

static int push_text(const char *name)
{
    return push_in(NULL, name);
}

static int push_wide_text(const wchar_t *name)
{
    return push_in(NULL, narrow(name).text);
}

static int pop(void)
{
    return domain_pop(NULL);
}

static uint64_t start(const struct nvtx_attributes *attributes)
{
    return scope_start(name_of(attributes).text);
}

static uint64_t start_text(const char *name)
{
    return scope_start(name ? name : "");
}

static uint64_t start_wide_text(const wchar_t *name)
{
    return scope_start(narrow(name).text);
}

static uint64_t domain_start(const void *domain, const struct nvtx_attributes *attributes)
{
    (void)domain;
    return start(attributes);
}

static void domain_end(const void *domain, uint64_t id)
{
    (void)domain;
    scope_end(id);
}

enum { CALLBACKS_TABLE = 1, MODULE_CORE = 1, MODULE_DOMAINS = 5 };

static const struct {
    int module;
    unsigned slot;
    void *function;
} replacements[] = {
    {MODULE_CORE, 4, start},
    {MODULE_CORE, 5, start_text},
    {MODULE_CORE, 6, start_wide_text},
    {MODULE_CORE, 7, scope_end},
    {MODULE_CORE, 8, push},
    {MODULE_CORE, 9, push_text},
    {MODULE_CORE, 10, push_wide_text},
    {MODULE_CORE, 11, pop},
    {MODULE_DOMAINS, 2, domain_start},
    {MODULE_DOMAINS, 3, domain_end},
    {MODULE_DOMAINS, 4, domain_push},
    {MODULE_DOMAINS, 5, domain_pop},
    {MODULE_DOMAINS, 10, register_text},
    {MODULE_DOMAINS, 11, register_wide_text},
    {MODULE_DOMAINS, 12, keep_text},
    {MODULE_DOMAINS, 13, keep_wide_text},
};

struct nvtx_callbacks {
    size_t size;
    int (*find_slots)(int module, void ****slots, unsigned *last_slot);
};

EXPORTED int InitializeInjectionNvtx2(const void *(*find_table)(uint32_t id));

int InitializeInjectionNvtx2(const void *(*find_table)(uint32_t id))
{
    const struct nvtx_callbacks *callbacks = find_table ? find_table(CALLBACKS_TABLE) : NULL;

    if (!callbacks || callbacks->size < sizeof *callbacks)
        return 0;
    for (size_t i = 0; i < COUNT_OF(replacements); i++) {
        void ***slots = NULL;
        unsigned last_slot = 0;
        if (callbacks->find_slots(replacements[i].module, &slots, &last_slot) && slots &&
            replacements[i].slot <= last_slot && slots[replacements[i].slot])
            *slots[replacements[i].slot] = replacements[i].function;
    }
    return 1;
}
