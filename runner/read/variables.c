#include "runner/read/variables.h"

#include "runner/read/symbols.h"
#include "runner/util/demangle.h"

#include <dwarf.h>

#define DEEPEST_SCOPE 128

/* DWARF's numbers. */
#if defined(__aarch64__)
enum { FRAME_REGISTER = 29, STACK_REGISTER = 31 };
#else
enum { FRAME_REGISTER = 6, STACK_REGISTER = 7 };
#endif

struct query {
    const struct keeper_entry *keeper;
    Dwarf_Addr pc;
    uint64_t frame_base;
    const char *name;
    bool has_unsized; /* an array of variable length, which may be anywhere in the frame */
};

static const char *thread_local_at(Dwfl_Module *module, uint64_t offset)
{
    for (int i = 1, count = dwfl_module_getsymtab(module); i < count; i++) {
        GElf_Sym symbol;
        const char *name =
            dwfl_module_getsym_info(module, i, &symbol, &(GElf_Addr){0}, NULL, NULL, NULL);
        if (name && GELF_ST_TYPE(symbol.st_info) == STT_TLS &&
            offset - symbol.st_value < symbol.st_size)
            return name;
    }
    return NULL;
}

static const char *global_at(Dwfl_Module *module, uint64_t address)
{
    GElf_Off into = 0;
    GElf_Sym symbol;
    const char *name = dwfl_module_addrinfo(module, address, &into, &symbol, NULL, NULL, NULL);

    return name && into < symbol.st_size ? name : NULL;
}

char *variables_name(const struct module_entry *module, uint64_t offset, bool is_thread_local)
{
    Dwfl_Module *file = symbols_locate(module->path, module->build_id, 0).module;
    const char *symbol = !file             ? NULL
                         : is_thread_local ? thread_local_at(file, offset)
                                           : global_at(file, offset);

    if (!symbol)
        return NULL;
    /* Without a version, or the number that gcc gives to a function's static. */
    char *bare = must_format("%.*s", (int)strcspn(symbol, "@"), symbol), *dot = strrchr(bare, '.');
    if (dot && !dot[1 + strspn(dot + 1, "0123456789")])
        *dot = '\0';
    char *name = demangle(bare);
    free(bare);
    return name;
}

static size_t location_of(Dwarf_Die *die, unsigned name, Dwarf_Addr pc, Dwarf_Op **steps)
{
    Dwarf_Attribute attribute;
    size_t count = 0;

    return dwarf_attr(die, name, &attribute) &&
                   dwarf_getlocation_addr(&attribute, pc, steps, &count, 1) > 0
               ? count
               : 0;
}

/* The address that a step stands for; 0 if it is not relative to the frame. */
static uint64_t address_of(const struct query *query, const Dwarf_Op *step)
{
    switch (step->atom) {
    case DW_OP_call_frame_cfa:
        return query->keeper->frame_address;
    case DW_OP_fbreg:
        return query->frame_base + step->number;
    case DW_OP_breg0 + FRAME_REGISTER:
        return query->keeper->frame_pointer + step->number;
    case DW_OP_breg0 + STACK_REGISTER:
        return query->keeper->stack_pointer + step->number;
    default:
        return 0;
    }
}

static uint64_t frame_base_of(const struct query *query, Dwarf_Die *function)
{
    Dwarf_Op *steps;

    if (!location_of(function, DW_AT_frame_base, query->pc, &steps))
        return 0;
    return steps->atom == DW_OP_reg0 + FRAME_REGISTER   ? query->keeper->frame_pointer
           : steps->atom == DW_OP_reg0 + STACK_REGISTER ? query->keeper->stack_pointer
                                                        : address_of(query, steps);
}

static Dwarf_Word size_of_variable(struct query *query, Dwarf_Die *variable)
{
    Dwarf_Attribute attribute;
    Dwarf_Word size = 0;
    Dwarf_Die type;

    if (!dwarf_formref_die(dwarf_attr_integrate(variable, DW_AT_type, &attribute), &type) ||
        dwarf_aggregate_size(&type, &size) < 0)
        query->has_unsized = true;
    return size;
}

static bool is_in_slot(struct query *query, Dwarf_Die *variable)
{
    const struct keeper_entry *keeper = query->keeper;
    Dwarf_Op *steps = NULL;
    size_t count = location_of(variable, DW_AT_location, query->pc, &steps);

    for (size_t i = 0; steps && i < count; i++) {
        uint64_t address = address_of(query, &steps[i]);
        const Dwarf_Op *next = i + 1 < count ? &steps[i + 1] : NULL;
        if (!keeper->slot && (steps[i].atom == DW_OP_reg0 + keeper->register_number ||
                              steps[i].atom == DW_OP_breg0 + keeper->register_number))
            return true;
        if (!keeper->slot || !address || (next && next->atom == DW_OP_stack_value))
            continue;
        uint64_t size = !next                       ? size_of_variable(query, variable)
                        : next->atom == DW_OP_piece ? next->number
                                                    : sizeof(void *);
        if (next && next->atom == DW_OP_deref && count == 2)
            size_of_variable(query, variable);
        if (keeper->slot - address < size)
            return true;
    }
    return false;
}

static bool search_scope(struct query *query, Dwarf_Die *scope, size_t depth)
{
    Dwarf_Attribute attribute;
    Dwarf_Die die;

    if (depth == DEEPEST_SCOPE || dwarf_child(scope, &die) != 0)
        return false;
    do {
        int tag = dwarf_tag(&die);
        if ((tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) && is_in_slot(query, &die)) {
            query->name = dwarf_formstring(dwarf_attr_integrate(&die, DW_AT_name, &attribute));
            return true;
        }
        bool is_block = tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine;
        if (((is_block && dwarf_haspc(&die, query->pc) > 0) ||
             tag == DW_TAG_GNU_formal_parameter_pack) &&
            search_scope(query, &die, depth + 1))
            return true;
    } while (dwarf_siblingof(&die, &die) == 0);
    return false;
}

/* A unit that has only line tables, as from -g1, has no types. */
static bool describes_variables(Dwarf_Die *unit)
{
    Dwarf_Die die;

    for (int result = dwarf_child(unit, &die); result == 0; result = dwarf_siblingof(&die, &die))
        if (dwarf_tag(&die) == DW_TAG_base_type || dwarf_tag(&die) == DW_TAG_pointer_type)
            return true;
    return false;
}

enum slot_use variables_in_slot(const struct module_entry *module,
                                const struct keeper_entry *keeper, const char **name)
{
    struct code_place place = symbols_locate(module->path, module->build_id, keeper->offset);
    struct query query = {.keeper = keeper, .pc = place.address};

    if (!place.function || !describes_variables(place.unit))
        return SLOT_UNKNOWN;
    query.frame_base = frame_base_of(&query, place.function);
    if (search_scope(&query, place.function, 0)) {
        *name = query.name;
        return SLOT_VARIABLE;
    }
    return query.has_unsized || !query.frame_base ? SLOT_UNKNOWN : SLOT_LEFTOVER;
}
