#include "runner/sweep/repeat.h"

#include "runner/util/shell.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

json_t *sweep_run_again(struct sweep *sweep, struct outcome *outcome)
{
    struct run run = {.scenario = &sweep->scenario,
                      .command = sweep->options->operands.items,
                      .input = input_again(&sweep->input),
                      .is_background = true};
    json_t *report = supervisor_run(&run);

    close(run.input);
    *outcome = run.outcome;
    return report;
}

static void add_word(struct text_list *words, const char *word)
{
    must_succeed(text_list_add(words, &(struct problem){0}, "%s", word) == 0);
}

static void add_option(struct text_list *words, enum option option, const char *value)
{
    const struct option_info *info = &option_table[option];

    if (info->value ? !text_starts_with(value, "--") : strcmp(value, "true") == 0) {
        add_word(words, info->name);
        if (info->value)
            add_word(words, value);
    } else {
        must_succeed(text_list_add(words, &(struct problem){0}, "%s=%s", info->name, value) == 0);
    }
}

/* A replay writes no files, and has no timeout, which would end a debugging session. */
static bool belongs_in_replay(enum option option)
{
    return option < OPTION_JSON && option != OPTION_TIMEOUT && option != OPTION_UPDATE_BASELINE;
}

json_t *sweep_replay(const struct sweep *sweep, enum option option, const char *value, bool hangs)
{
    const struct options *options = sweep->options;
    struct text_list words = {0};

    add_word(&words, program_invocation_name);
    add_word(&words, "run");
    for (enum option given = 0; given < OPTION_COUNT; given++)
        for (size_t i = 0; belongs_in_replay(given) && i < options->values[given].count; i++)
            add_option(&words, given, options->values[given].items[i]);
    add_option(&words, option, value);
    if (hangs) {
        char *limit = sweep->limit_ms % 1000 ? must_format("%" PRIu64 "ms", sweep->limit_ms)
                                             : must_format("%" PRIu64 "s", sweep->limit_ms / 1000);
        add_option(&words, OPTION_TIMEOUT, limit);
        free(limit);
    }
    add_word(&words, "--");
    for (size_t i = 0; i < options->operands.count; i++)
        add_word(&words, options->operands.items[i]);
    json_t *command = shell_command(words.items);
    text_list_clear(&words);
    return command;
}
