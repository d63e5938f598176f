#include "tracker/loads.h"

#include "common/util/map.h"
#include "tracker/modules.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_CALL 7

static struct load *latest;
static struct map known;

static int note(struct dl_phdr_info *info, size_t size, void *unused)
{
    uint64_t key = hash_bytes(info->dlpi_addr, info->dlpi_name, strlen(info->dlpi_name));
    uintptr_t start = UINTPTR_MAX, end = 0;

    (void)size, (void)unused;
    if (map_get(&known, key))
        return 0;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
         segment++) {
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X) {
            start = min_u64(start, info->dlpi_addr + segment->p_vaddr);
            end = max_u64(end, info->dlpi_addr + segment->p_vaddr + segment->p_memsz);
        }
    }
    char *mapped = info->dlpi_name[0] == '/' ? NULL : modules_path_at(start);
    const char *path = mapped ? mapped : info->dlpi_name;
    struct load *load = malloc(sizeof *load + strlen(path) + 1);
    if (load) {
        *load = (struct load){start, end, info->dlpi_addr, latest};
        memcpy(load->path, path, strlen(path) + 1);
        latest = load;
        map_put(&known, key, 1);
    }
    free(mapped);
    return 0;
}

void loads_note(void)
{
    dl_iterate_phdr(note, NULL);
}

/* Whether an x86 call ends here. Code usually lies in its file where it does in memory. */
static bool has_call_at(const struct load *load, uintptr_t address)
{
    unsigned char code[LONGEST_CALL] = {0};
    int file = open(load->path, O_RDONLY | O_CLOEXEC);
    bool is_read = file >= 0 && pread(file, code, sizeof code,
                                      (off_t)(address - load->bias + 1 - sizeof code)) > 0;

    if (file >= 0)
        close(file);
    for (size_t i = 0; is_read && i + 1 < sizeof code; i++)
        if (code[i] == 0xff && (code[i + 1] & 0x38) == 0x10)
            return true;
    return code[LONGEST_CALL - 5] == 0xe8;
}

/* Several libraries may have had one address in turn. */
const struct load *loads_find(uintptr_t address)
{
    const struct load *best = NULL;

    for (const struct load *load = latest; load; load = load->earlier)
        if (address >= load->start && address < load->end &&
            (!best || (!has_call_at(best, address) && has_call_at(load, address))))
            best = load;
    return best;
}
