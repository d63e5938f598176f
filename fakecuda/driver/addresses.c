#include "fakecuda/driver/addresses.h"

/* The first three lie just below where Linux loads programs, which the sanitizers and Valgrind
 * allow. The host never maps the last, which is for when the first is used up. */
static const struct {
    enum address_window window;
    address start, end;
} stretches[] = {
    {WINDOW_DEVICE, 0x550000000000, 0x553f00000000},
    {WINDOW_VARIABLES, 0x553f00000000, 0x554000000000},
    {WINDOW_HOST, 0x554000000000, 0x555500000000},
    {WINDOW_DEVICE, 0x400000000000, 0x540000000000},
};

static address cursors[COUNT_OF(stretches)];
static struct ranges claimed;

static bool claim_in(size_t stretch, struct range *range, size_t alignment)
{
    address start = max_u64(cursors[stretch], stretches[stretch].start);

    for (;;) {
        range->start = round_up(start, alignment);
        if (saturating_add(range->start, range->size) > stretches[stretch].end)
            return false;
        if (ranges_add(&claimed, range))
            break;
        const struct range *obstacle = ranges_find(&claimed, range->start, range->size);
        if (!obstacle)
            return false;
        start = obstacle->start + obstacle->size;
    }
    cursors[stretch] = range->start + range->size;
    return true;
}

bool addresses_claim(enum address_window window, struct range *range, size_t alignment)
{
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < COUNT_OF(stretches); i++) {
            if (stretches[i].window != window ||
                range->size > stretches[i].end - stretches[i].start)
                continue;
            if (round)
                cursors[i] = 0;
            if (claim_in(i, range, alignment))
                return true;
        }
    }
    range->start = 0;
    return false;
}

void addresses_give(const struct range *range)
{
    ranges_remove(&claimed, range);
}

bool addresses_are_claimed(address start)
{
    return ranges_find(&claimed, start, 1);
}

bool addresses_are_near(address start)
{
    return addresses_are_ours(start) || stretches[0].start - start < (address)1 << 36;
}

bool addresses_are_ours(address start)
{
    for (size_t i = 0; i < COUNT_OF(stretches); i++)
        if (start >= stretches[i].start && start < stretches[i].end)
            return true;
    return false;
}
