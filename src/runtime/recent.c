#include "runtime/recent.h"

#include "request/bins.h"

#include <stdlib.h>
#include <string.h>

#define RECENT_PLANS 64

typedef struct {
    foldcl_plan *plan;
    uint64_t hash; /* of its request */
} entry_t;

struct fcl_recent {
    fcl_mutex *mutex;
    entry_t entries[RECENT_PLANS]; /* the latest first */
};

fcl_recent *fcl_recent_create(void)
{
    fcl_recent *recent = calloc(1, sizeof *recent);
    if (!recent || !(recent->mutex = fcl_mutex_create())) {
        free(recent);
        return NULL;
    }
    return recent;
}

void fcl_recent_clear(fcl_recent *recent)
{
    entry_t entries[RECENT_PLANS];
    fcl_lock(recent->mutex);
    memcpy(entries, recent->entries, sizeof entries);
    memset(recent->entries, 0, sizeof entries);
    fcl_unlock(recent->mutex);
    for (int i = 0; i < RECENT_PLANS; i++)
        fcl_release(entries[i].plan);
}

void fcl_recent_destroy(fcl_recent *recent)
{
    if (!recent)
        return;
    fcl_recent_clear(recent);
    fcl_mutex_destroy(recent->mutex);
    free(recent);
}

/* Moves the entries before place `at` back by one, and puts one first with a further reference. */
static void put_first(fcl_recent *recent, entry_t entry, int at)
{
    atomic_fetch_add(&entry.plan->references, 1);
    for (; at > 0; at--)
        recent->entries[at] = recent->entries[at - 1];
    recent->entries[0] = entry;
}

/* The bytes by which requests are compared leave out the address of any edges. */
static size_t key_size(const fcl_request *request)
{
    return fcl_request_size(request) - offsetof(fcl_request, family);
}

static const char *key_of(const fcl_request *request)
{
    return (const char *)request + offsetof(fcl_request, family);
}

foldcl_plan *fcl_recent_find(fcl_recent *recent, const fcl_request *request)
{
    const size_t size = key_size(request);
    const uint64_t hash = fcl_hash(key_of(request), size, 0);
    foldcl_plan *found = NULL;
    fcl_lock(recent->mutex);
    for (int i = 0; !found && i < RECENT_PLANS && recent->entries[i].plan; i++) {
        const entry_t entry = recent->entries[i];
        if (entry.hash == hash &&
            memcmp(key_of(&entry.plan->request), key_of(request), size) == 0 &&
            fcl_have_same_bins(&entry.plan->request, request)) {
            put_first(recent, entry, i);
            found = entry.plan;
        }
    }
    fcl_unlock(recent->mutex);
    return found;
}

void fcl_recent_add(fcl_recent *recent, foldcl_plan *plan)
{
    const entry_t entry = {plan, fcl_hash(key_of(&plan->request), key_size(&plan->request), 0)};
    fcl_lock(recent->mutex);
    foldcl_plan *oldest = recent->entries[RECENT_PLANS - 1].plan;
    put_first(recent, entry, RECENT_PLANS - 1);
    fcl_unlock(recent->mutex);
    fcl_release(oldest);
}
