/* Text for the standard error. Names from the program cannot move the cursor or start a line, and
 * colour is used only on a terminal. */
#pragma once

#include "runner/util/json.h"

enum colour { RED = 31, GREEN = 32, YELLOW = 33 };

/* Only a newline that ends the format is kept. */
void print(const char *format, ...) PRINTF_LIKE(1, 2);
void print_coloured(enum colour colour, const char *word);

/* Whether the standard error takes escape sequences. */
bool print_has_terminal(void);

/* What `render` prints, to be freed. */
char *print_to_text(void (*render)(json_t *, json_t *), json_t *report, json_t *entry);

/* Changes "##[", which a CI runner takes for a command even in the middle of a line. */
void print_escape_ci_commands(char *text);

/* A word in colour, which starts an entry. */
void print_heading(enum colour colour, const char *word);

/* "decoygpu: PASS" or "decoygpu: FAIL", which starts the last line. */
void print_verdict(bool passed);

/* A last line for an error that leaves nothing to report. Returns STATUS_ERROR. */
int print_failure(const char *message);
