#include "tracker/reach/python.h"

#include "tracker/reach/scanner.h"

#include <dlfcn.h>

#define METH_NOARGS 4
#define BLOCK_GRAIN 16
#define SIZE_CLASSES 32
#define SMALL_POOL ((size_t)4 << 10) /* before 3.10 */
#define LARGE_POOL ((size_t)16 << 10)
#define DIGIT_BITS 30
#define DIGIT_COUNT_SHIFT 3
#define VERSION_3_12 0x030c0000
#define VERSION_3_14 0x030e0000

/* Starts each pool, whose blocks have one size. */
struct pool_header {
    uint32_t used, padding;
    uintptr_t free_block, next, previous;
    uint32_t arena, size_class, next_offset, last_offset;
};

struct head {
    uintptr_t references, type, size;
};

struct method {
    const char *name;
    void *(*function)(void *self, void *arguments);
    int flags;
    const char *help;
};

static struct {
    int (*is_running)(void);
    int (*call_soon)(int (*function)(void *), void *data);
    void *(*import)(const char *name);
    void *(*new_function)(struct method *method, void *self, void *module);
    void *(*call_method)(void *object, const char *name, const char *format, ...);
    void *(*build)(const char *format, ...);
    void (*release)(void *object);
    void (*clear_error)(void);
    ptrdiff_t (*collect)(void);
    uintptr_t integer, real, text, bytes, tuple; /* types */
} python;

static bool is_found;
static unsigned long version; /* 0 before 3.11 */
static bool (*exit_is_needed)(void);
static void (*exit_function)(void);
static struct vector pools;

#define FIND(field, name) (python.field = (__typeof__(python.field))dlsym(RTLD_DEFAULT, name))

/* Now, since dlsym takes the dynamic linker's lock, which must not follow ours. */
__attribute__((constructor)) static void find_interpreter(void)
{
    is_found = FIND(is_running, "Py_IsInitialized") && FIND(call_soon, "Py_AddPendingCall") &&
               FIND(import, "PyImport_ImportModule") && FIND(new_function, "PyCFunction_NewEx") &&
               FIND(call_method, "PyObject_CallMethod") && FIND(build, "Py_BuildValue") &&
               FIND(release, "Py_DecRef") && FIND(clear_error, "PyErr_Clear") &&
               FIND(collect, "PyGC_Collect") && FIND(integer, "PyLong_Type") &&
               FIND(real, "PyFloat_Type") && FIND(text, "PyUnicode_Type") &&
               FIND(bytes, "PyBytes_Type") && FIND(tuple, "PyTuple_Type");
    const unsigned long *exported = dlsym(RTLD_DEFAULT, "Py_Version");
    version = exported ? *exported : 0;
    dlerror(); /* a miss is not the program's error */
}

static void *run_at_exit(void *self, void *arguments)
{
    (void)self, (void)arguments;
    if (exit_is_needed()) {
        python.collect(); /* as the interpreter is about to */
        exit_function();
    }
    return python.build("");
}

static int register_at_exit(void *unused)
{
    static struct method method = {"decoygpu_check", run_at_exit, METH_NOARGS, NULL};
    void *module = python.import("atexit");
    void *function = module ? python.new_function(&method, NULL, NULL) : NULL;

    (void)unused;
    python.release(function ? python.call_method(module, "register", "O", function) : NULL);
    python.release(function);
    python.release(module);
    python.clear_error();
    return 0;
}

/* This thread may not have the GIL, so the interpreter is asked to do it. */
void python_at_exit(bool (*is_needed)(void), void (*function)(void))
{
    exit_is_needed = is_needed;
    exit_function = function;
    if (is_found && python.is_running())
        python.call_soon(register_at_exit, NULL);
}

bool python_is_within(struct span image)
{
    return is_found && span_has(image, (uintptr_t)python.is_running) &&
           span_has(image, python.integer);
}

static size_t block_size(const struct pool_header *pool)
{
    return ((size_t)pool->size_class + 1) * BLOCK_GRAIN;
}

size_t python_pool_size(struct span rest)
{
    const struct pool_header *pool = (const void *)rest.start;

    if (!is_found || pool->size_class >= SIZE_CLASSES)
        return 0;
    size_t size = pool->last_offset + block_size(pool);
    if ((size != SMALL_POOL && size != LARGE_POOL) || rest.start % size ||
        size > rest.end - rest.start || pool->next_offset <= sizeof *pool ||
        pool->next_offset > size || (pool->next_offset - sizeof *pool) % block_size(pool))
        return 0;
    return size;
}

size_t python_claim(struct span rest)
{
    size_t size = python_pool_size(rest);

    if (size && ((const struct pool_header *)rest.start)->used)
        *VECTOR_ADD(pools, uintptr_t) = rest.start;
    return size;
}

/* An object need not fill its block, and the rest is left over from an earlier one. */
static void visit_block(uintptr_t block, size_t size, void (*visit_word)(uintptr_t))
{
    const struct head *head = (const void *)block;
    const struct head *collected =
        (const void *)(block + 2 * WORD); /* after the collector's links */

    if (size > sizeof *head && head->type == python.integer) {
        const uint32_t *digits = (const void *)(head + 1);
        size_t count = version >= VERSION_3_12 ? head->size >> DIGIT_COUNT_SHIFT : head->size;
        if (count == 1 || count == 2)
            visit_word(digits[0] | (count == 2 ? (uintptr_t)digits[1] << DIGIT_BITS : 0));
        return;
    }
    bool has_hash = version >= VERSION_3_14; /* of a tuple, before its items */
    if (head->type == python.real || head->type == python.text)
        return;
    if (size > sizeof *head && head->type == python.bytes)
        size = min_u64(size, sizeof *head + WORD + head->size);
    else if (size > 2 * WORD + sizeof *head && collected->type == python.tuple)
        size = min_u64(size, 2 * WORD + sizeof *head + (collected->size + has_hash) * WORD);
    for (size_t at = 0; at + WORD <= size; at += WORD)
        visit_word(word_at(block + at));
}

static void visit_pool(const struct pool_header *pool, void (*visit_word)(uintptr_t))
{
    uintptr_t start = (uintptr_t)pool;
    uint64_t is_free[LARGE_POOL / BLOCK_GRAIN / 64] = {0};

    for (uintptr_t block = pool->free_block; block - start < pool->next_offset;
         block = word_at(block)) {
        size_t grain = (block - start) / BLOCK_GRAIN;
        if (is_free[grain / 64] >> grain % 64 & 1)
            break;
        is_free[grain / 64] |= UINT64_C(1) << grain % 64;
    }
    for (size_t at = sizeof *pool; at < pool->next_offset; at += block_size(pool))
        if (!(is_free[at / BLOCK_GRAIN / 64] >> at / BLOCK_GRAIN % 64 & 1))
            visit_block(start + at, block_size(pool), visit_word);
}

void python_visit(void (*visit_word)(uintptr_t word))
{
    FOR_EACH_ITEM (const uintptr_t, pool, pools)
        visit_pool((const void *)*pool, visit_word);
}
