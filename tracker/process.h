/* This process's part in a run: its setup, its ledger, and the tracker lock that guards the ledger
 * and everything recorded in it.
 *
 * A driver's own locks are taken before the tracker lock. Under it nothing waits for pocl or a
 * helper process, runs the program's code, or calls dlopen, dlsym or dladdr: a plugin's constructor
 * holds their lock while it calls us. dl_iterate_phdr and the unwinder are allowed, since they take
 * another lock, which is free while constructors run. */
#pragma once

#include "common/scenario/setup.h"
#include "tracker/ledger.h"

struct process {
    struct setup setup;
    struct ledger_header *ledger; /* NULL in a forked child until it makes a call */
    struct text_list suppressions;
    char command[4096];
    char *run_folder;   /* NULL without a runner */
    char *start_folder; /* NULL if it is unknown */
    bool is_test;       /* it uses the test API */
    bool skips_verdict; /* which matters only without a runner */
    unsigned epoch;     /* rises at each fork, and so marks what was inherited */
};

extern struct process process __attribute__((visibility("hidden")));

/* Loads the setup on first use, when the caller must hold no lock. If false, the user has been told
 * why, and there are no devices. */
bool process_start(void);

const char *process_start_problem(void);

/* Whether a call has reached a driver, here or before a fork. Needs no lock. */
bool process_has_had_calls(void);

/* Locking also starts the ledger, if this process has none yet. */
void process_lock(void);
void process_unlock(void);

/* Copies to the ledger what its reader needs of the setup. The caller holds the lock. */
void process_record_setup(void);

/* Reports a fault of ours, which makes the verdict an error. Takes the lock. */
void process_internal_error(const char *message);

/* The same for a fault after which the process cannot go on. It ends at once, with status 125 and
 * without exit handlers. */
_Noreturn void process_fail(const char *message);

/* For an end that runs no exit handlers: gives the verdict if no runner will, and returns the
 * status to end with. A signal handler may call it, but gets only a warning. */
int process_end_abruptly(int status);

/* Runs `hook` after the program's last destructor, before the verdict. */
void process_at_end(void (*hook)(void));
