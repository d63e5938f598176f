#include "common/util/textfile.h"
#include "runner/cli/commands.h"
#include "runner/cli/selftest.h"
#include "runner/run/installation.h"
#include "runner/run/supervisor.h"
#include "runner/util/print.h"
#include "runner/write/render.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#define REGISTRATION "/etc/OpenCL/vendors/decoygpu.icd"
#define SELFTEST_TIMEOUT_MS 120000

static bool say(bool fine, const char *subject, const char *text)
{
    print_coloured(fine ? GREEN : RED, fine ? "ok  " : "BAD ");
    print(" %-14s %s\n", subject, text);
    return fine;
}

static bool check_file(const char *subject, enum place place, const char *name)
{
    struct problem problem;
    char *path = installation_find(place, name, &problem);
    bool fine = say(path, subject, path ? path : problem.text);

    free(path);
    return fine;
}

static bool check_registration(void)
{
    struct problem problem;

    if (access(REGISTRATION, F_OK) < 0)
        return say(true, "registration", "none; `decoygpu run` needs none");
    char *text = textfile_read(REGISTRATION, PATH_MAX, &problem);
    const char *library = text ? text_trim(text) : NULL;
    bool fine = library && (*library != '/' || access(library, R_OK) == 0);
    if (library)
        problem_set(&problem, REGISTRATION " names %s%s", library,
                    fine ? "" : ", which is gone; remove the file");
    free(text);
    return say(fine, "registration", problem.text);
}

static bool check_selftest(void)
{
    struct problem problem;
    struct scenario *scenario = scenario_load(NULL, &(struct options){0}, &problem);
    char *self = scenario ? installation_find(PLACE_COMMAND, "decoygpu", &problem) : NULL;

    if (!self) {
        scenario_free(scenario);
        return say(false, "trial run", problem.text);
    }
    struct list_bounds *leaks = &scenario->expect.lists[EXPECT_LEAKS];
    leaks->given = true;
    leaks->bounds[KIND_CL_BUFFER].value = 1;
    scenario->timeout_ms = SELFTEST_TIMEOUT_MS;
    json_t *report = supervisor_run(&(struct run){
        .scenario = scenario, .command = (char *[]){self, (char *)selftest_command.name, NULL}});
    bool fine = !get_number(report, MEMBER(status));
    if (!fine)
        render_details(report);
    say(fine, "trial run",
        fine ? "the loader found the driver, pocl ran a kernel, and a planted leak was caught"
             : "a small OpenCL program did not work; the cause is above");
    json_decref(report);
    scenario_free(scenario);
    free(self);
    return fine;
}

static int doctor(const struct subcommand *self, char **words)
{
    struct options options = {0};
    int status;

    if (!subcommand_parse(self, words, &options, &status))
        return status;
    bool fine = check_file("OpenCL driver", PLACE_LIBRARIES, ICD_LIBRARY);
    fine &= check_file("preload", PLACE_PRIVATE_LIBRARIES, INJECT_LIBRARY);
    fine &= check_file("CUDA driver", PLACE_PRIVATE_LIBRARIES, "libcuda.so.1");
#ifdef WITH_AUDITOR
    fine &= check_file("auditor", PLACE_PRIVATE_LIBRARIES, AUDIT_LIBRARY);
#endif
    fine &= check_registration();
    fine &= check_selftest();
    print_verdict(fine);
    print(": %s\n", fine ? "this machine is ready" : "this machine is not ready");
    return fine ? STATUS_PASS : STATUS_ERROR;
}

const struct subcommand doctor_command = {
    .name = "doctor",
    .run = doctor,
    .usage = "",
    .summary = "check that this machine can run programs on decoygpu",
    .details = "Checks the installation, then runs a small OpenCL program with a planted leak.\n"
               "Exit status: 0 if all is well, otherwise 125.",
};
