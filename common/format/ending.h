/* Records in a ledger how its process ended, which a process that is killed or replaced cannot do
 * itself. The run's folder has a link from each pid to its current ledger. Without such a record
 * live objects count as leaks. Async-signal-safe, and needs only libc; no locking. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

/* When this process was forked; an exec does not change it. */
uint64_t ending_start_ticks(void);

/* Identifies the program image: a number that each exec changes. */
uint32_t ending_image(void);

/* This process's command line, with spaces between its words; empty if it is unknown. */
void ending_read_command(char *command, size_t size);

/* Writes eight hexadecimal digits, as snprintf is not async-signal-safe. Returns the end. */
char *ending_put_hex(char *text, uint32_t number);

/* Makes `ledger_path` this process's current ledger. */
void ending_announce(const char *folder, const char *ledger_path);

/* Call when a program starts. If this process already has a ledger, it belongs to the program that
 * exec replaced, and is marked so. */
void ending_note_exec(const char *folder);

/* Call after reaping `pid`; `signal` is 0 if it exited. */
void ending_note_death(const char *folder, pid_t pid, int signal);
