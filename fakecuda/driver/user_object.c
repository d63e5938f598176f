#include "fakecuda/driver/user_object.h"

#include "common/util/array.h"
#include "fakecuda/driver/calls.h"
#include "fakecuda/driver/schedule.h"

#include <limits.h>

#define NO_DESTRUCTOR_SYNC 1U
#define MOVE 1U

struct user_object {
    struct object object;
    struct host_parameters destructor;
};

static void finalise(struct object *object)
{
    schedule_call(((struct user_object *)object)->destructor);
    object_retire(object);
}

static struct object_type user_objects = OBJECT_TYPE(struct user_object, finalise);

static int hold(struct graph *graph, struct user_object *held, size_t count)
{
    if (!array_reserve(&graph->user_objects, &graph->user_object_room,
                       graph->user_object_count + count, sizeof(struct user_object *)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    while (count--) {
        object_pin(&held->object);
        graph->user_objects[graph->user_object_count++] = held;
    }
    return 0;
}

int user_objects_share(struct graph *copy, const struct graph *original)
{
    int error = 0;

    for (size_t i = 0; !error && i < original->user_object_count; i++)
        error = hold(copy, original->user_objects[i], 1);
    return error;
}

void user_objects_let_go(struct graph *graph)
{
    while (graph->user_object_count)
        object_unpin(&graph->user_objects[--graph->user_object_count]->object);
    free(graph->user_objects);
    graph->user_objects = NULL;
    graph->user_object_room = 0;
}

void user_objects_keep(const struct graph *graph, struct stream *stream)
{
    for (size_t i = 0; i < graph->user_object_count; i++)
        schedule_keep(stream, &graph->user_objects[i]->object);
}

static bool is_valid(const struct user_object *object, unsigned count)
{
    return entry_find(&user_objects, object) && count && count <= INT_MAX;
}

int cu_user_object_retain(struct user_object *object, unsigned count)
{
    if (!is_valid(object, count))
        return CUDA_ERROR_INVALID_VALUE;
    while (count--)
        object_retain(&entry->call, &object->object);
    return 0;
}

int cu_user_object_release(struct user_object *object, unsigned count)
{
    int error = is_valid(object, count) ? entry->refusal : CUDA_ERROR_INVALID_VALUE;

    while (error == entry->refusal && count--)
        error = entry_release(&object->object);
    return error;
}

int cu_user_object_create(struct user_object **result, void *data, host_function destroy,
                          unsigned count, unsigned flags)
{
    if (!result || !destroy || !count || count > INT_MAX || flags != NO_DESTRUCTOR_SYNC)
        return CUDA_ERROR_INVALID_VALUE;
    struct user_object *object =
        entry_reserve((struct object_plan){.type = &user_objects, .kind = KIND_CUDA_USER_OBJECT});
    if (!object)
        return CUDA_ERROR_OUT_OF_MEMORY;
    object->destructor = (struct host_parameters){destroy, data};
    entry_publish(&object->object);
    *result = object;
    return count > 1 ? cu_user_object_retain(object, count - 1) : 0;
}

int cu_graph_retain_user_object(struct graph *graph, struct user_object *object, unsigned count,
                                unsigned flags)
{
    int error = graph_find(graph) && is_valid(object, count) && flags <= MOVE
                    ? hold(graph, object, count)
                    : CUDA_ERROR_INVALID_VALUE;
    return !error && flags ? cu_user_object_release(object, count) : error;
}

int cu_graph_release_user_object(struct graph *graph, struct user_object *object, unsigned count)
{
    if (!graph_find(graph) || !count)
        return CUDA_ERROR_INVALID_VALUE;
    for (size_t i = graph->user_object_count; i-- && count;) {
        if (graph->user_objects[i] != object)
            continue;
        graph->user_objects[i] = graph->user_objects[--graph->user_object_count];
        object_unpin(&object->object);
        count--;
    }
    return count ? CUDA_ERROR_INVALID_VALUE : 0;
}
