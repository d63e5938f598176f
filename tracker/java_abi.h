/* The little of JNI and JVMTI that we call, so that no JDK is needed to build. A test compares it
 * with <jni.h> and <jvmti.h>. */
#pragma once

#include <stdint.h>

#define JAVA_JNI_VERSION 0x00010006
#define JAVA_TOOL_VERSION 0x30010000

/* Each of the three is a pointer to its table of functions. 0 means success. */
typedef const struct java_vm_functions *java_vm;
typedef const struct java_jni_functions *java_jni;
typedef const struct java_tool_functions *java_tool;

struct java_place {
    void *method;
    int64_t bytecode; /* its index; -1 in a native method */
};

struct java_line {
    int64_t first_bytecode;
    int32_t number;
};

struct java_capabilities {
    unsigned : 11;
    unsigned can_get_source_file_name : 1;
    unsigned can_get_line_numbers : 1;
    unsigned others[3];
};

struct java_vm_functions {
    void *before[6];
    int32_t (*GetEnv)(java_vm *vm, void *environment_ret, int32_t version);
};

struct java_jni_functions {
    void *before[23];
    void (*DeleteLocalRef)(java_jni *jni, void *object);
};

/* The gaps are named for the specification's numbers. */
struct java_tool_functions {
    void *up_to_46[46];
    int (*Deallocate)(java_tool *tool, void *memory);
    int (*GetClassSignature)(java_tool *tool, void *class, char **signature, char **generic);
    void *number_49;
    int (*GetSourceFileName)(java_tool *tool, void *class, char **name);
    void *up_to_63[13];
    int (*GetMethodName)(java_tool *tool, void *method, char **name, char **signature,
                         char **generic);
    int (*GetMethodDeclaringClass)(java_tool *tool, void *method, void **class);
    void *up_to_69[4];
    int (*GetLineNumberTable)(java_tool *tool, void *method, int32_t *count,
                              struct java_line **lines);
    void *up_to_103[33];
    int (*GetStackTrace)(java_tool *tool, void *thread, int32_t first, int32_t room,
                         struct java_place *places, int32_t *count);
    void *up_to_126[22];
    int (*DisposeEnvironment)(java_tool *tool);
    void *up_to_141[14];
    int (*AddCapabilities)(java_tool *tool, const struct java_capabilities *capabilities);
};
