#include "family/apply/policy.h"

static const fcl_apply_policy gpu = {
    .teams = true,
    /* 32 registers leave room for many groups. Columns get more, to save merging across lanes. */
    .once.row_bytes = 128,
    .once.column_bytes = 192,
    /* Twice the lanes would each repeat the work that a row needs only once. */
    .once.lean_bytes = 192,
    /* And beyond a subgroup they would wait at barriers. */
    .once.subgroup_bytes = 256,
    .once.most_vectors = 32,
    /* Similar lengths then share a program. Single elements are limited by instructions, so they
       can afford fewer idle ones. */
    .once.sizes = {8, 32},
    /* A compute unit loads for some groups while others wait at a barrier, so small ones are best.
     * A large one still beats reading twice. */
    .once.group_size = 128,
    .once.most_lanes = 256,
    /* Neighbouring groups would otherwise share too many of the sectors that they store. */
    .once.straddling_group_size = 256,
    /* Fewer would use only part of each line that they load or store. */
    .once.least = {{4, 32}, {8, 24}},

    /* For the same reason, a group's lanes take more before the group grows. */
    .long_rows.bytes = 256,
    /* So many lanes have 128 registers each. These sizes leave just enough of them for the work. */
    .long_rows.lean_lanes = 512,
    .long_rows.lean_bytes = {400, 320},
    .long_rows.shifted_bytes = 224,
    /* Widening again costs an instruction for each element and pass. */
    .long_rows.words_above = 64,

    /* Shorter rows are faster in a tray. Weights have to be shifted for each row that has a fringe,
     * where a tray reads them once, and wide elements pass through one at full speed. */
    .fringe.from_length = {{128, 256}, {512, 1024}},
    .fringe.wide_from_length = 1024,
    /* Each of them takes a load and a store of its own. */
    .fringe.lane_elements = 4,

    /* The ends of such short rows would use only part of a line. */
    .tray.below_bytes = {64, 128},
    .tray.below_half_bytes = 1024,
    /* Each has its own weight and bias, which stay in registers from round to round. */
    .tray.lane_elements = {20, 16},
    /* Finding the tray and reading those is then a small part of the work. */
    .tray.bytes = 16 << 10,
    /* Larger ones leave room for too few groups. */
    .tray.all_bytes = 25 << 10,
    .tray.groups_per_unit = 8,

    .twice.group_size = 256,
    /* Splits of a large input have no cache to gain, and smaller groups wait less. */
    .twice.split_group_size = 128,
    .twice.split_from_unit_bytes = 256 << 10,
    /* Longer blocks leave fewer lanes side by side in a short run, which scatters their stores. */
    .twice.runs_unroll = 4,
    /* A shifted weight takes twice the registers. */
    .twice.shifted_unroll = 2,
    /* Such groups are short-lived, so each must have more loads in flight. */
    .twice.split_factor = 2,
    /* Enough to repay the merging of the lanes' states. */
    .twice.steps = 4,

    /* Whole slices find more of themselves in the cache, but their last wave is partly idle. */
    .splits.unsplit_groups = 8,
    .splits.groups_per_unit = 64,
    .splits.line_bytes = 128,
    /* Two more launches cost about as much as this many steps of one group. */
    .splits.from_steps = 8,
    /* Enough to repay the storing of a split's state. */
    .splits.steps = 8,
    /* Columns have many states to a split, and few lanes to merge them. */
    .splits.most_of_columns = 8,
    /* Such splits leave no state, so they can be as small as the groups of a copy. */
    .splits.put_bytes = 128,

    /* Longer runs are stored as quickly where they lie. */
    .deferred.below_run_bytes = {256, 2048},
    /* Each column's state is written twice and read twice. Even short columns beat tiny runs. */
    .deferred.tiny_run_bytes = 64,
    .deferred.bytes_per_state_byte = {16, 4},

    /* One row on each compute unit mostly stays in the cache, where several would not. */
    .large.lanes = 512,
    .large.from_bytes = 96 << 10,
    .large.up_to_bytes = 640 << 10,
    .large.rows_per_unit = 4,
    /* Such a group alone must keep enough loads in flight. More of them can spill. */
    .large.unroll = {8, 4},
};

static const fcl_apply_policy cpu = {
    /* About half of the vector registers. Columns may spill, since reading them twice is slower. */
    .once.row_bytes = 1024,
    .once.column_bytes = 2048,
    .once.most_vectors = 32,
    .once.sizes = {8, 8},
    .once.group_size = 1,
    .once.most_lanes = 1,
    /* A block, its weights and its biases then fit in the registers. */
    .twice.most_block = 128,
};

const fcl_apply_policy *fcl_apply_policy_of(const fcl_traits *traits)
{
    return traits->cpu ? &cpu : &gpu;
}
