/* Gives every run of a sweep the standard input that the clean run had. A file is opened again. A
 * pipe may never end, so it is recorded as the clean run reads it. After a terminal, later runs get
 * /dev/null. */
#pragma once

#include "common/util/problem.h"

#include <pthread.h>
#include <sys/types.h>

struct input {
    int source; /* negative for none */
    off_t start;
    int pipe[2];
    bool is_recording;
    pthread_t recorder;
};

/* Returns the clean run's descriptor, which may be 0; or a negative errno. */
int input_start(struct input *input, struct problem *problem);
void input_stop(struct input *input);

/* A descriptor for a later run, to be closed. */
int input_again(const struct input *input);
