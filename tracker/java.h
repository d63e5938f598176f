/* The Java frames of the calling thread, through JVMTI. A call into the JVM may wait for a garbage
 * collection or a debugger, and never returns once the JVM is exiting. So the frames are read as
 * each call begins, before any lock is taken, whether or not its stack will be needed. */
#pragma once

#include "common/format/ledger_format.h"

extern bool java_is_present __attribute__((visibility("hidden")));

/* A stack entry with those frames alone; 0 if there are none. The caller holds no lock. */
cell_id java_record_frames(void);

/* Whether a module with this file name is the JVM, or a way from Java to C. */
bool java_owns(const char *file_name);
