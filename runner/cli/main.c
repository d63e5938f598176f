#include "common/util/names.h"
#include "runner/cli/commands.h"
#include "runner/cli/selftest.h"
#include "runner/util/print.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const struct subcommand *const subcommands[] = {
    &run_command,          &sweep_command,
    &test_command,         &validate_command,
    &report_command,       &env_command,
    &profiles_command,     &doctor_command,
    &judge_ledger_command, &describe_ledger_command,
    &match_frames_command, &selftest_command,
};

static int show_overview(FILE *out)
{
    fputs("Usage: decoygpu SUBCOMMAND [OPTIONS] ...\n\n"
          "Runs GPU programs on a mock driver, and accounts for every object that they make.\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(subcommands) && subcommands[i]->summary; i++)
        fprintf(out, "  %-10s %s\n", subcommands[i]->name, subcommands[i]->summary);
    fputs("\nExample: decoygpu run --device-memory 512MiB -- ./program\n"
          "`decoygpu SUBCOMMAND --help` has the details; `decoygpu --version` the version.\n",
          out);
    return out == stdout ? STATUS_PASS : STATUS_ERROR;
}

static void show_help(const struct subcommand *self)
{
    printf("Usage: decoygpu %s %s\n\n%s\n\nOptions:\n", self->name, self->usage, self->details);
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        const struct option_info *info = &option_table[option];
        if (!(self->options & OPTION_BIT(option)) && option != OPTION_HELP)
            continue;
        int width =
            printf("  %s%s%s %s", info->short_name ? info->short_name : "",
                   info->short_name ? ", " : "", info->name, info->value ? info->value : "");
        printf("%*s%s\n", 28 - width, "", info->help);
    }
}

bool subcommand_parse(const struct subcommand *self, char **words, struct options *options,
                      int *status)
{
    struct problem problem;
    int result = options_parse(options, words, strstr(self->usage, "COMMAND"), &problem);

    if (result == 0 && options_get(options, OPTION_HELP)) {
        show_help(self);
        options_clear(options);
        *status = STATUS_PASS;
        return false;
    }
    for (enum option option = 0; result == 0 && option < OPTION_COUNT; option++)
        if (options_get(options, option) && !(self->options & OPTION_BIT(option)))
            result = problem_set(&problem, "`decoygpu %s` does not take %s", self->name,
                                 option_table[option].name);
    if (result == 0 && options->operands.count && !*self->usage)
        result = problem_set(&problem, "`decoygpu %s` takes no arguments", self->name);
    if (result == 0)
        return true;
    options_clear(options);
    *status = print_failure(problem.text);
    return false;
}

/* Our files must not take the number of a closed standard stream. The command still finds it
 * closed. */
static void fill_standard_streams(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && errno == EBADF)
            open("/dev/null", O_RDWR | O_CLOEXEC);
}

static void do_nothing(int signal)
{
    (void)signal;
}

/* A write beyond `ulimit -f` is to fail, not to end us. Unlike SIG_IGN, a handler does not pass on
 * to the command. */
static void survive_file_size_limit(void)
{
    if (signal(SIGXFSZ, do_nothing) == SIG_IGN)
        signal(SIGXFSZ, SIG_IGN);
}

static int dispatch(char **words)
{
    const char *shown[COUNT_OF(subcommands)];
    size_t shown_count = 0;
    struct problem problem;

    if (!*words)
        return show_overview(stderr);
    if (strcmp(*words, "--version") == 0)
        return puts(PACKAGE_STRING) < 0 ? STATUS_ERROR : STATUS_PASS;
    if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0 || strcmp(*words, "help") == 0)
        return words[1] ? dispatch((char *[]){words[1], (char[]){"--help"}, NULL})
                        : show_overview(stdout);
    for (size_t i = 0; i < COUNT_OF(subcommands); i++) {
        if (strcmp(*words, subcommands[i]->name) == 0)
            return subcommands[i]->run(subcommands[i], words + 1);
        if (subcommands[i]->summary)
            shown[shown_count++] = subcommands[i]->name;
    }
    names_unknown(SOME_NAMES(shown, shown_count), "subcommand", *words, &problem);
    if (strpbrk(*words, "/-"))
        problem_append(&problem, " (to run a program: decoygpu run [OPTIONS] -- COMMAND)");
    return print_failure(problem.text);
}

int main(int count, char **words)
{
    fill_standard_streams();
    survive_file_size_limit();
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    report_json_start();
    int status = count ? dispatch(words + 1) : STATUS_ERROR;
    return fflush(stdout) == 0 ? status : print_failure("cannot write to the standard output");
}
