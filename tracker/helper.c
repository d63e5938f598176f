#include "tracker/helper.h"

#include "common/util/array.h"
#include "common/util/problem.h"
#include "common/util/text.h"
#include "tracker/ledger.h"
#include "tracker/modules.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOWEST_SPARE_DESCRIPTOR 3

static char *command;

char *helper_locate(enum place place, const char *name)
{
    char *library = modules_path_at((uintptr_t)helper_locate);
    char *path = library ? locate(PLACE_LIBRARIES, library, place, name) : NULL;

    free(library);
    return path;
}

const char *helper_path(void)
{
    if (!command)
        command = helper_locate(PLACE_COMMAND, "decoygpu");
    return command ? command : "decoygpu";
}

/* Not the program's whole environment: that may preload a sanitizer or a profiler. */
static void choose_environment(char **chosen, size_t room)
{
    static const char *const passed[] = {"NO_COLOR=", "TERM=", "LD_LIBRARY_PATH="};
    size_t count = 0;

    for (char **variable = environ; variable && *variable; variable++)
        for (size_t i = 0; i < COUNT_OF(passed) && count + 1 < room; i++)
            if (text_starts_with(*variable, passed[i]))
                chosen[count++] = *variable;
    chosen[count] = NULL;
}

static int spawn(const char *const *arguments, int input, int output, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    char *environment[8];
    size_t count = 0;

    while (arguments[count])
        count++;
    char **words = calloc(count + 2, sizeof *words);
    if (!words)
        return -ENOMEM;
    words[0] = (char *)helper_path();
    memcpy(words + 1, arguments, count * sizeof *words);
    choose_environment(environment, COUNT_OF(environment));
    /* If the program closed its standard streams, ours may have their numbers. */
    int spare = fcntl(output, F_DUPFD_CLOEXEC, LOWEST_SPARE_DESCRIPTOR);
    posix_spawn_file_actions_init(&actions);
    if (input >= 0)
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, spare, STDOUT_FILENO);
    int error =
        spare < 0 ? errno : posix_spawn(child, words[0], &actions, NULL, words, environment);
    posix_spawn_file_actions_destroy(&actions);
    if (spare >= 0)
        close(spare);
    free(words);
    return -error;
}

static long read_answer(int descriptor, char **text)
{
    char *answer = NULL, *rest = NULL;
    size_t size = 0, room = 0;
    ssize_t got = -1;

    while (array_reserve(&answer, &room, size + BUFSIZ, 1) &&
           (got = TEMP_FAILURE_RETRY(read(descriptor, answer + size, BUFSIZ - 1))) > 0)
        size += (size_t)got;
    if (got == 0)
        answer[size] = '\0';
    long number = got == 0 ? strtol(answer, &rest, 10) : 0;
    bool is_whole = rest && rest != answer && *rest == '\n';
    if (is_whole && text)
        *text = memmove(answer, rest + 1, strlen(rest));
    else
        free(answer);
    return is_whole ? number : -EIO;
}

static long converse(const char *const *arguments, int input, char **text)
{
    int ends[2];
    pid_t child = 0;

    if (pipe2(ends, O_CLOEXEC) < 0)
        return -errno;
    long result = spawn(arguments, input, ends[1], &child);
    close(ends[1]);
    if (result == 0)
        result = read_answer(ends[0], text);
    close(ends[0]);
    if (child)
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    return result;
}

long helper_ask(const char *const *arguments, bool with_ledger, char **text)
{
    if (!with_ledger)
        return converse(arguments, -1, text);
    int copy = memfd_create("decoygpu-ledger", MFD_CLOEXEC);
    if (copy < 0)
        return -errno;
    long result = ledger_copy_to(copy);
    if (result == 0)
        result = converse(arguments, copy, text);
    close(copy);
    return result;
}

void helper_say(const char *format, ...)
{
    struct problem message;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "decoygpu: %s\n", message.text);
}
