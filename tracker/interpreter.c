#include "tracker/interpreter.h"

#include "common/util/map.h"
#include "common/util/text.h"
#include "tracker/process.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define NONE (-1)
#define FIRST_SHIM_OWNER 3 /* such a frame is the interpreter's own, and has no code */
#define POINTER_TAGS ((uintptr_t)3)
#define FREE_THREADED_HEAD 16
#define FIRST_ESCAPED_BYTE 0xdc80
#define LAST_ESCAPED_BYTE 0xdcff

enum line_source { FROM_FRAME_OBJECT, FROM_INSTRUCTION, FROM_FRAME };

/* Offsets in the thread state, a frame and a code object of 64-bit CPython 3. */
static const struct layout {
    long first_minor, last_minor;
    int top, top_within;
    int code, previous, owner, free_threaded_owner;
    int file, name;
    enum line_source line_source;
} layouts[] = {
    {8, 10, 24, NONE, 32, 24, NONE, NONE, 104, 112, FROM_FRAME_OBJECT},
    {11, 11, 56, 8, 32, 48, 69, NONE, 112, 128, FROM_INSTRUCTION},
    {12, 12, 56, 0, 0, 8, 70, NONE, 112, 128, FROM_FRAME},
    {13, 13, 72, NONE, 0, 8, 70, 70, 112, 128, FROM_FRAME},
    {14, 15, 72, NONE, 0, 8, 74, 78, 112, 128, FROM_FRAME},
};

enum { FRAME_INSTRUCTION = 56, CODE_INSTRUCTIONS = 184 }; /* for FROM_INSTRUCTION */
enum { OBJECT_TYPE = 8 };

static struct {
    int (*is_running)(void);
    void *(*thread_state)(void);
    int (*frame_line)(void *frame);
    int (*code_line)(void *code, int offset);
    ptrdiff_t (*length)(void *string);
    uint32_t (*character)(void *string, ptrdiff_t index);
    void *code_type;
} python;

static const struct layout *layout;
static long minor_version;
static int head; /* what a free-threaded build adds to every object */

bool interpreter_is_present;

#define FIND(field, name) (python.field = (__typeof__(python.field))dlsym(RTLD_DEFAULT, name))

/* Now, since dlsym takes the dynamic linker's lock, which must not follow ours. */
__attribute__((constructor)) static void find_interpreter(void)
{
    const char *(*version)(void) = (const char *(*)(void))dlsym(RTLD_DEFAULT, "Py_GetVersion");

    interpreter_is_present = version && text_starts_with(version(), "3.");
    minor_version = interpreter_is_present ? strtol(version() + 2, NULL, 10) : 0;
    for (size_t i = 0; i < COUNT_OF(layouts) && sizeof(void *) == 8; i++)
        if (minor_version >= layouts[i].first_minor && minor_version <= layouts[i].last_minor)
            layout = &layouts[i];
    if (layout &&
        !(FIND(is_running, "Py_IsInitialized") &&
          FIND(thread_state, "PyGILState_GetThisThreadState") &&
          FIND(frame_line, layout->line_source == FROM_FRAME ? "PyUnstable_InterpreterFrame_GetLine"
                                                             : "PyFrame_GetLineNumber") &&
          FIND(code_line, "PyCode_Addr2Line") && FIND(length, "PyUnicode_GetLength") &&
          FIND(character, "PyUnicode_ReadChar") && FIND(code_type, "PyCode_Type")))
        layout = NULL;
    head = layout && dlsym(RTLD_DEFAULT, "_Py_DecRefShared") ? FREE_THREADED_HEAD : 0;
    dlerror(); /* a miss is not the program's error */
}

static char *field(const char *object, int offset)
{
    uintptr_t pointer = 0;

    if (object)
        memcpy(&pointer, object + offset, sizeof pointer);
    return (char *)pointer;
}

static uint64_t line_of(char *frame, char *code)
{
    int line = layout->line_source != FROM_INSTRUCTION
                   ? python.frame_line(frame)
                   : python.code_line(
                         code, (int)(field(frame, FRAME_INSTRUCTION) - code - CODE_INSTRUCTIONS));

    return line > 0 ? (uint64_t)line : 0;
}

size_t interpreter_frames(struct script_frame *frames, size_t room)
{
    size_t count = 0;

    if (!layout) {
        snprintf(process.ledger->warning, sizeof process.ledger->warning,
                 "the frames of Python 3.%ld cannot be read, so its stacks show no Python lines",
                 minor_version);
        return 0;
    }
    char *frame = python.is_running() ? field(python.thread_state(), layout->top) : NULL;
    int owner = head ? layout->free_threaded_owner : layout->owner;
    if (layout->top_within != NONE)
        frame = field(frame, layout->top_within);
    for (; frame && count < room; frame = field(frame, layout->previous)) {
        if (owner != NONE && frame[owner] >= FIRST_SHIM_OWNER)
            continue;
        char *code = (char *)((uintptr_t)field(frame, layout->code) & ~POINTER_TAGS);
        if (field(code, head + OBJECT_TYPE) == python.code_type)
            frames[count++] = (struct script_frame){.function = field(code, head + layout->name),
                                                    .file = field(code, head + layout->file),
                                                    .line = line_of(frame, code)};
    }
    return count;
}

/* By content, since the memory of a dead string is soon another's. */
uint64_t interpreter_hash(uint64_t hash, void *string)
{
    ptrdiff_t length = python.length(string);

    for (ptrdiff_t i = 0; i < length; i++)
        hash = (hash ^ python.character(string, i)) * UINT64_C(0x100000001b3);
    return hash_mix(hash, (uint64_t)length);
}

void interpreter_copy(void *string, char *text, size_t size)
{
    const char *end = text + size - LONGEST_CHARACTER;

    for (ptrdiff_t i = 0, length = python.length(string); i < length && text < end; i++) {
        uint32_t character = python.character(string, i);
        if (character >= FIRST_ESCAPED_BYTE && character <= LAST_ESCAPED_BYTE)
            *text++ = (char)(character & 0xff); /* of a file name that is not UTF-8 */
        else
            text = text_put_character(text, character);
    }
    *text = '\0';
}

bool interpreter_owns(const char *file_name)
{
    static const char *const starts[] = {"python",         "libpython", "_ctypes.",
                                         "_cffi_backend.", "libffi",    NULL};

    return text_starts_with_any(file_name, starts);
}
