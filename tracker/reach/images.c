#include "tracker/reach/images.h"

#include "api/catalog.h"
#include "common/util/text.h"
#include "tracker/interpreter.h"
#include "tracker/reach/python.h"

struct vector images;

static enum image_owner owner_of(const char *name)
{
    /* These point to free memory, or to buffers that are mostly leftovers, such as stdout's. */
    static const char *const runtimes[] = {
        "libc.so",     "libc-2.",  "libpthread",  "ld-linux",    "ld-2.",   "libstdc++",
        "libc++",      "libgcc_s", "libasan",     "liblsan",     "libtsan", "libjemalloc",
        "libtcmalloc", "libubsan", "libclang_rt", "libmimalloc", NULL};
    static const char *const drivers[] = {"libdecoygpu", "libcuda.",     "libcudart", "libpocl",
                                          "libLLVM",     "libclang-cpp", "libhwloc",  NULL};

    if (text_starts_with_any(name, runtimes))
        return OWNER_RUNTIME;
    if (text_starts_with_any(name, drivers) || catalog_is_loader(name))
        return OWNER_DRIVER;
    return interpreter_is_present && interpreter_owns(name) ? OWNER_INTERPRETER : OWNER_PROGRAM;
}

static int add(struct dl_phdr_info *info, size_t size, void *unused)
{
    static const char *const libc[] = {"libc.so", "libc-2.", NULL};
    const char *name = text_file_name(info->dlpi_name);
    struct loaded_image *image = VECTOR_ADD(images, struct loaded_image);

    (void)size, (void)unused;
    *image = (struct loaded_image){.span.start = UINTPTR_MAX,
                                   .info = *info,
                                   .owner = images.count > 1 ? owner_of(name) : OWNER_PROGRAM,
                                   .is_libc = text_starts_with_any(name, libc)};
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        if (info->dlpi_phdr[i].p_type == PT_LOAD) {
            image->span.start = min_u64(image->span.start, image_segment(image, i).start);
            image->span.end = max_u64(image->span.end, image_segment(image, i).end);
        }
    }
    if (images.count == 1 && python_is_within(image->span))
        image->owner = OWNER_INTERPRETER;
    return 0;
}

void images_list(void)
{
    dl_iterate_phdr(add, NULL);
}

const struct loaded_image *images_find(uintptr_t address)
{
    FOR_EACH_ITEM (const struct loaded_image, image, images)
        if (span_has(image->span, address))
            return image;
    return NULL;
}
