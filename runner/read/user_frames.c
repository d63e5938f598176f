#include "runner/read/user_frames.h"

#include "api/catalog.h"
#include "common/util/text.h"
#include "runner/read/python_frames.h"
#include "runner/util/demangle.h"

#include <stdlib.h>
#include <unistd.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool contains_any(const char *text, const char *const *parts)
{
    while (*parts && !strstr(text, *parts))
        parts++;
    return *parts;
}

/* Where a package manager or an SDK's installer puts both headers and libraries. */
static bool is_installed(const char *path)
{
    return text_starts_with_any(path, LIST("/usr/lib", "/usr/include/", "/usr/local/lib",
                                           "/usr/local/include/", "/usr/local/cuda", "/lib/",
                                           "/lib64/", "/opt/cuda", "/opt/nvidia/", "/opt/rocm",
                                           "/opt/intel/", "/opt/rh/", "/nix/store/", "/gnu/store/",
                                           "/snap/", "/rustc/")) ||
           contains_any(path, LIST("/site-packages/", "/dist-packages/", "/lib-dynload/", "/_deps/",
                                   "/.conan/", "/.conan2/", "/vcpkg_installed/", "/opt/spack/",
                                   "/vcpkg/installed/", "/.cargo/registry/", "/pkg/mod/"));
}

/* Whether the path is in the given folder of a conda environment, which can lie anywhere. */
static bool is_in_conda(const char *path, const char *folder)
{
    bool found = false;

    for (const char *at = path; !found && (at = strstr(at, folder)); at++) {
        char *records = must_format("%.*s/conda-meta", (int)(at - path), path);
        found = access(records, F_OK) == 0;
        free(records);
    }
    return found;
}

/* A program counts as the user's wherever it is installed, unless it only runs their scripts. */
static bool is_library_module(const char *path)
{
    const char *name = text_file_name(path);

    if (!strstr(name, ".so"))
        return (text_starts_with(name, "python") && !name[6 + strspn(name + 6, "0123456789.dt")]) ||
               strcmp(name, "java") == 0;
    return is_installed(path) || is_in_conda(path, "/lib/") ||
           text_starts_with_any(name, LIST("libdecoygpu", "libc.so", "libstdc++.", "libc++.",
                                           "libgcc_s.", "libgomp", "libomp.", "libtbb.", "libffi",
                                           "libpython", "libjvm.", "liblwjgl", "libJOCL", "libjocl",
                                           "libJCuda", "libcudart", "libcublas", "libcudnn",
                                           "libcufft", "libcurand", "libcusolver", "libcusparse",
                                           "libnccl", "libnvrtc", "libtorch", "libc10"));
}

/* The part of the path below the folders that it shares with `folder`: a project may itself lie in
 * one named "external". */
static const char *below_shared_folders(const char *path, const char *folder)
{
    const char *rest = path;

    for (size_t i = 0; path[i] && (path[i] == folder[i] || (!folder[i] && path[i] == '/')); i++) {
        if (path[i] == '/')
            rest = path + i + 1;
        if (!folder[i])
            break;
    }
    return rest;
}

static bool is_library_file(const char *path, const char *compile_folder)
{
    char *inner = must_format("/%s", below_shared_folders(path, compile_folder));
    bool found =
        is_installed(path) || is_in_conda(path, "/include/") ||
        contains_any(inner, LIST("/third_party/", "/third-party/", "/thirdparty/", "/3rdparty/",
                                 "/external/", "/extern/", "/vendor/", "/subprojects/", "/_deps/",
                                 "/include/c++/", "/include/cccl/", "/include/crt/",
                                 "/targets/x86_64-linux/", "/cuda_runtime.h", "/cl.hpp", "/cl2.hpp",
                                 "/CL/opencl.hpp", ".cudafe1.stub.c"));

    free(inner);
    return found;
}

/* A name tells even without -g, and wherever the headers lie. Programs also call their own
 * namespaces "cl" or "cuda", so those count only if there is no file to go by. */
static bool is_library_function(const char *function, bool has_file)
{
    char *name = demangle_bare(function);
    bool found =
        catalog_is_wrapper(name) ||
        text_starts_with_any(
            name, LIST("std::", "__gnu_cxx::", "thrust::", "cub::", "cuda::std::", "boost::",
                       "Eigen::", "Kokkos::", "rmm::", "c10::", "pybind11::", "libcudart_static_",
                       "__cuda", "__nv_", "__sti____cuda")) ||
        (!has_file && text_starts_with_any(name, LIST("cl::", "cuda::", "at::", "testing::")));

    free(name);
    return found;
}

void frame_classify(json_t *frame, struct frame_origin origin)
{
    if (is_library_module(origin.module) ||
        (origin.file &&
         is_library_file(origin.file, origin.compile_folder ? origin.compile_folder : "")) ||
        is_library_function(get_text(frame, MEMBER(function)), origin.file))
        set_value(frame, MEMBER(library), json_true());
}

bool frame_is_users(const json_t *frame)
{
    if (has_text(frame, MEMBER(module), "python"))
        return python_frame_is_user_code(frame);
    return *get_text(frame, MEMBER(module)) && !get_flag(frame, MEMBER(library));
}
