/* The dispatch table, with a stub in each slot of an extension that no device lists. */
#include "core/incident.h"
#include "icd/handle.h"
#include "icd/shim.h"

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
        struct call call = CALL(name); \
        return refuse(&call, errcode_position, (void *[]){a, b, c, d, e, f}); \
    }
OPENCL_UNSUPPORTED_CALLS(DEFINE_STUB)

#define SLOT(name, ...) .name = icd_##name,
#define STUB_SLOT(name, ...) .name = (void *)stub_##name,
const cl_icd_dispatch icd_dispatch = {OPENCL_CALLS(SLOT) OPENCL_UNSUPPORTED_CALLS(STUB_SLOT)};

const cl_icd_dispatch *decoygpu_private_icd(void)
{
    return &icd_dispatch;
}
