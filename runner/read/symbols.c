#include "runner/read/symbols.h"

#include "common/util/array.h"
#include "common/util/map.h"
#include "common/util/text.h"
#include "runner/read/user_frames.h"
#include "runner/util/demangle.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#define DEEPEST_SCOPE 128
#define LONGEST_BUILD_ID 64

struct span {
    Dwarf_Addr start, end;
    Dwarf_Die die;
};

struct spans {
    struct span *items;
    size_t count, room;
};

struct binary {
    char *path;
    Dwfl_Module *module; /* NULL if the file is gone or has changed */
    json_t *build_id;    /* NULL if it has none */
    Dwarf_Addr bias;
    struct spans units;
    struct map functions; /* a unit's offset to its spans */
    struct map answers;
};

static struct map binaries;

static void add_spans(struct spans *spans, Dwarf_Die *die)
{
    Dwarf_Addr base, start, end;

    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        if (!start) /* code that the linker discarded */
            continue;
        must_succeed(
            array_reserve(&spans->items, &spans->room, spans->count + 1, sizeof *spans->items));
        spans->items[spans->count++] = (struct span){start, end, *die};
    }
}

static Dwarf_Die *find_span(const struct spans *spans, Dwarf_Addr address)
{
    for (size_t i = 0; i < spans->count; i++)
        if (address >= spans->items[i].start && address < spans->items[i].end)
            return &spans->items[i].die;
    return NULL;
}

/* In hexadecimal; NULL if there is none. */
static json_t *read_build_id(Dwfl_Module *module)
{
    const unsigned char *bits;
    int length = dwfl_module_build_id(module, &bits, &(GElf_Addr){0});
    char digits[2 * LONGEST_BUILD_ID + 1];

    if (length <= 0)
        return NULL;
    for (size_t i = 0; i < min_u64((size_t)length, LONGEST_BUILD_ID); i++)
        snprintf(digits + 2 * i, 3, "%02x", bits[i]);
    return text_value(digits);
}

/* libdw looks on this machine, and then asks the servers in DEBUGINFOD_URLS, if there are any. */
static int find_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                           const char *file, const char *link, GElf_Word checksum, char **found)
{
    int result =
        dwfl_standard_find_debuginfo(module, data, name, base, file, link, checksum, found);

    if (result >= 0) /* it stays open while later commands run */
        fcntl(result, F_SETFD, FD_CLOEXEC);
    return result;
}

static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_build_id_find_elf,
                                         .find_debuginfo = find_debug_file};

/* Opens the copy that libdw finds in those places, for a file that is gone. Negative if none. */
static int open_by_build_id(const char *build_id)
{
    unsigned char bits[LONGEST_BUILD_ID];
    size_t length = min_u64(strlen(build_id) / 2, sizeof bits);
    Dwfl *session = must_have(dwfl_begin(&callbacks));
    Dwfl_Module *module = dwfl_report_module(session, build_id, 0, 1);
    char *path = NULL;
    Elf *elf = NULL;

    for (size_t i = 0; i < length; i++)
        bits[i] =
            (unsigned char)strtoul((char[]){build_id[2 * i], build_id[2 * i + 1], 0}, NULL, 16);
    int file = module && length && dwfl_module_report_build_id(module, bits, length, 0) == 0
                   ? dwfl_build_id_find_elf(module, NULL, build_id, 0, &path, &elf)
                   : -1;
    if (file >= 0)
        fcntl(file, F_SETFD, FD_CLOEXEC);
    elf_end(elf);
    free(path);
    dwfl_end(session);
    return file;
}

/* Reads `file`, which it takes over, or else the path. A ledger may have cut `build_id` short. */
static bool open_module(struct binary *binary, int file, const char *build_id)
{
    Dwfl *session = must_have(dwfl_begin(&callbacks));
    Dwfl_Module *module = dwfl_report_elf(session, binary->path, binary->path, file, 0, true);

    dwfl_report_end(session, NULL, NULL);
    json_t *found = module ? read_build_id(module) : NULL;
    if (module && text_starts_with(string_of(found), build_id)) {
        binary->module = module;
        binary->build_id = found;
        return true;
    }
    if (!module && file >= 0)
        close(file);
    json_decref(found);
    dwfl_end(session);
    return false;
}

