#include "tracker/sanitizer.h"

#include "common/util/array.h"
#include "common/util/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define CANARY_COUNT 4

static struct {
    int (*check)(void);
    void (*set_log)(const char *path);
} lsan;

/* Blocks that we lose on purpose: a switched-off sanitizer also answers "no leaks". Their addresses
 * are kept inverted, and there are several in case a stale copy of one lies about. */
static uintptr_t canaries[CANARY_COUNT];

#define FIND(field, name) (lsan.field = (__typeof__(lsan.field))dlsym(RTLD_DEFAULT, name))

void sanitizer_prepare(void)
{
    if (!FIND(check, "__lsan_do_recoverable_leak_check") ||
        !FIND(set_log, "__sanitizer_set_report_path")) {
        lsan.check = NULL;
        dlerror();
        return;
    }
    for (size_t i = 0; i < CANARY_COUNT; i++)
        canaries[i] = ~(uintptr_t)malloc(1);
}

static bool is_canary(uintptr_t address)
{
    for (size_t i = 0; i < CANARY_COUNT; i++)
        if (canaries[i] == ~address)
            return true;
    return false;
}

struct reading {
    struct host_leaks *leaks;
    bool direct, saw_canary, saw_end;
};

/* The log has, for each site: "Direct leak of ...", "#0 0x4f2a ..." and "0x6020 (8 bytes)". */
static bool read_line(struct reading *reading, const char *line)
{
    struct host_leaks *leaks = reading->leaks;
    struct host_site *site = leaks->site_count ? &leaks->sites[leaks->site_count - 1] : NULL;
    char *rest;

    line += strspn(line, " ");
    if (strstr(line, "Direct leak of ") || strstr(line, "Indirect leak of ")) {
        reading->direct = strstr(line, "Direct");
        if (!array_reserve(&leaks->sites, &leaks->site_room, leaks->site_count + 1, sizeof *site))
            return false;
        leaks->sites[leaks->site_count++].depth = 0;
    } else if (site && *line == '#' && strstr(line, "0x") && site->depth < MOST_HOST_FRAMES) {
        site->frames[site->depth++] = strtoull(strstr(line, "0x"), NULL, 16);
    } else if (site && text_starts_with(line, "0x")) {
        struct host_block block = {.start = strtoull(line, &rest, 16),
                                   .site = leaks->site_count - 1,
                                   .direct = reading->direct};
        block.size = strtoull(rest + strspn(rest, " ("), NULL, 10);
        reading->saw_canary |= is_canary(block.start);
        if (!array_reserve(&leaks->blocks, &leaks->block_room, leaks->block_count + 1,
                           sizeof block))
            return false;
        leaks->blocks[leaks->block_count] = block;
        leaks->block_count += !is_canary(block.start);
    }
    reading->saw_end |= text_starts_with(line, "SUMMARY: ");
    return true;
}

static int read_log(struct host_leaks *leaks, const char *path, struct problem *problem)
{
    struct reading reading = {.leaks = leaks};
    FILE *log = fopen(path, "re");
    char *line = NULL;
    size_t room = 0;
    bool fits = true;

    while (log && fits && getline(&line, &room, log) > 0)
        fits = read_line(&reading, line);
    free(line);
    if (log)
        fclose(log);
    unlink(path);
    if (!fits)
        return problem_no_memory(problem);
    if (reading.saw_canary && reading.saw_end)
        return 0;
    return problem_set(problem, "LeakSanitizer missed a planted leak, so --host-leaks checked "
                                "nothing; see that the command leaves LSAN_OPTIONS alone");
}

int sanitizer_find_leaks(struct host_leaks *leaks, const char *folder, struct problem *problem)
{
    char path[PATH_MAX];

    if (!lsan.check)
        return problem_set(problem,
                           "LeakSanitizer is not in %s, so --host-leaks checked nothing; "
                           "it cannot run beside ThreadSanitizer or Valgrind, and needs LD_PRELOAD",
                           program_invocation_short_name);
    snprintf(path, sizeof path, "%s/host", folder);
    lsan.set_log(path);
    lsan.check();
    lsan.set_log("stderr");
    snprintf(path, sizeof path, "%s/host.%d", folder, (int)getpid());
    int result = read_log(leaks, path, problem);
    for (size_t i = 0; i < CANARY_COUNT; i++)
        free((void *)~canaries[i]);
    return result;
}
