#include "testapi/abrupt_exit.h"

#include "common/util/text.h"
#include "tracker/imports.h"
#include "tracker/process.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

static int quick_status;

static _Noreturn void exit_with_verdict(int status)
{
    _exit(process_end_abruptly(status));
}

/* The program's own handlers may still release things, so the verdict waits for them. */
static _Noreturn void note_quick_exit(int status)
{
    quick_status = status;
    quick_exit(status);
}

static void finish_quick_exit(void)
{
    int status = process_end_abruptly(quick_status);

    if (status != quick_status)
        _exit(status);
}

static int read_load_count(struct dl_phdr_info *info, size_t size, void *count)
{
    (void)size;
    *(unsigned long long *)count = info->dlpi_adds;
    return 1;
}

/* The linker's list stays locked meanwhile, so no module goes away and no other thread patches.
 * Stops if it has grown, since a new module may not be relocated yet. */
static int patch_module(struct dl_phdr_info *info, size_t size, void *loads)
{
    struct link_map module = {.l_addr = info->dlpi_addr};

    (void)size;
    if (info->dlpi_adds != *(unsigned long long *)loads)
        return 1;
    for (size_t i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_DYNAMIC)
            module.l_ld = (ElfW(Dyn) *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr);
    if (module.l_ld && !text_starts_with(text_file_name(info->dlpi_name), "libdecoygpu")) {
        imports_replace(&module, "_exit", (void *)exit_with_verdict);
        imports_replace(&module, "_Exit", (void *)exit_with_verdict);
        imports_replace(&module, "quick_exit", (void *)note_quick_exit);
    }
    return 0;
}

void abrupt_exit_watch(void)
{
    static unsigned long long loads_seen;
    unsigned long long loads = 0;

    do {
        dl_iterate_phdr(read_load_count, &loads);
        unsigned long long before = __atomic_exchange_n(&loads_seen, loads, __ATOMIC_RELAXED);
        if (before == loads)
            return;
        if (!before)
            at_quick_exit(finish_quick_exit);
        /* Waits for a load in progress. To dlopen each module would run constructors early. */
        dladdr(&loads_seen, &(Dl_info){0});
    } while (dl_iterate_phdr(patch_module, &loads));
}
