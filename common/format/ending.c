#include "common/format/ending.h"

#include "common/format/ledger_format.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#define RANDOM_BYTES 16
#define START_TICKS_FIELD 22

struct link_path {
    char text[PATH_MAX];
};

char *ending_put_hex(char *text, uint32_t number)
{
    for (int shift = 28; shift >= 0; shift -= 4)
        *text++ = "0123456789abcdef"[number >> shift & 15];
    *text = '\0';
    return text;
}

static void name_link(struct link_path *path, const char *folder, pid_t pid)
{
    size_t length = strnlen(folder, sizeof path->text - 32);

    memcpy(path->text, folder, length);
    ending_put_hex(stpcpy(path->text + length, "/pid-"), (uint32_t)pid);
}

/* Returns its length. */
static size_t read_text(const char *path, char *text, size_t size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, text, size - 1);

    if (file >= 0)
        close(file);
    text[length > 0 ? length : 0] = '\0';
    return length > 0 ? (size_t)length : 0;
}

void ending_read_command(char *command, size_t size)
{
    size_t length = read_text("/proc/self/cmdline", command, size);

    while (length && !command[length - 1])
        length--;
    for (size_t i = 0; i < length; i++)
        if (!command[i])
            command[i] = ' ';
}

uint64_t ending_start_ticks(void)
{
    char text[1024];
    uint64_t ticks = 0;

    read_text("/proc/self/stat", text, sizeof text);
    const char *at = strrchr(text, ')'); /* ends the second field, which may hold spaces */
    for (int field = 2; at && field < START_TICKS_FIELD; field++)
        at = strchr(at + 1, ' ');
    for (; at && at[1] >= '0' && at[1] <= '9'; at++)
        ticks = ticks * 10 + (uint64_t)(at[1] - '0');
    return ticks;
}

uint32_t ending_image(void)
{
    const unsigned char *random = (const unsigned char *)getauxval(AT_RANDOM);
    uint32_t image = 0;

    for (size_t i = 0; random && i < RANDOM_BYTES; i++)
        image = image * 16777619 + random[i];
    return image;
}

static void note(const char *folder, pid_t pid, enum ending ending, int signal)
{
    struct link_path path;
    struct ledger_life life;

    name_link(&path, folder, pid);
    int file = open(path.text, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return;
    bool is_whole = read(file, &life, sizeof life) == sizeof life;
    /* A library's constructor may have made this ledger before ours ran. */
    bool is_current = is_whole && ending == ENDING_EXEC && life.image == ending_image() &&
                      life.start_ticks == ending_start_ticks();
    if (!is_current)
        unlink(path.text);
    if (is_whole && !is_current && life.ending == ENDING_UNKNOWN &&
        (ending != ENDING_EXEC || (life.start_ticks && life.start_ticks == ending_start_ticks()))) {
        life.ending = ending;
        life.signal = signal;
        life.seal = life_was_cut_short(&life) ? LEDGER_MAGIC : 0;
        ssize_t written = pwrite(file, &life, sizeof life, 0);
        (void)written; /* on failure the ending stays unknown, which hides no leak */
    }
    close(file);
}

void ending_announce(const char *folder, const char *ledger_path)
{
    struct link_path path;

    ending_note_exec(folder);
    name_link(&path, folder, getpid());
    int linked = symlink(ledger_path, path.text);
    (void)linked; /* on failure the ending stays unknown */
}

void ending_note_exec(const char *folder)
{
    note(folder, getpid(), ENDING_EXEC, 0);
}

void ending_note_death(const char *folder, pid_t pid, int signal)
{
    note(folder, pid, signal ? ENDING_SIGNAL : ENDING_EXIT, signal);
}
