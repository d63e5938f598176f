/* Marks, and what has happened since one. */
#include "testapi/common.h"

#include "common/scenario/suppression.h"
#include "tracker/helper.h"
#include "tracker/marks.h"

#include <stdlib.h>
#include <string.h>

decoygpu_mark_t decoygpu_mark(void)
{
    DEFER_INTERRUPTIONS();
    api_wait_for_callbacks();
    return api_enter() < 0 ? DECOYGPU_NOW : (decoygpu_mark_t)api_leave((int64_t)marks_take());
}

/* Leaves the lock taken if it succeeds. */
static int select_spans(const decoygpu_mark_t *marks, size_t span_count,
                        struct selection *selection)
{
    if (!marks || !span_count)
        return api_fail("no marks were given");
    if (api_enter_to_ask(marks[0]) < 0)
        return -1;
    for (size_t i = 0; i < 2 * span_count; i++) {
        if (i + 1 == 2 * span_count && marks[i] == DECOYGPU_NOW)
            break;
        if (!marks_is_known(marks[i]) || (i && marks[i] < marks[i - 1]))
            return (int)api_leave(api_fail("a mark is not from decoygpu_mark, or is out of order"));
    }
    *selection = marks_select((const struct span *)marks, span_count);
    return 0;
}

long decoygpu_live_since(decoygpu_mark_t mark)
{
    DEFER_INTERRUPTIONS();
    struct selection selection = {0};

    if (select_spans((decoygpu_mark_t[]){mark, DECOYGPU_NOW}, 1, &selection) < 0)
        return -1;
    return (long)api_leave((int64_t)selection.made);
}

int64_t decoygpu_bytes_since(decoygpu_mark_t mark)
{
    DEFER_INTERRUPTIONS();
    struct selection selection = {0};

    if (select_spans((decoygpu_mark_t[]){mark, DECOYGPU_NOW}, 1, &selection) < 0)
        return -1;
    return api_leave((int64_t)selection.bytes);
}

/* Names and suppressions need DWARF, so the command is asked; but only if there is something. */
static long describe(struct selection selection, char **text)
{
    if (!selection.made && !selection.retained && !selection.incidents)
        return 0;
    long count = helper_run_on_ledger((const char *[]){"describe-ledger", NULL}, text);
    if (count >= 0)
        return count;
    return api_fail("cannot run %s to describe the findings: %s", helper_path(),
                    strerror((int)-count));
}

long decoygpu_check_spans(const decoygpu_mark_t *marks, size_t span_count, char **description)
{
    DEFER_INTERRUPTIONS();
    struct selection selection = {0};
    char *text = NULL;
    long count = select_spans(marks, span_count, &selection) < 0
                     ? -1
                     : (long)api_leave(describe(selection, &text));

    for (size_t end = text ? strlen(text) : 0; end && text[end - 1] == '\n';)
        text[--end] = '\0';
    if (description)
        *description = count < 0 ? strdup(decoygpu_error()) : count ? text : NULL;
    if (!description || count <= 0)
        free(text);
    return count;
}

long decoygpu_check(decoygpu_mark_t mark, char **description)
{
    return decoygpu_check_spans((decoygpu_mark_t[]){mark, DECOYGPU_NOW}, 1, description);
}

int decoygpu_suppress(const char *suppression)
{
    DEFER_INTERRUPTIONS();
    struct problem problem;

    if (api_enter() < 0)
        return -1;
    char *text = strdup(suppression ? suppression : "");
    int result =
        text ? suppression_add(&process.suppressions, text, &problem) : problem_no_memory(&problem);
    free(text);
    if (result == 0)
        ledger_add_text_as(ENTRY_SUPPRESSION,
                           process.suppressions.items[process.suppressions.count - 1]);
    return (int)api_leave(result < 0 ? api_fail("%s", problem.text) : 0);
}

void decoygpu_judge_at_exit(int enabled)
{
    DEFER_INTERRUPTIONS();
    if (api_enter() < 0)
        return;
    __atomic_store_n(&process.skips_verdict, !enabled, __ATOMIC_RELAXED);
    process_unlock();
}
