"""Java's frames in a site, with no change to the java command."""

import os
import subprocess
from pathlib import Path

import pytest
from harness import CC, SOURCE, TESTS, functions, need

pytestmark = pytest.mark.unsanitized

PROGRAM = TESTS / "programs/java/org/example/Scene.java"
JNA = Path("/usr/share/java/jna.jar")
LWJGL = Path("/usr/share/java/lwjgl.jar")

NATIVE_METHODS = """#include "opencl_prelude.h"

#include <jni.h>
#include <pthread.h>

static cl_mem allocate(size_t size)
{
    return clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL);
}

static void *on_own_thread(void *size)
{
    return allocate(*(jint *)size);
}

JNIEXPORT void Java_org_example_Scene_start(JNIEnv *jni, jclass class)
{
    start();
    clReleaseCommandQueue(queue);
}

JNIEXPORT void Java_org_example_Scene_allocate(JNIEnv *jni, jclass class, jint size)
{
    allocate(size);
}

JNIEXPORT void Java_org_example_Scene_allocateOnNativeThread(JNIEnv *jni, jclass class, jint size)
{
    pthread_t thread;

    pthread_create(&thread, NULL, on_own_thread, &size);
    pthread_join(thread, NULL);
}

JNIEXPORT void Java_org_example_Scene_allocatePinned(JNIEnv *jni, jclass class, jbyteArray array,
                                                     jint size, jboolean keep)
{
    void *bytes = (*jni)->GetPrimitiveArrayCritical(jni, array, NULL);
    cl_mem buffer = allocate(size);

    if (!keep)
        clReleaseMemObject(buffer);
    (*jni)->ReleasePrimitiveArrayCritical(jni, array, bytes, JNI_ABORT);
}
"""

# Compiles, and exits with 0, if our declarations agree with the JDK's.
DECLARATIONS = r"""#include "tracker/java_abi.h"

#include <jvmti.h>
#include <stddef.h>
#include <string.h>

#define SAME(ours, our_member, theirs, their_member) \
    _Static_assert(offsetof(struct ours, our_member) == offsetof(theirs, their_member) && \
                       sizeof(((struct ours *)0)->our_member) == \
                           sizeof(((theirs *)0)->their_member), \
                   #their_member)
#define TOOL(name) SAME(java_tool_functions, name, struct jvmtiInterface_1_, name)

SAME(java_vm_functions, GetEnv, struct JNIInvokeInterface_, GetEnv);
SAME(java_jni_functions, DeleteLocalRef, struct JNINativeInterface_, DeleteLocalRef);
SAME(java_place, method, jvmtiFrameInfo, method);
SAME(java_place, bytecode, jvmtiFrameInfo, location);
SAME(java_line, first_bytecode, jvmtiLineNumberEntry, start_location);
SAME(java_line, number, jvmtiLineNumberEntry, line_number);
TOOL(Deallocate);
TOOL(GetClassSignature);
TOOL(GetSourceFileName);
TOOL(GetMethodName);
TOOL(GetMethodDeclaringClass);
TOOL(GetLineNumberTable);
TOOL(GetStackTrace);
TOOL(DisposeEnvironment);
TOOL(AddCapabilities);
_Static_assert(JAVA_JNI_VERSION == JNI_VERSION_1_6, "JNI");
_Static_assert(JAVA_TOOL_VERSION == JVMTI_VERSION_1_0, "JVMTI");
_Static_assert(sizeof(struct java_place) == sizeof(jvmtiFrameInfo), "places");
_Static_assert(sizeof(struct java_line) == sizeof(jvmtiLineNumberEntry), "lines");
_Static_assert(sizeof(struct java_capabilities) == sizeof(jvmtiCapabilities), "capabilities");

int main(void)
{
    static const struct java_capabilities ours = {.can_get_source_file_name = 1,
                                                  .can_get_line_numbers = 1};
    jvmtiCapabilities theirs;

    memcpy(&theirs, &ours, sizeof theirs);
    return !(theirs.can_get_source_file_name && theirs.can_get_line_numbers);
}
"""


def line(part):
    (number,) = [n for n, text in enumerate(PROGRAM.read_text().splitlines(), 1) if part in text]
    return number


@pytest.fixture(scope="module")
def jdk():
    """JAVA_HOME may name another."""
    return Path(os.environ.get("JAVA_HOME") or Path(need("javac")).resolve().parent.parent)


@pytest.fixture(scope="module")
def headers(jdk):
    return [f"-I{jdk}/include", f"-I{jdk}/include/linux"]


@pytest.fixture(scope="module")
def java(jdk, headers, tmp_path_factory):
    """The command that runs one part of Scene."""
    for jar, package in ((JNA, "libjna-java"), (LWJGL, "liblwjgl-java")):
        if not jar.exists():
            pytest.skip(f"needs {package}")
    folder = tmp_path_factory.mktemp("java")
    classes = ["-cp", f"{folder}:{JNA}:{LWJGL}"]
    subprocess.run([jdk / "bin/javac", *classes, "-d", folder, PROGRAM], check=True)
    source = folder / "scene.c"
    source.write_text(NATIVE_METHODS)
    build = [*CC, "-g", "-shared", "-fPIC", *headers, source, "-o", folder / "libscene.so"]
    subprocess.run([*build, f"-I{TESTS}/programs", "-lOpenCL", "-pthread"], check=True)
    libraries = ":".join(map(str, [folder, "/usr/lib/jni", *Path("/usr/lib").glob("*/jni")]))
    start = [jdk / "bin/java", *classes, f"-Djava.library.path={libraries}", "-XX:+UseSerialGC"]
    return lambda part, *flags: [*start, *flags, "org.example.Scene", part]


