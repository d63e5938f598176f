/* What each device has left: memory, and objects of each kind. A refusal is recorded as an incident
 * and takes nothing. Callers hold the tracker lock. */
#pragma once

#include "tracker/call.h"

/* -ENOSPC if any of the devices lacks the memory. */
int budget_charge(struct call *call, enum kind kind, device_set devices, uint64_t bytes);

/* -EMFILE if any of the devices has its fill of this kind. */
int budget_admit(struct call *call, enum kind kind, device_set devices);

/* Without a check: `sign` is -1 to give back, and 1 to restore what was given back. */
void budget_adjust_memory(device_set devices, uint64_t bytes, int sign);
void budget_adjust_objects(enum kind kind, device_set devices, int sign);

/* Call it once a charge is final, so that a failed call leaves no peak. */
void budget_note_peak(device_set devices);

uint64_t budget_used(unsigned device);
void budget_forget(void);

/* For memory that a driver counts in its own way, such as by the page. These take the tracker lock.
 */
int budget_take(struct call *call, enum kind kind, unsigned device, uint64_t bytes);
void budget_give(unsigned device, uint64_t bytes);
uint64_t budget_left(unsigned device);

/* Whether any of the devices allows one allocation of this size. A refusal is recorded. Takes the
 * tracker lock itself. */
bool budget_allows_allocation(struct call *call, enum kind kind, device_set devices,
                              uint64_t bytes);
