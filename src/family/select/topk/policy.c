#include "family/select/topk/policy.h"

static const fcl_topk_policy gpu = {
    .teams = true,
    /* A block's elements are marked in one register. */
    .most_block = 32,
    /* A longer list would not stay in registers, and fewer slices would not fill the device. */
    .list.most_k = 16,
    .list.from_workers_per_unit = 256,
    /* A team's set-up outweighs a short row. Networks are three times as fast on light entries. */
    .list.length_per_k = {.narrow = 64, .wide = 16},
    .list.pairs_length_per_k = 32,
    /* A longer slice has few enough new entries for a threshold to pay. */
    .network = {4096, 64},
    .twins.group_size = 128,
    /* Networks win on shorter rows, and are three times as fast on light entries. */
    .shortlist.from_length = 64,
    .shortlist.length_per_k = 4,
    .shortlist.light_length_per_k = 14,
    /* Its marks fill a word. A team's fixed work is then shared by the most elements. */
    .shortlist.block = 64,
    /* A compute unit runs few large groups, which then all wait at once. A small k is better off
     * with a threshold. */
    .shortlist.usual_lanes = 128,
    .shortlist.most_lanes_per_k = 4,
    .shortlist.most_lanes = 512,
    /* A lane then ranks up to eight entries, or by comparing all pairs four. A small k gains from a
     * few more lanes. */
    .shortlist.k_per_lane = 4,
    .shortlist.few_k_per_lane = 2,
    .shortlist.few_lanes = 4,
    .shortlist.few_block = 32,
    /* Beyond, buckets take fewer instructions. */
    .shortlist.few_k = 16,
    /* About 1.15 k elements reach the floor of so many. */
    .shortlist.peaks_per_k = 4,
    /* A compiler would take up to twice as many. */
    .shortlist.spare_registers = 28,
    .shortlist.registers_per_entry = 4,
    /* On a longer row, one read with a threshold sorts seldom enough to beat two. */
    .twice.length_per_k = {.narrow = 512, .wide = 384},
    /* Fewer, larger groups keep more of their rows in the cache. */
    .twice.lanes = 256,
    .twice.lane_bytes = 512,
    /* One group then takes less time than the launches that merge splits. */
    .twice.lone_from_k = 128,
    .twice.lone_length = 3 << 16,
    /* A heap costs more for each entry as k grows, and radix select does not. */
    .heap = {2048, 256},
    /* Few slices need every lane that they can use. Otherwise more of smaller groups fit. */
    .team.few_workers_per_unit = 16,
    .team.usual_lanes = 128,
    /* Up to here a team with a lane for each rank counts, and waits for no other subgroup. Beyond,
     * it sorts, and the sorts of several teams fill a subgroup better. */
    .team.small_k = 32,
    .team.sorting_group = 128,
    /* Each later tile offers as many entries as the first, until the buffer overflows. */
    .team.tile_per_k = 256,
    /* About 1.5 k elements reach the floor of so many peaks. A tighter one costs more to find. */
    .team.peaks_per_k = 2,
    .team.most_peaks = 16,
    .team.least_judges = 32,
    /* A small k often has twice as many elements above its floor. */
    .team.least_capacity = 32,
    .team.most_capacity = 4096,
    /* Barriers and sorting leave waits that only more groups can fill. A compiler would take up to
     * half as many again, which pays only for a k that is mostly reading. */
    .team.registers = 64,
    .team.merging_registers = 80,
    .team.limited_from_k = 8,
    /* A split must see many times k to skip most of it. */
    .splits = {16, 4},
    /* One more selection beats several launches, if it has little to do. */
    .merge.most_k = 64,
    .merge.entries_per_lane = 64,
    /* More would save bisections, but scatter the reads and writes. */
    .merge.span = 3,
    /* A bitonic sort takes more comparisons for each entry as lists grow. */
    .merge.from_capacity = 512,
    .merge.most_merged = 16,
    /* Fewer tiles would leave compute units idle. */
    .merge.tiles_per_unit = 2,
    /* Radix select has no lists to merge, so more groups cost it nothing. */
    .radix.group_size = 256,
    .radix.occupancy_factor = 4,
    .radix.most_splits = 1 << 20,
    /* Sorting a few more often saves the passes of the last digits. */
    .radix.k_per_spare = 32,
    /* Its launches take about as long as the sorts and merges of splits do for this k, on so
     * many elements. */
    .sample.from_k = 257,
    .sample.from_elements_per_unit = 64 << 10,
    .sample.rows_per_unit = 1,
    /* Each element of a sample costs a whole sector. */
    .sample.least_stratum = 128,
    .sample.most = 1 << 20,
    /* So few take no longer than a launch. */
    .sample.small = 1 << 16,
    .sample.small_stratum = 8,
    /* All their loads are in flight at once. */
    .sample.span = 8,
    /* The list then has under twice k, and few winners share a peak. */
    .sample.winners = 256,
    .sample.most_peaks = 2048,
    .sample.peaks_per_rank = 8,
    /* One work-item takes the best of their shares. */
    .sample.most_per_peak = 256,
    /* Its four launches beat the sorts and merges of splits from here. */
    .compare.k_per_row = 32,
    .compare.from_work = 1 << 17,
    /* They take about as long as four launches, and as a fifth of the read. */
    .compare.pairs_per_unit = 1 << 19,
    .compare.pairs_per_element = 1,
    /* It reads a long slice three or four times, which beats sorting a buffer again and again. */
    .gather = {513, 128, 1 << 15},
    /* A few spare places often save a pass. */
    .gather.slack = 16,
    .gather.entries_per_lane = 8,
};

static const fcl_topk_policy cpu = {
    /* As on a GPU, but a register has 64 bits. */
    .most_block = 64,
    .list.most_k = 16,
    .heap = {2048, 256},
    /* Only a forced plan has teams. */
    .team.peaks_per_k = 2,
    .team.most_peaks = 1,
    .team.least_judges = 32,
    .team.most_capacity = 4096,
    /* A split must see even more here, where there are few cores to gain. */
    .splits = {1024, .groups_per_job = 64},
    /* A shorter span is not worth a job. */
    .merge = {16384, 64, .entries = 4096},
    /* A group of 1 counts without atomics. */
    .radix = {1, 4, 1, 32},
    /* It only spares radix select its passes. */
    .sample.from_k = 2049,
    .sample.rows_per_unit = 1,
    .sample.least_stratum = 64,
    .sample.most = 1 << 16,
    .sample.winners = 128,
    .sample.most_peaks = 1024,
    .sample.peaks_per_rank = 8,
    .sample.most_per_peak = 64,
    /* Only segments are gathered. */
    .gather.slack = 16,
    .gather.entries_per_lane = 1 << 30,
    /* The copy lies in a core's own cache. On a row that is longer for its k, a threshold skips
     * most blocks, which beats copying them, and can be split between cores. */
    .sieve = {1 << 18, 2048, 256},
};

const fcl_topk_policy *fcl_topk_policy_of(const fcl_traits *traits)
{
    return traits->cpu ? &cpu : &gpu;
}
