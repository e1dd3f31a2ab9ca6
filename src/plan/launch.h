/* Adds launches to a schedule, and knows the limits that they must keep. */
#ifndef FCL_LAUNCH_H
#define FCL_LAUNCH_H

#include "plan/planner.h"

/* Appends a launch with a team for every `rounds` of the workers, in each of `splits`. It reads
 * `bytes` in all, by which a long launch is cut into several enqueues. */
fcl_launch *fcl_add_launch(fcl_planner *p, const char *kernel, const fcl_team *team,
                           int64_t workers, int64_t rounds, int64_t splits, int64_t bytes);

/* The same, for a kernel that has a group for every `rounds` of the `jobs`. */
fcl_launch *fcl_add_group_launch(fcl_planner *p, const char *kernel, const fcl_team *team,
                                 int64_t jobs, int64_t rounds, int64_t splits, int64_t bytes);

/* What a kernel's parameters take, without those of a stage, and the most that they may. */
size_t fcl_parameter_bytes(const fcl_request *request);
size_t fcl_parameter_budget(const fcl_traits *traits);

/* The scratch that splitting may take: for so much input, and in a plan. */
int64_t fcl_scratch_for(int64_t bytes, const fcl_traits *traits);
int64_t fcl_scratch_budget(const fcl_planner *p);

/* Whether loops that call the caller's code stay loops. See CALLS in cl/core/types.cl. */
bool fcl_rolls_calls(const fcl_request *request, const fcl_traits *traits);

/* The fewest splits of `steps` with which no work-item runs for long. */
int64_t fcl_least_splits(const fcl_planner *p, int64_t steps);

/* Refuses work-items with more steps than the device lets them finish. */
foldcl_status fcl_check_steps(const fcl_planner *p, int64_t steps);

/* How many jobs to cut the input into, where the policy has `job_bytes`. */
int64_t fcl_jobs(const fcl_planner *p);

#endif
