/* YAML's merge key, "<<", which libyaml leaves to its caller. No locking. */
#pragma once

#include "common/scenario/document.h"

/* Replaces each with the pairs that it names. A mapping's own keys win, and then the earlier of the
 * merged ones. */
int merge_keys_resolve(struct document *document);
