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
    /* Such groups are small, and keep their states in the cache. More would crowd it. */
    .splits.huge_groups = 3,
    /* A variance of f32 still has four groups on a compute unit, but not one of f16 or f64. */
    .splits.one_wave_bytes = {20, 8},
    /* Many waves keep the last, partly filled one short. */
    .splits.groups_per_unit = 32,
    /* A second launch costs about as much as this many steps of one group. */
    .splits.from_steps = 8,
    /* Direct loads are a few percent faster than a stage where they are wide, fill a block and need
     * little merging. Narrow elements leave less time for each, so they qualify later. */
    .direct = {{128, 256}, {512, 1024}, 2048, 128, 9, 1024, 8},
    /* Beyond that, boxes are so empty or scattered that direct loads do as well. They are far
     * slower on many short runs. */
    .stage.most_cost = 4,
    .stage.most_cost_of_runs = 10,
    /* A group's first box is not loaded behind another's work, so it does several. */
    .stage.boxes = 4,
    .stage.least_tiles = 4,
    /* Each takes about 100 registers for a work-item. */
    .stage.groups_per_unit = 4,
    /* Wide columns are read straight from memory. Narrow ones need a stage too, so they only beat a
     * poor one. Smaller inputs would not repay the launch. */
    .deferred = {.from_unit_bytes = 32 << 10,
                 .most_run_bytes = 2048,
                 .bytes_per_state_byte = 128,
                 .most_places = 4096,
                 .narrow_above_cost = 1.5},
    /* For each step that is aimed for, a lane does enough workers to read this much. */
    .rounds = {32, 8},
    /* A lane keeps four loads of states in flight. */
    .merge.states_per_lane = 4,
    .merge.at_once_per_lane = 32,
    /* A stage has small groups and many splits, which a larger group merges sooner. */
    .merge.after_stage = 512,
    /* Told that it may use 64 registers, NVIDIA's compiler fits a fourth group on a compute unit
     * for a variance. Larger kernels would spill. */
    .registers = {64, 16, 32, 32},
    /* With a block of 16 single elements, these operators leave that compiler just short of fitting
     * one more group on a compute unit. Told the limit, it does, with no spills and up to 14% more
     * speed. */
    .single_elements = {16,
                        {{FOLDCL_LOGSUMEXP, 2, true, 96},
                         {FOLDCL_VAR, 2, true, 96},
                         {FOLDCL_LOGSUMEXP, 8, false, 96},
                         {FOLDCL_VAR, 8, false, 80}}},
};

static const fcl_fold_policy cpu = {
    .merge.states_per_lane = 4,
    .merge.at_once_per_lane = 32,
    /* Fewer are not worth a job. */
    .merge.states_per_item = 4096,
    /* Columns need no transposing and no work across a vector, which longer runs repay. A core
     * merges a column's state in about the time that it reads a few hundred bytes. */
    .deferred = {.from_bytes = 64 << 10,
                 .most_run_bytes = 2048,
                 .bytes_per_state_byte = 64,
                 .most_places = 4096},
    /* A panel's states should stay in the first-level cache. A longer run is a fair stretch of
     * memory by itself. */
    .panel = {32 << 10, 256, 512},
};

const fcl_fold_policy *fcl_fold_policy_of(const fcl_traits *traits)
{
    return traits->cpu ? &cpu : &gpu;
}
