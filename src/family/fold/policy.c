#include "family/fold/policy.h"

static const fcl_fold_policy gpu = {
    .teams = true,
    /* Rows that will be split leave fewer states to merge from larger groups. */
    .split_rows = {8, 256},
    /* Four loads of 16 bytes. */
    .rows.step_bytes = 64,
    /* A few lanes make loads coalesce, which narrow types gain less from than they pay in merging.
     */
    .rows.few = 4,
    .rows.few_bytes = {64, 128},
    /* Going beyond a subgroup costs barriers. */
    .rows.beyond_subgroup = 4,
    /* Such runs share lines of memory, so the group reads them side by side, and splits fill the
     * device. */
    .adjoining = {64, 256, {4, 2}},
    /* Fewer work-items would leave compute units idle as the last ones finish. */
    .waves = 4,
    /* Large states take registers, so fewer groups fit: a quarter fewer past each size. */
    .splits.heavy_bytes = 32,
    .splits.heavier_bytes = 64,
    /* Many waves keep the last, partly filled one short. */
    .splits.groups_per_unit = 32,
    /* A second launch costs about as much as this many steps of one group. */
    .splits.from_steps = 8,
    /* For each step that is aimed for, a lane does enough workers to read this much. */
    .rounds = {32, 8},
    /* A lane keeps four loads of states in flight. */
    .merge.states_per_lane = 4,
    .merge.at_once_per_lane = 32,
    /* Told that it may use 64 registers, NVIDIA's compiler fits a fourth group on a compute unit
     * for a variance. Larger kernels would spill. */
    .registers = {64, 16, 32, 32},
};

static const fcl_fold_policy cpu = {
    .merge.states_per_lane = 4,
    .merge.at_once_per_lane = 32,
    /* Fewer are not worth a job. */
    .merge.states_per_item = 4096,
    /* A panel's states should stay in the first-level cache. */
    .panel = {32 << 10, 256},
};

const fcl_fold_policy *fcl_fold_policy_of(const fcl_traits *traits)
{
    return traits->cpu ? &cpu : &gpu;
}
