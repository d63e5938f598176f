/* A context's flags, limits and peers. */
#include "fakecuda/driver/calls.h"
#include "fakecuda/driver/context.h"

enum { LIMIT_SYNC_DEPTH = 3, LAST_CACHE_CONFIG = 3, LAST_BANK_CONFIG = 2, FOUR_BYTE_BANKS = 1 };

#define API_VERSION 3020U

int cu_context_device_v2(int *ordinal, struct context *handle)
{
    struct context *context;
    int error = context_find(handle, &context);

    return error ? error : REPLY(ordinal, context->device->ordinal);
}

int cu_context_device(int *ordinal)
{
    return cu_context_device_v2(ordinal, NULL);
}

int cu_context_id(struct context *handle, uint64_t *id)
{
    struct context *context;
    int error = context_find(handle, &context);

    return error             ? error
           : context->active ? REPLY(id, context->id)
                             : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

int cu_context_api_version(struct context *handle, unsigned *version)
{
    struct context *context;
    int error = context_find(handle, &context);

    return error             ? error
           : context->active ? REPLY(version, API_VERSION)
                             : CUDA_ERROR_INVALID_CONTEXT;
}

int cu_context_flags(unsigned *flags)
{
    return REPLY(flags, context_current()->flags | CONTEXT_MAP_HOST);
}

int cu_context_set_flags(unsigned flags)
{
    if (!context_flags_are_valid(flags))
        return CUDA_ERROR_INVALID_VALUE;
    context_current()->flags = flags;
    return 0;
}

int cu_primary_state(int ordinal, unsigned *flags, int *active)
{
    const struct device *device = device_at(ordinal);

    if (!device || !flags)
        return device ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_INVALID_DEVICE;
    *flags = device->primary ? device->primary->flags : 0;
    return REPLY(active, device->primary && device->primary->active);
}

int cu_primary_set_flags(int ordinal, unsigned flags)
{
    if (!device_at(ordinal))
        return CUDA_ERROR_INVALID_DEVICE;
    struct context *context = context_primary(device_at(ordinal));
    if (!context || !context_flags_are_valid(flags))
        return context ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_OUT_OF_MEMORY;
    context->flags = flags;
    return 0;
}

static int check_limit(unsigned limit)
{
    if (limit >= CONTEXT_LIMIT_COUNT)
        return CUDA_ERROR_INVALID_VALUE;
    return limit == LIMIT_SYNC_DEPTH && device_architecture(context_current()->device) >= 90
               ? CUDA_ERROR_UNSUPPORTED_LIMIT
               : 0;
}

int cu_context_limit(size_t *value, unsigned limit)
{
    int error = check_limit(limit);
    return error ? error : REPLY(value, context_current()->limits[limit]);
}

int cu_context_set_limit(unsigned limit, size_t value)
{
    int error = check_limit(limit);

    if (!error)
        context_current()->limits[limit] = value;
    return error;
}

static int set_config(int *config, int value, int last)
{
    return value < 0 || value > last ? CUDA_ERROR_INVALID_VALUE : REPLY(config, value);
}

int cu_context_cache_config(int *config)
{
    return REPLY(config, context_current()->cache_config);
}

int cu_context_set_cache_config(int config)
{
    return set_config(&context_current()->cache_config, config, LAST_CACHE_CONFIG);
}

int cu_context_bank_config(int *config)
{
    return REPLY(config,
                 context_current()->bank_config ? context_current()->bank_config : FOUR_BYTE_BANKS);
}

int cu_context_set_bank_config(int config)
{
    return set_config(&context_current()->bank_config, config, LAST_BANK_CONFIG);
}

int cu_context_priority_range(int *least, int *greatest)
{
    PUT(least, 0);
    PUT(greatest, GREATEST_PRIORITY);
    return 0;
}

static int set_peer(const struct device *peer, bool enabled)
{
    struct context *context = context_current();

    if (!peer)
        return CUDA_ERROR_INVALID_DEVICE;
    if (enabled && peer == context->device)
        return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
    if (!(context->peers & DEVICE_BIT(peer->index)) != enabled)
        return enabled ? CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED
                       : CUDA_ERROR_PEER_ACCESS_NOT_ENABLED;
    context->peers ^= DEVICE_BIT(peer->index);
    return 0;
}

static int set_peer_of(struct context *handle, bool enabled)
{
    struct context *peer;
    int error = handle ? context_find(handle, &peer) : CUDA_ERROR_INVALID_CONTEXT;

    return error ? error : set_peer(peer->device, enabled);
}

int cu_context_enable_peer(struct context *peer, unsigned flags)
{
    return flags ? CUDA_ERROR_INVALID_VALUE : set_peer_of(peer, true);
}

int cu_context_disable_peer(struct context *peer)
{
    return set_peer_of(peer, false);
}

int cu_device_enable_peer(int ordinal, unsigned flags)
{
    return flags ? CUDA_ERROR_INVALID_VALUE : set_peer(device_at(ordinal), true);
}

int cu_device_disable_peer(int ordinal)
{
    return set_peer(device_at(ordinal), false);
}

/* For the calls that only tune a real card: its caches, or a profiler. */
int cu_no_effect(void)
{
    return 0;
}