static void open_binary(struct binary *binary, const char *build_id)
{
    if (!open_module(binary, -1, build_id)) {
        int copy = open_by_build_id(build_id);
        if (copy < 0 || !open_module(binary, copy, build_id)) {
            binary->build_id = *build_id ? text_value(build_id) : NULL;
            return;
        }
    }
    Dwfl_Module *module = binary->module;
    /* libdw's own lookup needs .debug_aranges, which clang leaves out. */
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &binary->bias));)
        add_spans(&binary->units, unit);
    Elf *elf = dwfl_module_getelf(module, &(GElf_Addr){0});
    if (elf)
        elf_cntl(elf, ELF_C_FDDONE);
}

static struct binary *find_binary(const char *path, const char *build_id)
{
    uint64_t key = hash_bytes(hash_bytes(0, path, strlen(path)), build_id, strlen(build_id));
    struct binary *binary = (struct binary *)(uintptr_t)map_get(&binaries, key);

    if (!binary) {
        binary = must_have(calloc(1, sizeof *binary));
        must_succeed(map_put(&binaries, key, (uintptr_t)binary));
        binary->path = must_have(strdup(path));
        open_binary(binary, build_id);
    }
    return binary;
}

/* Functions nest in namespaces, classes and, as lambdas, in other functions. */
static void gather_functions(struct spans *spans, Dwarf_Die *parent, size_t depth)
{
    Dwarf_Die die;

    if (depth == DEEPEST_SCOPE || dwarf_child(parent, &die) != 0)
        return;
    do {
        if (dwarf_tag(&die) == DW_TAG_subprogram)
            add_spans(spans, &die);
        gather_functions(spans, &die, depth + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static Dwarf_Die *find_function(struct binary *binary, Dwarf_Die *unit, Dwarf_Addr address)
{
    uint64_t key = hash_mix(0, dwarf_dieoffset(unit));
    struct spans *spans = (struct spans *)(uintptr_t)map_get(&binary->functions, key);

    if (!spans) {
        Dwarf_Die split = {0};
        uint8_t type = 0;
        spans = must_have(calloc(1, sizeof *spans));
        must_succeed(map_put(&binary->functions, key, (uintptr_t)spans));
        dwarf_cu_info(unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
        gather_functions(spans, type == DW_UT_skeleton && split.addr ? &split : unit, 0);
    }
    return find_span(spans, address);
}

/* The function, then the calls inlined in it at this address. */
static size_t find_chain(Dwarf_Die *function, Dwarf_Addr address, Dwarf_Die *chain)
{
    size_t length = 0;
    Dwarf_Die scope = *function, die;

    chain[length++] = scope;
    for (int result = dwarf_child(&scope, &die); result == 0 && length < DEEPEST_SCOPE;) {
        if (dwarf_haspc(&die, address) <= 0) {
            result = dwarf_siblingof(&die, &die);
            continue;
        }
        if (dwarf_tag(&die) == DW_TAG_inlined_subroutine)
            chain[length++] = die;
        scope = die;
        result = dwarf_child(&scope, &die);
    }
    return length;
}

static const char *text_attribute(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word number_attribute(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;

    return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : 0;
}

static const char *symbol_at(const struct binary *binary, uint64_t offset)
{
    GElf_Off into = 0;
    GElf_Sym symbol;
    const char *name = binary->module ? dwfl_module_addrinfo(binary->module, offset, &into, &symbol,
                                                             NULL, NULL, NULL)
                                      : NULL;

    return name && into < symbol.st_size ? name : NULL;
}

/* As the compiler was given it, so that it is the same in every checkout. */
static const char *source_name(const char *file, const char *folder)
{
    if (file && folder && text_starts_with(file, folder) && file[strlen(folder)] == '/')
        file += strlen(folder) + 1;
    return file && text_starts_with(file, "./") ? file + 2 : file;
}

struct place {
    const char *file, *compile_folder;
    uint64_t line;
};

static json_t *add_frame(json_t *frames, const char *symbol, struct place place,
                         const struct binary *binary, uint64_t offset)
{
    json_t *frame = append_object(frames);
    char *function = symbol ? demangle(symbol) : NULL;

    set_text(frame, MEMBER(function), function);
    set_text(frame, MEMBER(file), source_name(place.file, place.compile_folder));
    set_value(frame, MEMBER(line), place.line ? number_value(place.line) : json_null());
    set_text(frame, MEMBER(module), text_file_name(binary->path));
    if (!place.line)
        set_value(frame, MEMBER(offset), json_sprintf("0x%" PRIx64, offset));
    if (!place.line && binary->build_id)
        set_shared(frame, MEMBER(build_id), binary->build_id);
    frame_classify(frame, (struct frame_origin){binary->path, place.file, place.compile_folder});
    free(function);
    return frame;
}

static struct place place_of_code(Dwarf_Die *unit, Dwarf_Addr address)
{
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address) : NULL;
    int number = 0;

    if (!line)
        return (struct place){0};
    dwarf_lineno(line, &number);
    return (struct place){dwarf_linesrc(line, NULL, NULL), text_attribute(unit, DW_AT_comp_dir),
                          (unsigned)number};
}

static struct place place_of_call(Dwarf_Die *unit, Dwarf_Die *inlined)
{
    Dwarf_Files *files;
    const char *file =
        dwarf_getsrcfiles(unit, &files, NULL) == 0
            ? dwarf_filesrc(files, number_attribute(inlined, DW_AT_call_file), NULL, NULL)
            : NULL;

    return (struct place){file, text_attribute(unit, DW_AT_comp_dir),
                          number_attribute(inlined, DW_AT_call_line)};
}

static const char *best_name(Dwarf_Die *function, const char *symbol)
{
    const char *name = text_attribute(function, DW_AT_linkage_name);

    if (!name)
        name = text_attribute(function, DW_AT_MIPS_linkage_name);
    if (name)
        return name;
    /* gcc gives a static C++ function no linkage name, but its symbol is still mangled. */
    name = text_attribute(function, DW_AT_name);
    return !name || (symbol && text_starts_with(symbol, "_Z")) ? symbol : name;
}

static json_t *name_address(struct binary *binary, uint64_t offset)
{
    Dwarf_Addr address = offset - binary->bias;
    Dwarf_Die *unit = find_span(&binary->units, address), chain[DEEPEST_SCOPE];
    Dwarf_Die *function = unit ? find_function(binary, unit, address) : NULL;
    struct place place = place_of_code(unit, address);
    const char *symbol = symbol_at(binary, offset);
    json_t *frames = json_array();

    for (size_t i = function ? find_chain(function, address, chain) : 1; --i;) {
        set_value(add_frame(frames, best_name(&chain[i], NULL), place, binary, offset),
                  MEMBER(inlined), json_true());
        place = place_of_call(unit, &chain[i]);
    }
    add_frame(frames, function ? best_name(function, symbol) : symbol, place, binary, offset);
    return frames;
}

json_t *symbols_name(const char *path, const char *build_id, uint64_t offset)
{
    struct binary *binary = find_binary(path, build_id);
    json_t *frames = (json_t *)(uintptr_t)map_get(&binary->answers, hash_mix(0, offset));

    if (!frames) {
        frames = name_address(binary, offset);
        must_succeed(map_put(&binary->answers, hash_mix(0, offset), (uintptr_t)frames));
    }
    return frames;
}

struct code_place symbols_locate(const char *path, const char *build_id, uint64_t offset)
{
    struct binary *binary = find_binary(path, build_id);
    Dwarf_Addr address = offset - binary->bias;
    Dwarf_Die *unit = find_span(&binary->units, address);

    return (struct code_place){binary->module, unit,
                               unit ? find_function(binary, unit, address) : NULL, address};
}
