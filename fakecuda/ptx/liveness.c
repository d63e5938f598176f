/* Finds the registers that are live across a yield or a call. They are spilled to the thread's
 * stack for their whole life, so that a yield costs no code for saving them; the others are plain
 * variables. One that may be read before it is set is spilled too, since LLVM may drop a bounds
 * check of an undefined value. */
#include "fakecuda/ptx/pattern.h"

#define FRAME_HEAD 16

struct edge {
    size_t from;
    struct edge *next;
};

struct node {
    struct edge *jumps; /* the branches that lead here */
    const struct reg *visitor;
};

struct search {
    struct translation *translation;
    const struct routine *routine;
    struct node *nodes;
    struct edge **uses; /* by register */
    size_t *pending, index;
    const struct reg *reg;
    bool is_written;
};

static void add_edge(struct search *search, struct edge **list)
{
    struct edge *edge = translation_alloc(search->translation, 1, sizeof *edge);

    *edge = (struct edge){search->index, *list};
    *list = edge;
}

static void note_use(struct reg *reg, bool is_result, void *context)
{
    struct search *search = context;
    const struct instruction *at = &search->routine->instructions[search->index];

    if (is_result)
        return;
    add_edge(search, &search->uses[reg->number]);
    /* These yield first, and read their operands afterwards. */
    reg->is_spilled |=
        instruction_yields(at) && at->pattern->family != FAMILY_WARP &&
        at->pattern->family != FAMILY_BARRIER && !at->callee &&
        reg != (at->guard.kind == OPERAND_REGISTER && at->pattern->family == FAMILY_BRANCH
                    ? at->guard.reg
                    : NULL);
}

static void note_write(struct reg *reg, bool is_result, void *context)
{
    struct search *search = context;

    search->is_written |= is_result && reg == search->reg;
}

static bool falls_through(const struct instruction *at)
{
    enum family family = at->pattern->family;
    return at->guard.kind != OPERAND_SINK ||
           (family != FAMILY_BRANCH && family != FAMILY_RETURN && family != FAMILY_EXIT);
}

/* The register is live after this instruction. Returns whether it must be spilled. */
static bool step_back(struct search *search, size_t index, size_t *count)
{
    const struct instruction *at = &search->routine->instructions[index];

    search->is_written = false;
    instruction_visit(at, note_write, search);
    if (search->is_written && at->guard.kind == OPERAND_SINK)
        return false;
    if (search->nodes[index].visitor != search->reg) {
        search->nodes[index].visitor = search->reg;
        search->pending[(*count)++] = index;
    }
    return instruction_yields(at) && !search->is_written;
}

static bool must_spill(struct search *search)
{
    size_t count = 0;

    for (const struct edge *use = search->uses[search->reg->number]; use; use = use->next) {
        if (search->nodes[use->from].visitor != search->reg)
            search->pending[count++] = use->from;
        search->nodes[use->from].visitor = search->reg;
    }
    while (count) {
        size_t index = search->pending[--count];
        if (!index || (falls_through(&search->routine->instructions[index - 1]) &&
                       step_back(search, index - 1, &count)))
            return true;
        for (const struct edge *jump = search->nodes[index].jumps; jump; jump = jump->next)
            if (step_back(search, jump->from, &count))
                return true;
    }
    return false;
}

void spill_registers(struct translation *translation, struct routine *routine)
{
    struct search search = {
        .translation = translation,
        .routine = routine,
        .nodes = translation_alloc(translation, routine->count, sizeof(struct node)),
        .uses = translation_alloc(translation, routine->register_count, sizeof(struct edge *)),
        .pending = translation_alloc(translation, routine->count, sizeof(size_t))};

    for (; search.index < routine->count; search.index++) {
        const struct instruction *at = &routine->instructions[search.index];
        const struct operand *target =
            at->pattern->family == FAMILY_BRANCH ? &at->operands[at->count - 1] : NULL;
        instruction_visit(at, note_use, &search);
        for (size_t i = 0; target && i < operand_length(target); i++)
            add_edge(&search, &search.nodes[operand_item(target, i)->label].jumps);
    }
    routine->stack_size = FRAME_HEAD;
    for (size_t i = 0; i < routine->register_count; i++) {
        struct reg *reg = routine->registers[i];
        search.reg = reg;
        reg->is_spilled = reg->is_spilled || must_spill(&search);
        if (!reg->is_spilled)
            continue;
        uint64_t size = reg->bits > 32 ? sizeof(uint64_t) : sizeof(uint32_t);
        reg->offset = round_up(routine->stack_size, size);
        routine->stack_size = reg->offset + size;
    }
    routine->stack_size = round_up(routine->stack_size, FRAME_ALIGNMENT);
}
