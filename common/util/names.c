#include "common/util/names.h"

#include <errno.h>
#include <string.h>

#define LONGEST_COMPARED 64
#define LONGEST_LISTED_TABLE 16

/* Not tolower: the program around us may have any locale. */
static int fold(char letter)
{
    if (letter >= 'A' && letter <= 'Z')
        return letter - 'A' + 'a';
    return letter == '-' ? '_' : letter;
}

const char *names_at(struct names names, size_t index)
{
    const void *row = (const char *)names.rows + index * names.stride;
    return *(const char *const *)row;
}

bool names_equal(const char *a, const char *b)
{
    for (; *a && fold(*a) == fold(*b); a++)
        b++;
    return !*a && !*b;
}

int names_find(struct names names, const char *word)
{
    for (size_t i = 0; i < names.count; i++)
        if (names_equal(names_at(names, i), word))
            return (int)i;
    return -ENOENT;
}

/* Insertions, deletions, replacements and swaps of neighbours each cost one. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_COMPARED), columns = strnlen(b, LONGEST_COMPARED);
    uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};

    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j) {
                best = min_u64(cost[i - 1][j], cost[i][j - 1]) + 1;
                best =
                    min_u64(best, cost[i - 1][j - 1] + (size_t)(fold(a[i - 1]) != fold(b[j - 1])));
            }
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1]))
                best = min_u64(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[rows][columns];
}

int names_unknown(struct names names, const char *what, const char *word, struct problem *problem)
{
    const char *nearest = "";
    size_t least = SIZE_MAX;

    for (size_t i = 0; i < names.count; i++) {
        size_t distance = edit_distance(word, names_at(names, i));
        if (distance < least) {
            least = distance;
            nearest = names_at(names, i);
        }
    }
    problem_set(problem, "unknown %s \"%.200s\"", what, word);
    if (least <= max_u64(strlen(word), strlen(nearest)) / 2 || names.count > LONGEST_LISTED_TABLE)
        return problem_append(problem, "; did you mean \"%s\"?", nearest);
    for (size_t i = 0; i < names.count; i++)
        problem_append(problem, "%s%s", i ? ", " : "; use one of: ", names_at(names, i));
    return -EINVAL;
}

int names_choose(struct names names, const char *what, const char *word, struct problem *problem)
{
    int index = names_find(names, word);
    return index >= 0 ? index : names_unknown(names, what, word, problem);
}