def by_size(result):
    sites = {leak["objects"][0]["bytes"]: leak for leak in result.direct}
    assert len(sites) == len(result.direct), result.text
    return sites


def places(leak):
    return [(frame["function"], frame["line"]) for frame in leak["stack"]]


def test_each_line_is_a_site(shop, java):
    shop.write("src/main/java/org/example/Scene.java", PROGRAM.read_text())
    result = shop.run(java("lines", "-Xcheck:jni"))
    sites = by_size(result)
    assert result.out == ""
    assert [sites[size]["count"] for size in (1, 2, 3, 4, 5)] == [100, 1, 1, 40, 1]
    assert functions(sites[1])[:2] == ["allocate", "Java_org_example_Scene_allocate"]
    assert places(sites[1])[2:] == [
        ("org.example.Scene.allocate", None),
        ("org.example.Scene.lines", line("// first")),
        ("org.example.Scene.main", line("lines();")),
    ]
    assert sites[2]["stack"][3] == {
        "function": "org.example.Scene.lines",
        "file": "src/main/java/org/example/Scene.java",
        "line": line("// second"),
        "module": "java",
        "source": "allocate(2); // second",
    }
    assert places(sites[3])[3][1] == line("// lambda")
    assert [frame["library"] for frame in sites[3]["stack"][4:]] in ([True], [True, True])
    assert ("org.example.Scene.lines", line("// reflection")) in places(sites[4])
    assert functions(sites[5]) == ["allocate", "on_own_thread"]
    assert f"Scene.java:{line('// second')}" in result.text


def test_they_can_be_turned_off(shop, java):
    result = shop.run(java("lines"), env={"DECOYGPU_JAVA_FRAMES": "0"})
    assert functions(by_size(result)[1]) == ["allocate", "Java_org_example_Scene_allocate", None]


def test_compiled_code_has_the_same_sites(shop, java):
    result = shop.run(java("hot", "-Xbatch", "-XX:-TieredCompilation", "-XX:+PrintCompilation"))
    assert "Scene::hotStep" in result.out
    sites = by_size(result)
    assert [sites[size]["count"] for size in (1, 2)] == [20, 20]
    assert places(sites[2])[3:5] == [
        ("org.example.Scene.inlined", line("// inlined")),
        ("org.example.Scene.hotStep", line("inlined(turn, 2)")),
    ]


def test_cuda_through_jna(shop, java):
    result = shop.run(java("jna"))
    sites = by_size(result)
    assert "nothing refers to it" not in result.text  # Java's objects are not searched
    for size, part in ((1, "// by proxy"), (2, "// direct")):
        own = [frame for frame in sites[size]["stack"] if frame.get("source")]
        assert (own[0]["file"], own[0]["line"]) == ("org/example/Scene.java", line(part))
        assert {frame["module"] for frame in sites[size]["stack"]} == {"java"}


def test_a_sweep_finds_the_one_bad_path(shop, java):
    result = shop.sweep(java("steps"), "--calls", "clCreateBuffer")
    assert (result.status, len(result.report["findings"])) == (23, 1)
    assert f"Scene.java:{line('// the bug')}" in result.text


def test_rules_and_suppressions_name_java_frames(shop, java):
    rule = f"faults: [{{call: clCreateBuffer, from: 'Scene.java:{line('// second')}'}}]"
    suppressions = shop.write("known.supp", "leak:org.example.Scene.lambda*\n")
    result = shop.run(java("lines"), "--suppressions", suppressions, scenario=rule)
    assert {1, 2, 3, 4} & by_size(result).keys() == {1, 4}


def test_a_baseline_from_before_java_frames_holds(shop, java):
    known = """leak cl.buffer clCreateBuffer: allocate <- Java_org_example_Scene_allocate <- [] (*)
leak cl.buffer clCreateBuffer: allocate <- on_own_thread (1)
leak cl.context clCreateContext: start <- Java_org_example_Scene_start <- [] (1)
"""
    header = (TESTS / "released/version-1/library-baseline.txt").read_text().splitlines()[0]
    baseline = shop.write("known.txt", f"{header}\n{known}")
    assert shop.run(java("lines"), "--baseline", baseline).status == 0


def test_a_baseline_with_jnas_native_frames_holds(shop, java):
    header = (TESTS / "released/version-1/library-baseline.txt").read_text().splitlines()[0]
    frames = "[libffi.so.8] <- [libffi.so.8] <- ffi_call <- [libjnidispatch.system.so]"
    for allowed, status in ((2, 0), (1, 23)):
        line = f"leak cuda.memory cudaMalloc: {frames} ({allowed})"
        baseline = shop.write("known.txt", f"{header}\n{line}\n")
        assert shop.run(java("jna"), "--baseline", baseline).status == status


def test_calls_in_critical_regions_during_collections_and_exit(shop, java):
    result = shop.run(java("crowd", "-Xmx32m"), "--timeout", "200")
    assert result.out == "done\n"
    assert places(by_size(result)[7])[3][1] == line("// pinned")


def test_our_declarations_match_the_jdks(shop, headers):
    assert shop.execute(shop.compile(DECLARATIONS, flags=[f"-I{SOURCE}", *headers])).status == 0
