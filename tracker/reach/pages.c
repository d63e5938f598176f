#include "tracker/reach/pages.h"

#include "tracker/reach/scanner.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define READ_SIZE ((size_t)16 << 10)
#define LARGEST_GUARD ((size_t)1 << 20)
#define WINDOW_PAGES ((size_t)512)
#define CACHED_WINDOWS 8192
#define PRESENT_OR_SWAPPED (UINT64_C(3) << 62)
#define AS_IN_FILE (UINT64_C(1) << 61)

struct window {
    uintptr_t number; /* plus 1 */
    uint64_t touched[WINDOW_PAGES / 64];
};

size_t page_size;
struct vector anonymous_mappings;

static struct vector file_text, windows, unjoined, generated_code;
static unsigned page_shift;
static long page_map;

static long open_file(const char *path)
{
    return syscall(SYS_openat, AT_FDCWD, path, O_RDONLY);
}

const char *pages_read_file(const char *path)
{
    long file = open_file(path), got;

    file_text.count = 0;
    do {
        char *room = vector_add(&file_text, READ_SIZE, 1);
        got = syscall(SYS_read, file, room, READ_SIZE - 1);
        got = got < 0 ? 0 : got;
        room[got] = '\0';
        file_text.count -= READ_SIZE - (size_t)got;
    } while (got);
    syscall(SYS_close, file);
    return file_text.items;
}

uintptr_t pages_parse_hex(const char **text)
{
    uintptr_t number = 0;

    for (; (**text >= '0' && **text <= '9') || (**text >= 'a' && **text <= 'f'); ++*text)
        number = number * 16 + (uintptr_t)(**text <= '9' ? **text - '0' : **text - 'a' + 10);
    return number;
}

static const char *next_field(const char *text)
{
    while (*text > ' ')
        text++;
    while (*text == ' ')
        text++;
    return text;
}

/* START-END PERMISSIONS OFFSET DEVICE INODE NAME */
static void read_mapping(const char *line)
{
    struct span span = {.start = pages_parse_hex(&line)};

    line++;
    span.end = pages_parse_hex(&line);
    const char *permissions = next_field(line);
    const char *inode = next_field(next_field(next_field(permissions))), *name = next_field(inode);
    if (permissions[1] == '-' && permissions[2] == 'x' && *inode == '0' && *name != '[')
        *VECTOR_ADD(generated_code, struct span) = span;
    if (permissions[3] != 'p' || *inode != '0' ||
        (permissions[1] != 'w' && span.end - span.start > LARGEST_GUARD))
        return;
    if (permissions[1] == 'w')
        *VECTOR_ADD(unjoined, struct span) = span;
    bool is_break = name[0] == '[' && name[1] == 'h';
    size_t count = anonymous_mappings.count;
    struct anonymous_mapping *last =
        count ? VECTOR_AT(anonymous_mappings, struct anonymous_mapping, count - 1) : NULL;
    /* madvise and mprotect split a mapping, even in the middle of a block. */
    if (last && last->is_break == is_break && (last->span.end == span.start || is_break) &&
        span.end - last->span.start <= LARGEST_MAPPING)
        last->span.end = span.end;
    else
        *VECTOR_ADD(anonymous_mappings, struct anonymous_mapping) =
            (struct anonymous_mapping){span, is_break};
}

void pages_start(void)
{
    const char *line = pages_read_file("/proc/self/maps");

    if (!*line)
        scanner_give_up();
    while (*line) {
        read_mapping(line);
        while (*line && *line++ != '\n')
            continue;
    }
    page_size = (size_t)getpagesize();
    page_shift = (unsigned)__builtin_ctzl(page_size);
    page_map = open_file("/proc/self/pagemap");
    vector_add(&windows, CACHED_WINDOWS, sizeof(struct window));
}

bool pages_are_one_mapping(struct span span)
{
    size_t rank = vector_rank(&unjoined, sizeof span, span.start);
    return rank && span.end <= VECTOR_AT(unjoined, struct span, rank - 1)->end;
}

bool pages_have_generated_code(struct span span)
{
    size_t rank = vector_rank(&generated_code, sizeof span, span.end - 1);
    return rank && VECTOR_AT(generated_code, struct span, rank - 1)->end > span.start;
}

/* Where there is no pagemap. This misses pages that are in swap. */
static void ask_mincore(uint64_t *entries, uintptr_t first_page)
{
    unsigned char resident[WINDOW_PAGES];
    bool is_all_mapped =
        syscall(SYS_mincore, first_page << page_shift, WINDOW_PAGES << page_shift, resident) == 0;

    for (size_t i = 0; i < WINDOW_PAGES; i++) {
        if (!is_all_mapped &&
            syscall(SYS_mincore, (first_page + i) << page_shift, page_size, &resident[i]) < 0)
            resident[i] = 0;
        entries[i] = resident[i] & 1 ? PRESENT_OR_SWAPPED : 0;
    }
}

static const struct window *window_of(uintptr_t page)
{
    uintptr_t number = page / WINDOW_PAGES;
    struct window *window = VECTOR_AT(windows, struct window, number % CACHED_WINDOWS);
    uint64_t entries[WINDOW_PAGES];

    if (window->number == number + 1)
        return window;
    if (syscall(SYS_pread64, page_map, entries, sizeof entries, number * sizeof entries) !=
        (long)sizeof entries)
        ask_mincore(entries, number * WINDOW_PAGES);
    *window = (struct window){.number = number + 1};
    for (size_t i = 0; i < WINDOW_PAGES; i++)
        window->touched[i / 64] |=
            (uint64_t)(entries[i] & PRESENT_OR_SWAPPED && !(entries[i] & AS_IN_FILE)) << i % 64;
    return window;
}

uintptr_t pages_next_touched(struct span span)
{
    for (uintptr_t page = span.start >> page_shift; page << page_shift < span.end;
         page = (page | 63) + 1) {
        uint64_t touched = window_of(page)->touched[page % WINDOW_PAGES / 64] >> page % 64;
        if (touched)
            return min_u64(
                max_u64((page + (unsigned)__builtin_ctzll(touched)) << page_shift, span.start),
                span.end);
    }
    return span.end;
}
