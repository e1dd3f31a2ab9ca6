/* Plans sifting long rows by a sample. See cl/family/select/topk/sift.cl. */
#ifndef FCL_TOPK_SIFT_H
#define FCL_TOPK_SIFT_H

#include "family/select/topk/lists.h"

/* One element is drawn from each `stratum`, and a peak is the best of `span` of those. The floor
 * has this `rank` among the peaks. At most `capacity` entries reach it. */
typedef struct {
    int64_t size, stratum, peaks, span, rank, capacity;
} fcl_sample;

/* Gives a size of 0 if the row is too short for a sample, or k too much of it. */
fcl_sample fcl_plan_sample(const fcl_topk_planner *t);

/* The launch that lists the sample's peaks, and after they are ranked the one that sifts. */
void fcl_add_peaks(fcl_topk_planner *t, const fcl_sample *sample, const fcl_team *group);
const fcl_launch *fcl_add_sift(fcl_topk_planner *t, const fcl_sample *sample, const fcl_team *group,
                               int64_t share);

/* Leaves room for a radix_t of each row, before the lists. */
void fcl_leave_notes(fcl_topk_planner *t);

/* Whether the sifted lists are short enough to compare all their pairs. The team must be settled,
 * since it is what reads a row if the sample misleads. */
bool fcl_should_compare(const fcl_topk_planner *t);
void fcl_plan_comparing(fcl_topk_planner *t);

#endif
