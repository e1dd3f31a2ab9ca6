#include "runtime/held.h"

#include "base/os.h"
#include "runtime/driver.h"

#include <stdlib.h>

#define LEAST_ROOM 16

struct fcl_held {
    fcl_mutex *mutex; /* guards all below */
    cl_event *events;
    size_t count, room;
};

fcl_held *fcl_held_create(void)
{
    fcl_held *held = calloc(1, sizeof *held);
    if (!held || !(held->mutex = fcl_mutex_create())) {
        free(held);
        return NULL;
    }
    return held;
}

/* The driver calls this only if the command completes. */
static void CL_CALLBACK release_later(cl_event event, cl_int progress, void *unused)
{
    (void)unused;
    if (progress == CL_COMPLETE)
        clReleaseEvent(event);
}

void fcl_held_destroy(fcl_held *held)
{
    if (!held)
        return;
    for (size_t i = 0; i < held->count; i++)
        if (fcl_progress(held->events[i]) <= CL_COMPLETE ||
            clSetEventCallback(held->events[i], CL_COMPLETE, release_later, NULL) != CL_SUCCESS)
            clReleaseEvent(held->events[i]);
    fcl_mutex_destroy(held->mutex);
    free(held->events);
    free(held);
}

/* A failed event stays: the driver touches it again whenever another that it waited for ends. */
static void release_completed(fcl_held *held)
{
    size_t kept = 0;
    for (size_t i = 0; i < held->count; i++) {
        if (fcl_progress(held->events[i]) == CL_COMPLETE)
            clReleaseEvent(held->events[i]);
        else
            held->events[kept++] = held->events[i];
    }
    held->count = kept;
}

/* Leaves half of the list free, so that it is seldom searched. */
static foldcl_status make_room(fcl_held *held, foldcl_error *error)
{
    release_completed(held);
    const size_t room = 2 * held->count + LEAST_ROOM;
    cl_event *events = realloc(held->events, room * sizeof(cl_event));
    if (!events)
        return NO_MEMORY(error);
    held->events = events;
    held->room = room;
    return FOLDCL_OK;
}

foldcl_status fcl_hold(fcl_held *held, cl_event event, foldcl_error *error)
{
    fcl_lock(held->mutex);
    foldcl_status status = held->count < held->room ? FOLDCL_OK : make_room(held, error);
    if (status == FOLDCL_OK)
        status = fcl_check_cl(clRetainEvent(event), "clRetainEvent", error);
    if (status == FOLDCL_OK)
        held->events[held->count++] = event;
    fcl_unlock(held->mutex);
    return status;
}
