/* Events. Their times come from their device's clock, which only the program's calls move. */
#pragma once

#include "fakecuda/driver/schedule.h"

struct event {
    struct owned owned;
    unsigned flags;
    struct ticket work;
    uint64_t time_ns;    /* 0 until it is recorded */
    uint64_t capture_id; /* if it was last recorded during a capture */
    struct node_list tails;
};

struct event *cuda_event_find(const struct event *handle);
void event_stamp(struct event *event, struct ticket work, uint64_t time_ns);
