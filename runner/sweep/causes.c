#include "runner/sweep/causes.h"

#include "api/catalog.h"
#include "common/util/map.h"
#include "common/util/names.h"
#include "runner/sweep/stacks.h"

static bool is_release(const json_t *site)
{
    int call = names_find(NAMES(catalog_calls), get_text(site, MEMBER(call)));
    return call >= 0 && catalog_calls[call].classes & CLASS_RELEASE;
}

/* The depth of the innermost function that also releases something in the clean run, and so is
 * likely to own the object; 0 if there is none. */
static size_t depth_of_owner(json_t *stack, json_t *sites)
{
    size_t outer = 0; /* the owner and its callers */

    FOR_EACH_JSON (site, sites) {
        json_t *other = get_value(site, MEMBER(stack));
        size_t shared = stacks_outer_match(stack, other);
        json_t *own = stacks_outer_frame(stack, shared), *its = stacks_outer_frame(other, shared);
        shared += own && its && has_text(own, MEMBER(function), get_text(its, MEMBER(function)));
        if (shared > outer && is_release(site))
            outer = shared;
    }
    return outer ? json_array_size(stack) - outer + 1 : 0;
}

/* The failed call is a later pass of the leaked one, so the stacks don't show where the loop is. It
 * is in the owner, or in what the owner calls; from which of its lines does not matter. */
static uint64_t hash_loop(uint64_t hash, json_t *stack, json_t *sites)
{
    size_t depth = depth_of_owner(stack, sites);

    if (depth <= 1)
        return stacks_hash(hash, stack, 1);
    const char *owner = get_text(json_array_get(stack, depth - 1), MEMBER(function));
    return hash_bytes(stacks_hash(hash, stack, depth - 1), owner, strlen(owner));
}

uint64_t causes_hash(uint64_t hash, json_t *stack, json_t *fault, bool fault_is_in_task,
                     json_t *sites)
{
    size_t shared = stacks_outer_match(stack, fault), depth = json_array_size(stack) - shared;

    if (!depth)
        return hash_loop(hash, stack, sites);
    if (!shared && fault_is_in_task) { /* which has lost the frames that it shared */
        size_t owner = depth_of_owner(stack, sites);
        depth = owner ? owner : depth;
    }
    return stacks_hash(hash, stack, depth);
}
