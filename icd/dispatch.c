/* The dispatch table, with a stub in each slot of an extension that no device lists. */
#include "icd/dispatch.h"

#include "icd/trace.h"
#include "tracker/incident.h"

#include <pthread.h>
#include <string.h>

#define ICD2_TAG (sizeof(void *) == 8 ? (uintptr_t)0x4F50454E434C3331 : 0x434C3331)

/* A call that returns a handle sets its error through a pointer, and returns NULL. */
static intptr_t refuse(struct call *call, size_t errcode_position, void *const *arguments)
{
    incident_report_unsupported(call, NULL);
    if (!errcode_position)
        return CL_INVALID_OPERATION;
    cl_int *errcode_ret = arguments[errcode_position - 1];
    if (errcode_ret)
        *errcode_ret = CL_INVALID_OPERATION;
    return 0;
}

#define DEFINE_STUB(name, errcode_position) \
    static intptr_t stub_##name(void *a, void *b, void *c, void *d, void *e, void *f) \
    { \
        BEGIN_CALL(call, name); \
        return refuse(&call, errcode_position, (void *[]){a, b, c, d, e, f}); \
    }
OPENCL_UNSUPPORTED_CALLS(DEFINE_STUB)

#define SLOT(name, ...) .name = icd_##name,
#define STUB_SLOT(name, ...) .name = (void *)stub_##name,
const cl_icd_dispatch icd_dispatch = {OPENCL_CALLS(SLOT) OPENCL_UNSUPPORTED_CALLS(STUB_SLOT)};

static cl_icd_dispatch plain, tagged;

/* A 1.0 loader never uses the two slots that have the tag, so it can use that table too. */
static void make_tables(void)
{
    plain = icd_dispatch;
    if (process.setup.traces)
        trace_wrap(&plain);
    tagged = plain;
    tagged.clGetPlatformIDs = (__typeof__(tagged.clGetPlatformIDs))ICD2_TAG;
    tagged.clUnloadCompiler = (__typeof__(tagged.clUnloadCompiler))ICD2_TAG;
}

const cl_icd_dispatch *dispatch_table(unsigned icd_major)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, make_tables);
    return icd_major == 2 ? &tagged : &plain;
}

void *dispatch_find(const char *name)
{
#define NAMED_SLOT(name, ...) {#name, offsetof(cl_icd_dispatch, name)},
    static const struct {
        const char *name;
        size_t offset;
    } slots[] = {OPENCL_CALLS(NAMED_SLOT) OPENCL_UNSUPPORTED_CALLS(NAMED_SLOT)};
    void *function = NULL;

    for (size_t i = 0; i < COUNT_OF(slots) && !function; i++)
        if (strcmp(slots[i].name, name) == 0)
            memcpy(&function, (const char *)dispatch_table(1) + slots[i].offset, sizeof function);
    return function;
}
