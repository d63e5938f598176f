/* A small OpenCL program inside the command, which `decoygpu doctor` runs as it would a user's. */
#pragma once

#include "runner/cli/commands.h"

/* Runs a kernel through the system's loader, and leaks one buffer on purpose. */
extern const struct subcommand selftest_command;
