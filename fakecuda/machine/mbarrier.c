/* An mbarrier: a word of shared memory that counts down arrivals and bytes, and then changes
 * phase. Its layout is opaque to kernels. Copies are done at once, so their bytes may come before
 * they are expected. */
#include "fakecuda/machine/machine.h"

union mbarrier {
    uint64_t word;
    struct {
        uint64_t expected : 20, pending : 20, bytes : 23, phase : 1;
    };
};

#define COUNT_MASK 0xfffff
#define BYTES_MASK 0x7fffff

uint64_t mbarrier_update(enum mbarrier_action action, uint64_t *cell, uint64_t operand)
{
    union mbarrier old = {*cell}, next = old;
    uint64_t arrivals = action == MBARRIER_ARRIVE || action == MBARRIER_DROP
                            ? max_u64(operand, 1)
                            : action == MBARRIER_ARRIVE_EXPECT;

    switch (action) {
    case MBARRIER_TEST:
        return old.phase != ((union mbarrier){operand}).phase;
    case MBARRIER_TEST_PARITY:
        return old.phase != (operand & 1);
    case MBARRIER_INIT:
        *cell =
            ((union mbarrier){.expected = operand & COUNT_MASK, .pending = operand & COUNT_MASK})
                .word;
        return 0;
    case MBARRIER_DROP:
        next.expected = (next.expected - arrivals) & COUNT_MASK;
        break;
    case MBARRIER_EXPECT:
    case MBARRIER_ARRIVE_EXPECT:
        next.bytes = (next.bytes + operand) & BYTES_MASK;
        break;
    case MBARRIER_COMPLETE:
        next.bytes = (next.bytes - operand) & BYTES_MASK;
        break;
    case MBARRIER_ARRIVE:
        break;
    }
    next.pending = (next.pending - arrivals) & COUNT_MASK;
    if (!next.pending && !next.bytes) {
        next.pending = next.expected;
        next.phase = !next.phase;
    }
    *cell = next.word;
    return old.word;
}
