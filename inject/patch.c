#include "inject/patch.h"

#include "inject/elf_symbols.h"
#include "inject/landing.h"

#define TABLE "api/cuda_runtime_calls.def"
#include "api/symbol_numbers.h"

#include <stdint.h>
#include <sys/mman.h>

struct __attribute__((packed)) stub {
    uint16_t load_r11;
    uint32_t number;
    uint16_t load_rax; /* which is free, since no function of the runtime is variadic */
    uint64_t target;
    uint16_t jump_to_rax;
};

struct __attribute__((packed)) hop {
    uint8_t jump;
    int32_t distance;
};

static const struct {
    char name[64];
    unsigned only_version;
} runtime[SYMBOL_COUNT] = {
#define ENTRY_POINT(call, symbol, version, ...) {#symbol, version},
#include TABLE
};

/* The dynamic linker calls us under its lock. */
static const Elf64_Sym *found[SYMBOL_COUNT];

/* Returns the runtime's major version; 0 if the module has none, or one that we don't replace. */
static unsigned find_functions(const struct elf_symbols *symbols)
{
    unsigned version = 13;
    bool has_runtime = false;

    for (size_t i = 0; i < SYMBOL_COUNT; i++)
        found[i] = NULL;
    for (size_t i = 0; i < symbols->count; i++) {
        const char *name = elf_function_name(symbols, i);
        /* A mock or a wrapper has the same functions, but not NVIDIA's obscured inner ones. */
        has_runtime |= name && (after(name, "libcudart_static_") || after(name, "__cudart"));
        if (!name || !(after(name, "cuda") || after(name, "__cuda")))
            continue;
        if (are_equal(name, "cudaBindTexture")) /* CUDA 11 or older */
            return 0;
        for (size_t row = 0; row < SYMBOL_COUNT; row++)
            if (are_equal(name, runtime[row].name))
                found[row] = &symbols->items[i];
        if (are_equal(name, "cudaGetDeviceProperties_v2"))
            version = 12;
    }
    return has_runtime ? version : 0;
}

static bool protect(const struct link_map *module, int protection)
{
    Elf64_Addr start = UINT64_MAX, end = 0;

    for (size_t i = 0; i < SYMBOL_COUNT; i++) {
        if (found[i] && found[i]->st_value < start)
            start = found[i]->st_value;
        if (found[i] && found[i]->st_value + found[i]->st_size > end)
            end = found[i]->st_value + found[i]->st_size;
    }
    start -= start % PAGE;
    return start < end && system_call(SYS_mprotect, (long)(module->l_addr + start),
                                      (long)(end - start), protection, 0, 0) == 0;
}

/* A function that is too short for a stub hops to one in the dead body of a long one. */
static char *spare_place(const struct link_map *module, size_t *donor, size_t *used)
{
    for (; *donor < SYMBOL_COUNT; ++*donor, *used = 0)
        if (found[*donor] && found[*donor]->st_size >= (*used + 2) * sizeof(struct stub))
            return (char *)(module->l_addr + found[*donor]->st_value) +
                   ++*used * sizeof(struct stub);
    return NULL;
}

static void write_stubs(const struct link_map *module, unsigned version)
{
    size_t donor = 0, used = 0;

    for (size_t i = 0; i < SYMBOL_COUNT; i++) {
        if (!found[i] || found[i]->st_size < sizeof(struct hop) ||
            (runtime[i].only_version && runtime[i].only_version != version))
            continue;
        char *start = (char *)(module->l_addr + found[i]->st_value);
        char *place =
            found[i]->st_size >= sizeof(struct stub) ? start : spare_place(module, &donor, &used);
        if (!place)
            continue;
        *(struct stub *)place =
            (struct stub){0xbb41, (uint32_t)i, 0xb848, landing_for(version), 0xe0ff};
        if (place != start)
            *(struct hop *)start =
                (struct hop){0xe9, (int32_t)(place - (start + sizeof(struct hop)))};
    }
}

bool decoygpu_private_needs_patch(const struct link_map *module)
{
    struct elf_symbols symbols;

    if (!elf_symbols_open(&symbols, module, SHT_SYMTAB))
        return false;
    unsigned version = find_functions(&symbols);
    elf_symbols_close(&symbols);
    return version;
}

/* If this fails, NVIDIA's runtime asks our driver for its private interface, which is a finding. */
void patch_runtime(const struct link_map *module)
{
    struct elf_symbols symbols;

    if (!elf_symbols_open(&symbols, module, SHT_SYMTAB))
        return;
    unsigned version = find_functions(&symbols);
    if (version && protect(module, PROT_READ | PROT_WRITE)) {
        write_stubs(module, version);
        protect(module, PROT_READ | PROT_EXEC);
    }
    elf_symbols_close(&symbols);
}
