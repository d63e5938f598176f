#include "tracker/host_leaks.h"

#include "common/format/host_services.h"
#include "common/util/array.h"
#include "tracker/loads.h"
#include "tracker/marks.h"
#include "tracker/modules.h"
#include "tracker/process.h"
#include "tracker/sanitizer.h"
#include "tracker/stack.h"

#include <unistd.h>

/* What the ledger has of a block. */
struct entered {
    const struct host_block *block;
    cell_id entry;
    bool is_reached;
};

/* A block is the backend's if nothing but general libraries stands between it and pocl or us. */
static bool is_backends(const struct host_site *site)
{
    static const char *const general[] = {
        "libdecoygpu-host", "liblsan",  "libasan", "libc.so", "libstdc++", "libgcc_s",
        "ld-linux",         "libtinfo", "libz",    "libxml2", "libedit",   "libffi",
        "libltdl",          "libudev",  "libicu",  NULL};
    static const char *const pocls[] = {"libLLVM", "libclang-cpp", "libhwloc", NULL};
    static const char *const owners[] = {"libpocl", "libdecoygpu", NULL};
    bool is_in_pocls = false;

    for (size_t i = 1; i < site->depth; i++) {
        const struct load *load = loads_find(site->frames[i]);
        const char *name = load ? text_file_name(load->path) : "";
        is_in_pocls |= text_starts_with_any(name, pocls);
        if (!text_starts_with_any(name, general) && !text_starts_with_any(name, pocls))
            return text_starts_with_any(name, owners);
    }
    return is_in_pocls; /* the stack is too deep to show its owner */
}

/* The first frame is the sanitizer's own allocator. */
static cell_id record_stack(const struct host_site *site)
{
    struct frame frames[MOST_HOST_FRAMES];
    size_t count = 0, depth = 0;

    for (size_t i = 1; i < site->depth; i++) {
        const struct load *load = loads_find(site->frames[i]);
        const char *name = load ? text_file_name(load->path) : "";
        if (text_starts_with_any(name, (const char *[]){"liblsan", "libasan", "libdecoygpu", NULL}))
            continue;
        frames[count++] = load ? (struct frame){.offset = site->frames[i] - load->bias,
                                                .module = modules_enter(load->path, "")}
                               : (struct frame){0};
        if (count == 1 ||
            (!text_starts_with(name, "libc.so") && !stack_is_at_entry(site->frames[i])))
            depth = count;
    }
    return stack_record_frames(frames, depth);
}

static cell_id record_block(const struct host_block *block, cell_id stack)
{
    cell_id id = ledger_add(sizeof(struct object_entry));
    uint64_t *counts = process.ledger->totals.of[KIND_HOST];

    if (!id)
        return 0;
    struct object_entry *entry = ledger_at(id);
    entry->kind = KIND_HOST;
    entry->created = (struct site){stack, CALL_malloc};
    entry->id = marks_next_id(KIND_HOST);
    entry->bytes = block->size;
    entry->references = block->direct;
    ledger_publish(id, ENTRY_OBJECT);
    counts[COUNT_PEAK_LIVE] = counts[COUNT_CREATED] = ++counts[COUNT_LIVE];
    counts[COUNT_PEAK_BYTES] = counts[COUNT_LIVE_BYTES] += block->size;
    return id;
}

static int by_address(const void *left, const void *right)
{
    const struct entered *a = left, *b = right;
    return (a->block->start > b->block->start) - (a->block->start < b->block->start);
}

static int against_address(const void *address, const void *item)
{
    const struct host_block *block = ((const struct entered *)item)->block;
    uintptr_t value = *(const uintptr_t *)address;

    return value < block->start ? -1 : value - block->start >= max_u64(block->size, 1);
}

static void record_hold(cell_id holder, cell_id held)
{
    cell_id id = ledger_add(sizeof(struct hold_entry));

    if (id) {
        struct hold_entry *hold = ledger_at(id);
        hold->holder = holder;
        hold->held = held;
        ledger_publish(id, ENTRY_HOLD);
    }
}

/* LeakSanitizer says that a block is held, but not by which; the blocks themselves do. */
__attribute__((no_sanitize("address"))) static void
follow(struct entered *root, struct entered *all, size_t count, struct entered **pending)
{
    root->is_reached = true;
    for (size_t left = 0; root; root = left ? pending[--left] : NULL) {
        for (size_t i = 0; i < root->block->size / sizeof(uintptr_t); i++) {
            uintptr_t word = ((const uintptr_t *)root->block->start)[i];
            struct entered *held = bsearch(&word, all, count, sizeof *all, against_address);
            if (!held || held->is_reached || held->block->direct)
                continue;
            held->is_reached = true;
            record_hold(root->entry, held->entry);
            pending[left++] = held;
        }
    }
}

/* Blocks that only hold each other have no root; the first of them is left unheld, and so is one.
 */
static void record_holds(struct entered *all, size_t count)
{
    struct entered **pending = calloc(count + 1, sizeof(struct entered *));

    if (!pending) {
        ledger_internal_error(NO_HOST_MEMORY);
        return;
    }
    qsort(all, count, sizeof *all, by_address);
    for (int direct = 1; direct >= 0; direct--)
        for (size_t i = 0; i < count; i++)
            if (!all[i].is_reached && all[i].block->direct == direct)
                follow(&all[i], all, count, pending);
    free(pending);
}

static void record_leaks(const struct host_leaks *leaks)
{
    struct entered *all = calloc(leaks->block_count + 1, sizeof *all);
    size_t count = 0;
    cell_id stack = 0;

    for (size_t i = 0; all && i < leaks->block_count; i++) {
        const struct host_block *block = &leaks->blocks[i];
        const struct host_site *site = &leaks->sites[block->site];
        if (!i || block->site != block[-1].site)
            stack = is_backends(site) ? 0 : record_stack(site);
        if (stack)
            all[count++] = (struct entered){.block = block, .entry = record_block(block, stack)};
    }
    if (all)
        record_holds(all, count);
    else
        ledger_internal_error(NO_HOST_MEMORY);
    free(all);
}

static bool is_command(void)
{
    const char *pid = secure_getenv(COMMAND_PID_VARIABLE);
    return pid && strtol(pid, NULL, 10) == getpid();
}

void host_leaks_check(void)
{
    struct host_leaks leaks = {0};
    struct problem problem;

    if (!process_has_had_calls() && !is_command())
        return;
    loads_note();
    process.ledger->host_check = HOST_CHECK_BEGUN;
    int result = sanitizer_find_leaks(&leaks, process.run_folder, &problem);
    process_lock();
    if (result < 0)
        ledger_internal_error("%s", problem.text);
    else
        record_leaks(&leaks);
    process.ledger->host_check = HOST_CHECK_DONE;
    process_unlock();
    free(leaks.sites);
    free(leaks.blocks);
}

static void start(void)
{
    sanitizer_prepare();
    if (is_command())
        process_start();
}

const struct host_services *decoygpu_private_host(void)
{
    static const struct host_services services = {start, loads_note};
    return &services;
}
