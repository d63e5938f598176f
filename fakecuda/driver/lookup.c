/* Finds entry points by name and version. */
#include "common/util/text.h"
#include "fakecuda/driver/entry.h"
#include "fakecuda/symbols.h"
#include "tracker/modules.h"

#include <stdlib.h>
#include <string.h>

enum { LEGACY_STREAM = 1, PER_THREAD_STREAM = 2 };
enum { FOUND, NO_SUCH_SYMBOL, VERSION_TOO_LOW };

static int call_named(const char *name)
{
    for (int call = 0; call < CALL_COUNT; call++)
        if (catalog_calls[call].api == API_CUDA_DRIVER &&
            strcmp(catalog_calls[call].name, name) == 0)
            return call;
    return -1;
}

/* The newest symbol that this version knows; a per-thread one wins if it is wanted. */
static const struct symbol *choose(int call, int version, bool per_thread)
{
    const struct symbol *best = NULL;
    int best_rank = 0;

    for (const struct symbol *symbol = entry_symbols; symbol < entry_symbols + SYMBOL_COUNT;
         symbol++) {
        if ((int)symbol->call != call || symbol->version > version)
            continue;
        bool is_per_thread = strstr(symbol->suffix, "_pt");
        int rank = symbol->version * 2 + is_per_thread;
        if (rank > best_rank && (per_thread || !is_per_thread)) {
            best = symbol;
            best_rank = rank;
        }
    }
    return best;
}

int cu_entry_point_v2(const char *name, const void **function, int version, uint64_t flags,
                      int *status)
{
    if (!name || !function || flags > PER_THREAD_STREAM || version / 1000 > DRIVER_VERSION / 1000)
        return CUDA_ERROR_INVALID_VALUE;
    int call = call_named(name);
    const struct symbol *symbol = choose(call, version, flags == PER_THREAD_STREAM);
    *function = symbol ? entry_stubs + (symbol - entry_symbols) * STUB_SIZE : NULL;
    PUT(status, symbol ? FOUND : call < 0 ? NO_SUCH_SYMBOL : VERSION_TOO_LOW);
    return 0;
}

int cu_entry_point(const char *name, const void **function, int version, uint64_t flags)
{
    int error = cu_entry_point_v2(name, function, version, flags, NULL);
    return error || *function ? error : CUDA_ERROR_NOT_FOUND;
}

int rt_entry_point_by_version(const char *name, const void **function, int version, uint64_t flags,
                              int *status)
{
    return cu_entry_point_v2(name, function, version,
                             !flags && entry_has_suffix("_pt") ? PER_THREAD_STREAM : flags, status);
}

int rt_entry_point(const char *name, const void **function, uint64_t flags, int *status)
{
    return rt_entry_point_by_version(name, function, RUNTIME_VERSION, flags, status);
}

/* NVIDIA's own runtime and libraries start by asking for their private interfaces. */
int cu_export_table(const void **table)
{
    char *caller = modules_path_at(((const uintptr_t *)entry->call.frame)[-1]);
    struct problem note;

    PUT(table, NULL);
    problem_set(&note,
                "%s needs NVIDIA's private driver interface, as a static CUDA runtime does once it "
                "is stripped; link it with `-cudart shared`, or leave it unstripped",
                caller ? text_file_name(caller) : "the caller");
    /* The compilers only look for the driver's cache, and do without it. */
    bool is_compiler = caller && (text_starts_with(text_file_name(caller), "libnvrtc") ||
                                  text_starts_with(text_file_name(caller), "libnvJitLink"));
    free(caller);
    return is_compiler ? CUDA_ERROR_NOT_SUPPORTED : entry_unsupported(note.text);
}
