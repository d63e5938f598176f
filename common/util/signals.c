#include "common/util/signals.h"

#include "common/util/names.h"

#include <signal.h>
#include <stdio.h>

#define SIGNAL(name) \
    { \
#name, name \
    }

static const struct {
    const char *name;
    int number;
} signals[] = {
    SIGNAL(SIGHUP),  SIGNAL(SIGINT),  SIGNAL(SIGQUIT),   SIGNAL(SIGILL),  SIGNAL(SIGTRAP),
    SIGNAL(SIGABRT), SIGNAL(SIGBUS),  SIGNAL(SIGFPE),    SIGNAL(SIGKILL), SIGNAL(SIGUSR1),
    SIGNAL(SIGSEGV), SIGNAL(SIGUSR2), SIGNAL(SIGPIPE),   SIGNAL(SIGALRM), SIGNAL(SIGTERM),
    SIGNAL(SIGXCPU), SIGNAL(SIGXFSZ), SIGNAL(SIGVTALRM), SIGNAL(SIGPROF), SIGNAL(SIGIO),
    SIGNAL(SIGPWR),  SIGNAL(SIGSYS),
};

struct signal_text signal_name(int number)
{
    struct signal_text name;

    snprintf(name.text, sizeof name.text, "SIG%d", number);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (signals[i].number == number)
            snprintf(name.text, sizeof name.text, "%s", signals[i].name);
    return name;
}

int signal_number(const char *name, struct problem *problem)
{
    struct signal_text prefixed;

    snprintf(prefixed.text, sizeof prefixed.text, "SIG%s", name);
    int index = names_find(NAMES(signals), prefixed.text);
    if (index < 0)
        index = names_choose(NAMES(signals), "signal", name, problem);
    return index < 0 ? index : signals[index].number;
}
