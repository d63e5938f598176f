#include "runner/read/tasks.h"

#include "common/util/text.h"
#include "runner/util/demangle.h"

#include <stdlib.h>

/* By its functions too, since a pool may be linked statically or lie in headers. */
static bool is_in_pool(const json_t *frame)
{
    static const char *const modules[] = {"libgomp",  "libomp.", "libomp-", "libiomp",
                                          "libnvomp", "libtbb",  NULL};
    static const char *const functions[] = {"GOMP_",
                                            "gomp_",
                                            "__kmp",
                                            "tbb::",
                                            "tf::Executor::",
                                            "rayon::",
                                            "rayon_core::",
                                            "java.util.concurrent.ForkJoin",
                                            "java.util.stream.ForEachOps$ForEachTask",
                                            NULL};
    char *name = demangle_bare(get_text(frame, MEMBER(function)));
    bool is_in = text_starts_with_any(get_text(frame, MEMBER(module)), modules) ||
                 text_starts_with_any(name, functions);

    free(name);
    return is_in;
}

size_t task_depth(json_t *stack)
{
    bool has_task = false; /* a pool may call the driver itself, as OpenMP does to offload */

    FOR_EACH_JSON (frame, stack) {
        if (!is_in_pool(frame))
            has_task = true;
        else if (has_task)
            return frame_index;
    }
    return json_array_size(stack);
}
