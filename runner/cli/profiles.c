#include "common/scenario/profile.h"
#include "common/util/quantity.h"
#include "runner/cli/commands.h"
#include "runner/util/print.h"

static int list_profiles(void)
{
    struct device_spec spec;
    struct problem problem;

    for (size_t i = 0; i < shipped_profile_count; i++) {
        if (profile_load(&spec, shipped_profiles[i].name, &problem) < 0)
            return print_failure(problem.text);
        printf("%-8s %9s  %s\n", shipped_profiles[i].name, quantity_size_text(spec.memory).text,
               spec.description);
    }
    return STATUS_PASS;
}

static int show_profile(const char *name)
{
    struct problem problem;
    int index = names_choose(SOME_NAMES(shipped_profiles, shipped_profile_count), "profile", name,
                             &problem);

    if (index < 0)
        return print_failure(problem.text);
    fputs(shipped_profiles[index].text, stdout);
    return STATUS_PASS;
}

static int profiles(const struct subcommand *self, char **words)
{
    struct options options = {0};
    int status;

    if (!subcommand_parse(self, words, &options, &status))
        return status;
    if (options.operands.count > 1)
        status = print_failure("name one profile");
    else
        status = options.operands.count ? show_profile(options.operands.items[0]) : list_profiles();
    options_clear(&options);
    return status;
}

const struct subcommand profiles_command = {
    .name = "profiles",
    .run = profiles,
    .usage = "[NAME]",
    .summary = "list the cards that decoygpu can imitate",
    .details = "Lists the shipped profiles. With NAME, prints that one, as a start for your own.",
};
