#include "tracker/modules.h"

#include "common/util/map.h"
#include "common/util/text.h"
#include "tracker/interruptions.h"
#include "tracker/ledger.h"

#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CACHED_MODULES 64
#define LONGEST_BUILD_ID 20

static struct module cache[CACHED_MODULES];
static size_t cached;
static struct map entries; /* by path and build id: a library loaded again is the same module */
static unsigned long long known_unloads;

struct search {
    uintptr_t address;
    struct module *module;
    bool past_program;
};

char *modules_path_at(uintptr_t address)
{
    DEFER_INTERRUPTIONS();
    FILE *maps = fopen("/proc/self/maps", "re");
    char *line = NULL, *path = NULL;
    size_t room = 0;

    while (maps && !path && getline(&line, &room, maps) > 0) {
        char *rest;
        uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);
        char *name = strchr(rest, '/');
        if (address < start || address >= end || !name)
            continue;
        char *note = strstr(name, " (deleted)\n");
        path = strndup(name, note ? (size_t)(note - name) : strcspn(name, "\n"));
    }
    free(line);
    if (maps)
        fclose(maps);
    return path;
}

static void read_build_id(const struct dl_phdr_info *info, const ElfW(Phdr) * segment, char *text)
{
    size_t mask = segment->p_align == 8 ? 7 : 3;
    const unsigned char *notes = (const unsigned char *)(info->dlpi_addr + segment->p_vaddr);

    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        size_t body = (at + sizeof *note + note->n_namesz + mask) & ~mask;
        at = (body + note->n_descsz + mask) & ~mask;
        if (at > segment->p_memsz || note->n_type != NT_GNU_BUILD_ID || note->n_namesz != 4 ||
            memcmp(note + 1, "GNU", 4) != 0)
            continue;
        for (size_t i = 0; i < min_u64(note->n_descsz, LONGEST_BUILD_ID); i++)
            snprintf(text + 2 * i, 3, "%02x", notes[body + i]);
    }
}

cell_id modules_enter(const char *path, const char *build_id)
{
    size_t size = strlen(path) + 1;
    uint64_t key = hash_bytes(hash_bytes(0, path, size), build_id, strlen(build_id));
    cell_id id = (cell_id)map_get(&entries, key);

    if (id)
        return id;
    id = ledger_add(sizeof(struct module_entry) + size);
    if (id) {
        struct module_entry *entry = ledger_at(id);
        snprintf(entry->build_id, sizeof entry->build_id, "%s", build_id);
        memcpy(entry->path, path, size);
        ledger_publish(id, ENTRY_MODULE);
        map_put(&entries, key, id);
    }
    return id;
}

static cell_id enter(const struct dl_phdr_info *info, const char *path)
{
    char build_id[2 * LONGEST_BUILD_ID + 1] = "";

    for (size_t i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_NOTE)
            read_build_id(info, &info->dlpi_phdr[i], build_id);
    return modules_enter(path, build_id);
}

static enum module_role library_role(const char *name)
{
    static const char *const runtimes[] = {"libc.so", "libpthread.so", "ld-linux", "libasan",
                                           "liblsan", "libtsan",       NULL};

    if (text_starts_with(name, "libdecoygpu"))
        return MODULE_OURS;
    if (text_starts_with_any(name, runtimes))
        return MODULE_C_RUNTIME;
    return catalog_is_loader(name) ? MODULE_LOADER : MODULE_LIBRARY;
}

static int visit(struct dl_phdr_info *info, size_t size, void *target)
{
    struct search *search = target;
    struct module module = {.start = UINTPTR_MAX, .bias = info->dlpi_addr};
    bool is_program = !search->past_program;

    (void)size;
    search->past_program = true;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
         segment++) {
        if (segment->p_type == PT_LOAD) {
            module.start = min_u64(module.start, module.bias + segment->p_vaddr);
            module.end = max_u64(module.end, module.bias + segment->p_vaddr + segment->p_memsz);
        }
    }
    if (search->address < module.start || search->address >= module.end)
        return 0;
    module.role = is_program ? MODULE_PROGRAM : library_role(text_file_name(info->dlpi_name));
    /* A relative name may be from before a change of directory. */
    char *mapped = info->dlpi_name[0] == '/' ? NULL : modules_path_at(module.start);
    module.entry = enter(info, mapped ? mapped : info->dlpi_name);
    free(mapped);
    *search->module = module;
    return 1;
}

bool modules_find(uintptr_t address, struct module *module)
{
    for (size_t i = 0; i < min_u64(cached, CACHED_MODULES); i++) {
        if (address >= cache[i].start && address < cache[i].end) {
            *module = cache[i];
            return true;
        }
    }
    if (!dl_iterate_phdr(visit, &(struct search){.address = address, .module = module}))
        return false;
    cache[cached++ % CACHED_MODULES] = *module;
    return true;
}

static int read_unloads(struct dl_phdr_info *info, size_t size, void *unloads)
{
    (void)size;
    *(unsigned long long *)unloads = info->dlpi_subs;
    return 1;
}

bool modules_changed(void)
{
    unsigned long long before = known_unloads;

    dl_iterate_phdr(read_unloads, &known_unloads);
    if (known_unloads == before)
        return false;
    cached = 0;
    return true;
}

void modules_forget(void)
{
    cached = 0;
    map_clear(&entries);
}

void modules_find_linker(uintptr_t *start, uintptr_t *end)
{
    const ElfW(Ehdr) *header = (const void *)_r_debug.r_ldbase;

    *start = *end = (uintptr_t)header;
    for (size_t i = 0; header && i < header->e_phnum; i++) {
        const ElfW(Phdr) *segment = (const ElfW(Phdr) *)(*start + header->e_phoff) + i;
        if (segment->p_type == PT_LOAD)
            *end = max_u64(*end, *start + segment->p_vaddr + segment->p_memsz);
    }
}

static int holds_in_ours(struct dl_phdr_info *info, size_t size, void *address)
{
    (void)size;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
         segment++)
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)address - info->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return library_role(text_file_name(info->dlpi_name)) == MODULE_OURS ? 1 : -1;
    return 0;
}

bool modules_is_ours(uintptr_t address)
{
    return dl_iterate_phdr(holds_in_ours, (void *)address) > 0;
}
