/* Estimates how long a way of staging takes. */
#ifndef FCL_STAGE_COST_H
#define FCL_STAGE_COST_H

#include "plan/stage_box.h"

typedef struct {
    fcl_stage_box box;
    fcl_team team;
    int64_t teams; /* in a group */
    int vector, unroll, walk;
    bool whole_slices; /* a block holds a slice */
    double cost;
} fcl_staging;

/* The rows of the run that a lane takes at a time. */
static inline int64_t fcl_rows_at_a_time(const fcl_staging *s)
{
    return s->box.reduced.rank == 1 && s->walk != WALK_WORDS ? s->vector : 1;
}

/* Subgroups merge faster, but that is only worth a program if it is done for every box.
 * Reading in words has too many sizes of block for that. */
static inline bool fcl_merges_by_tree(const fcl_planner *p, const fcl_staging *s)
{
    return s->whole_slices || s->walk == WALK_WORDS || s->team.across > 1 ||
           s->box.reduced.count < p->request->length ||
           p->traits->exchange == FOLDCL_EXCHANGE_LOCAL;
}

/* The most vectors that one lane has of one worker in a box, or elements if they are read in words.
 */
int64_t fcl_portion_vectors(const fcl_staging *s);

/* As a multiple of the time that reading the input and writing the results would take alone. It
 * may give up, and give less, once that is sure to be more than `to_beat`. */
double fcl_staging_cost(const fcl_planner *p, const fcl_staging *s, double to_beat);

#endif
