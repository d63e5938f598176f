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

uint64_t phases_update(enum phase_action action, uint64_t *cell, uint64_t operand)
{
    union mbarrier old = {*cell}, next = old;
    uint64_t arrivals = action == PHASE_ARRIVE || action == PHASE_DROP
                            ? max_u64(operand, 1)
                            : action == PHASE_ARRIVE_EXPECT;

    switch (action) {
    case PHASE_TEST:
        return old.phase != ((union mbarrier){operand}).phase;
    case PHASE_TEST_PARITY:
        return old.phase != (operand & 1);
    case PHASE_INIT:
        *cell =
            ((union mbarrier){.expected = operand & COUNT_MASK, .pending = operand & COUNT_MASK})
                .word;
        return 0;
    case PHASE_DROP:
        next.expected = (next.expected - arrivals) & COUNT_MASK;
        break;
    case PHASE_EXPECT:
    case PHASE_ARRIVE_EXPECT:
        next.bytes = (next.bytes + operand) & BYTES_MASK;
        break;
    case PHASE_COMPLETE:
        next.bytes = (next.bytes - operand) & BYTES_MASK;
        break;
    case PHASE_ARRIVE:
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
