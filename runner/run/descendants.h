/* Reaches every process that this one has started, however deep and in whatever process group. */
#pragma once

void descendants_signal(int signal);
