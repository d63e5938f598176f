/* A scenario file with the options laid over it. The command and the libraries share this one
 * reader, and one error rejects the whole file. No locking. */
#pragma once

#include "common/scenario/expect.h"
#include "common/scenario/options.h"
#include "common/scenario/setup.h"

enum format { FORMAT_JSON, FORMAT_JUNIT, FORMAT_HTML, FORMAT_COUNT };

#define FORMAT_OPTION(format) ((enum option)(OPTION_JSON + (format)))

struct scenario {
    struct setup setup;
    struct expect expect;
    struct text_list command;
    struct text_list required;    /* programs, without which `decoygpu test` skips it */
    struct text_list environment; /* NAME=value */
    struct text_list suppressions;
    char *baseline, *trace, *outputs[FORMAT_COUNT]; /* paths from the working directory, or NULL */
    bool has_devices, has_kernel_mode, has_expectations; /* in the file */
    bool update_baseline, allow_no_gpu, require_work;
    bool defers_update;  /* a sweep writes the baseline itself, after its last run */
    uint64_t timeout_ms; /* 0 for none */
    uint64_t grace_ms;
};

/* `path` may be NULL, for the defaults. Returns NULL on failure. */
struct scenario *scenario_load(const char *path, const struct options *options,
                               struct problem *problem);
void scenario_free(struct scenario *scenario);
