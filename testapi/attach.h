/* Leads a test's GPU calls to us when there is no runner to do it. It happens as the program starts
 * if that is linked with the test API, and otherwise at its first use of the API. Call it with no
 * lock held. */
#pragma once

void attach(void);
