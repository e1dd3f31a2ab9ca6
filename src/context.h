/* The context, which owns all state. */
#ifndef FCL_CONTEXT_H
#define FCL_CONTEXT_H

#include "os.h"
#include "traits.h"

#define POOL_SIZE 64
#define RECENT_PLANS 64

/* A pooled buffer. Work on an in-order queue needs no event: the queue itself
 * keeps the next user behind it. */
typedef struct {
    cl_mem buffer;
    size_t size;
    cl_mem tickets;         /* or NULL */
    cl_command_queue queue; /* of its last use; retained */
    cl_event last_use;      /* if that queue is out-of-order */
    uint64_t stamp;
    bool lent;
} fcl_pooled;

struct foldcl_context {
    cl_context cl;
    cl_device_id device;
    cl_command_queue queue;
    foldcl_device_info info;
    foldcl_log_fn log;
    void *log_user;
    char *cache_dir;   /* NULL if the disk cache is off */
    char *tuning_path; /* or NULL */

    fcl_mutex *mutex; /* guards all below, and is never held for long */
    fcl_traits traits;
    struct fcl_program *programs;
    struct fcl_known *known;           /* see code.c */
    foldcl_plan *recent[RECENT_PLANS]; /* the latest first */
    fcl_pooled pool[POOL_SIZE];
    uint64_t clock;
    foldcl_stats stats;
};

/* Call it with no lock held. */
void fcl_log(const foldcl_context *context, foldcl_log_level level, const char *format, ...)
    FCL_PRINTF(3, 4);

/* A copy, since tuning may change them. */
fcl_traits fcl_context_traits(foldcl_context *context);

/* Adds one to a field of context->stats. */
void fcl_count(foldcl_context *context, uint64_t *counter);

#endif
