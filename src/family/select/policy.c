#include "family/select/policy.h"

static const fcl_select_policy gpu = {
    /* That leaves as many registers again for the rest. */
    .hand_bytes = 128,
    /* Teams in a group wait for each other's passes, so small groups lose least. */
    .team.least_group = 128,
    .team.most_group = 256,
    /* Memory is read in sectors of this size. */
    .team.least_across_bytes = 32,
    /* Strips of a whole line are read at full speed, and narrower ones at 60% of it. */
    .team.wide_across_bytes = 128,
    /* Each column needs a tally. */
    .team.most_across = 32,
    /* Clearing and adding up so many costs a lane about a quarter of counting its hand. */
    .team.bins_per_lane = 16,
    /* Three digits then cover an f32. */
    .team.most_digit_bits = 11,
    /* The teams of a group wait for its longest segment. */
    .segments = {4, 2},
    /* A work-item has up to 255 registers. */
    .network.most_bytes = 512,
    .network.most_tray_bytes = 36 << 10,
    .network.group_size = 128,
    /* Shorter rows share their sectors with their neighbours. */
    .network.tray_from = 5,
    /* Each pass takes two launches, which a team's few steps would not repay. */
    .passes.below_groups_per_unit = 2,
    .passes.from_steps = 12,
    /* Every group adds all its bins to the slice's, so one wave is best. */
    .passes.groups_per_unit = 4,
    .passes.least_steps = 2,
    /* 32 copies of 256 bins, or two windows of 128 for each of 32 columns, with their spares. */
    .passes.local_bytes = 37 << 10,
    /* Moving a window is all latency, so the groups should fit the device at once. */
    .passes.small_group = 32,
    .passes.small_from_groups_per_unit = 4,
    /* With copies, a launch looks at the windows one by one. */
    .passes.copies_up_to_q = 8,
    /* Each column of a group has bins of its own. */
    .passes.column_digit_bits = 8,
    /* A sample fills at least one step. */
    .sample.from_steps = 128,
    /* Its four launches take about as long as two more passes over so many elements. */
    .sample.from_elements_per_unit = 192 << 10,
    /* Each bracket keeps five registers, and needs its share of the scratch. */
    .sample.most_brackets = 4,
    /* Each element of it costs a whole sector. The usual leaves 1.4% of a slice in a bracket, and
     * one group still searches it in a few steps. */
    .sample.one_in = 512,
    .sample.usual = 1 << 16,
    .sample.most = 1 << 18,
    /* That holds four brackets of a uniform u16, and several groups still fit a compute unit. */
    .sample.squeezed_bytes = 24 << 10,
    /* In sorted data, a few groups have all the candidates. */
    .sample.groups_per_unit = 8,
    /* Shorter columns are so many that moving their windows takes as long as a pass. */
    .steer.from_length = 16384,
    /* So many fit local memory for a wide strip. */
    .steer.digit_bits = 7,
    /* One group searches them, which should take far less than another pass. */
    .steer.most_kept = 1 << 17,
};

static const fcl_select_policy cpu = {
    /* Four vectors. */
    .hand_bytes = 256,
    .team.least_group = 1,
    .team.most_group = 1,
    /* A bin costs a small part of what an element does, and each pass has a price too. */
    .team.elements_per_bin = 1,
    .team.most_digit_bits = 11,
    /* Bisecting reads its copy some twenty times, which beats counting digits while that lies in
     * the core's own cache. Columns have no other way to use whole lines of memory. */
    .bisect.most_row_bytes = 256 << 10,
    .bisect.most_bytes = 4 << 20,
    /* Adding up a vector's components after each bit would be most of the work on so short a row.
     */
    .bisect.across_bytes = 512,
    /* Each has a copy of its own, which starts cold. */
    .bisect.groups_per_unit = 16,
    /* Cores would be left idle. */
    .passes.below_groups_per_unit = 4,
    .passes.from_steps = 1024,
    .passes.groups_per_unit = 16,
    .passes.least_steps = 512,
    .passes.local_bytes = 64 << 10,
    .passes.column_digit_bits = 11,
    /* Later passes then skip more vectors. */
    .passes.longest_digit = true,
};

const fcl_select_policy *fcl_select_policy_of(const fcl_traits *traits)
{
    return traits->cpu ? &cpu : &gpu;
}
