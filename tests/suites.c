#include "tests/suites.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define TIMEOUT_SECONDS 120

static Suite *suite;

TCase *suites_case(const char *file, SFun setup, SFun teardown)
{
    static const char *last_file;
    static TCase *last_case;

    if (!suite)
        suite = suite_create(program_invocation_short_name);
    if (last_file && strcmp(file, last_file) == 0)
        return last_case;
    last_file = file;
    last_case = tcase_create(strrchr(file, '/') + 1);
    tcase_set_timeout(last_case, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(last_case, setup, teardown);
    suite_add_tcase(suite, last_case);
    return last_case;
}

int main(void)
{
    SRunner *runner = srunner_create(suite);

    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
