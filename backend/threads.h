/* Keeps pocl's threads and signal handlers from changing how the program behaves. The two functions
 * go around pocl's start, on the thread that starts it. */
#pragma once

void threads_before_start(void);
void threads_after_start(void);
