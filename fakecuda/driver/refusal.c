#include "fakecuda/driver/refusal.h"

#include "fakecuda/driver/region.h"
#include "fakecuda/driver/schedule.h"
#include "fakecuda/driver/virtual.h"

/* Every release has what it releases as its first argument. */
static struct object *subject_of(const struct entry_state *release)
{
    const struct api_parameter *first = release->signature->parameters;

    if (first->role == ROLE_ADDRESS) {
        address start = *(const address *)release->arguments[0];
        struct region *region = region_live_at(start);
        if (release->call.id == CALL_cuMemAddressFree)
            return virtual_reservation_object(start);
        return region && region->range.start == start ? &region->owned.object : NULL;
    }
    bool is_handle = first->role > ROLE_UNREAD && first->type == ARGUMENT_POINTER;
    return is_handle ? entry_object_behind(*(void *const *)release->arguments[0]) : NULL;
}

static const char *reason_for(int error)
{
    if (schedule_runs_here())
        return "a host function or a stream callback may not call CUDA";
    return error == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED ? "a stream capture forbids this call"
                                                          : NULL;
}

void refusal_record(struct entry_state *release, int error)
{
    struct object *object = subject_of(release);

    if (object)
        object_note_refusal(&release->call, object, error, reason_for(error));
}
