/* Gives a test with no runner its verdict when it ends with _exit, _Exit or quick_exit, which run
 * no exit handlers. */
#pragma once

/* Points the calls of every module that is loaded now at functions of ours. That exports nothing,
 * and works wherever our library is in the search order. The caller holds no lock. */
void abrupt_exit_watch(void);
