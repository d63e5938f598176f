#include "runner/read/java_frames.h"

#include "common/util/text.h"
#include "runner/read/source_lines.h"

#include <stdlib.h>
#include <unistd.h>

/* By package, since only Java code could tell which jar a class is from. */
static bool is_library(const char *function)
{
    static const char *const languages[] = {"java.",
                                            "javax.",
                                            "jdk.",
                                            "sun.",
                                            "com.sun.",
                                            "kotlin.",
                                            "kotlinx.",
                                            "scala.",
                                            "groovy.",
                                            "clojure.",
                                            "org.codehaus.groovy.",
                                            NULL};
    static const char *const bindings[] = {"org.lwjgl.",
                                           "org.jocl.",
                                           "com.jogamp.",
                                           "jogamp.",
                                           "jcuda.",
                                           "org.bytedeco.",
                                           "org.bridj.",
                                           "com.nativelibs4java.",
                                           "jnr.",
                                           "com.kenai.jffi.",
                                           "com.aparapi.",
                                           "org.nd4j.",
                                           "ai.djl.",
                                           "ai.onnxruntime.",
                                           "uk.ac.manchester.tornado.",
                                           NULL};
    static const char *const test_runners[] = {
        "junit.",      "org.junit.",         "org.testng.",
        "org.gradle.", "worker.org.gradle.", "org.apache.maven.",
        NULL};

    return text_starts_with_any(function, languages) || text_starts_with_any(function, bindings) ||
           text_starts_with_any(function, test_runners);
}

/* Relative to `folder`, if the file is where build tools keep it. To be freed. */
static char *find_source(const char *path, const char *folder)
{
    static const char *const roots[] = {"",
                                        "src/main/java/",
                                        "src/test/java/",
                                        "src/main/kotlin/",
                                        "src/test/kotlin/",
                                        "src/main/scala/",
                                        "src/test/scala/",
                                        "src/"};

    for (size_t i = 0; *folder && i < COUNT_OF(roots); i++) {
        char *whole = must_format("%s/%s%s", folder, roots[i], path);
        bool exists = access(whole, F_OK) == 0;
        free(whole);
        if (exists)
            return must_format("%s%s", roots[i], path);
    }
    return must_format("%s", path);
}

json_t *java_frame_describe(const char *function, const char *path, uint64_t line,
                            const char *folder)
{
    bool is_users = !is_library(function);
    char *file = is_users && *path ? find_source(path, folder) : must_format("%s", path);
    json_t *frame = json_object();

    set_text(frame, MEMBER(function), function);
    set_text(frame, MEMBER(file), *file ? file : NULL);
    set_value(frame, MEMBER(line), line ? number_value(line) : json_null());
    set_text(frame, MEMBER(module), "java");
    if (!is_users)
        set_value(frame, MEMBER(library), json_true());
    else if (line)
        set_value(frame, MEMBER(source), source_line(file, line, folder));
    free(file);
    return frame;
}
