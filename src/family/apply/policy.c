#include "family/apply/policy.h"

static const fcl_apply_policy gpu = {
    .teams = true,
    /* 32 registers leave room for many groups. Columns get more, to save merging across lanes. */
    .once.row_bytes = 128,
    .once.column_bytes = 192,
    .once.most_vectors = 32,
    /* A compute unit loads for some groups while others wait at a barrier, so small ones are best.
     * A large one still beats reading twice. */
    .once.group_size = 128,
    .once.most_lanes = 256,
    .once.lean_lanes = 1024,
    /* Fewer would use only part of each line that they load or store. */
    .once.least = {{4, 32}, {8, 24}},
    /* So would the ends of such short rows. */
    .tray.below_row_bytes = {64, 1024},
    /* Each has its own weight and bias, which stay in registers from round to round. */
    .tray.lane_elements = 16,
    /* Finding the tray and reading those is then a small part of the work. */
    .tray.bytes = 16 << 10,
    /* Larger ones leave room for too few groups. */
    .tray.all_bytes = 25 << 10,
    .tray.groups_per_unit = 8,
    .twice.group_size = 256,
    /* Splits of a large input have no cache to gain, and smaller groups wait less. */
    .twice.split_group_size = 128,
    .twice.split_from_unit_bytes = 256 << 10,
    /* Enough to repay the merging of the lanes' states. */
    .twice.steps = 4,
    /* Whole slices find more of themselves in the cache, but their last wave is partly idle. */
    .twice.unsplit_groups = 8,
    .twice.groups_per_unit = 64,
    .twice.line_bytes = 128,
    /* Two more launches cost about as much as this many steps of one group. */
    .twice.from_steps = 8,
    /* Such splits leave no state, so they can be as small as the groups of a copy. */
    .twice.put_steps = 2,
    /* One row on each compute unit mostly stays in the cache, where several would not. Such a group
     * alone must keep enough loads in flight. */
    .large = {512, 8, 96 << 10, 640 << 10, 4},
};

static const fcl_apply_policy cpu = {
    /* About half of the vector registers. Columns may spill, since reading them twice is slower. */
    .once.row_bytes = 1024,
    .once.column_bytes = 2048,
    .once.most_vectors = 32,
    .once.group_size = 1,
    .once.most_lanes = 1,
    /* A block, its weights and its biases then fit in the registers. */
    .twice.most_block = 128,
};

const fcl_apply_policy *fcl_apply_policy_of(const fcl_traits *traits)
{
    return traits->cpu ? &cpu : &gpu;
}
