#include "family/select/topk/policy.h"

static const fcl_topk_policy gpu = {
    .teams = true,
    /* A block's elements are marked in one register. */
    .most_block = 32,
    /* A longer list would not stay in registers, and fewer slices would not fill the device. */
    .list.most_k = 16,
    .list.from_workers_per_unit = 256,
    /* A team's set-up outweighs a short slice sooner, the more it must sort. */
    .list.narrow_length = 512,
    .list.length = 128,
    .list.small_k_length = 64,
    .list.small_k = 4,
    /* A network's narrow entries have 13 bits of index. */
    .network = {4096, 64},
    /* A heap costs more for each entry as k grows, and radix select does not. */
    .heap = {2048, 256},
    /* The first floor needs more lanes than k, and sorting wants them too. */
    .team = {8, 128, 16, 256, 2, 16, 32, 2, 4096, 16, 1, 32, 32},
    .joint = {0, 0, 32, 16, 128, 128},
    /* A split must see many times k to skip most of it. */
    .splits = {16, 4},
    /* One more selection beats several launches, if it has little to do. */
    .merge = {4, 64, .entries_per_lane = 64},
    /* Radix select has no lists to merge, so more groups cost it nothing. */
    .radix = {256, 4, 1 << 20},
    .sample = {256, 1, 128, 1 << 18, 256, 2048, 1},
    /* It reads a long slice three or four times, which beats sorting a buffer again and again. */
    .gather = {17, 1 << 14, 256, 1 << 15},
    /* A few spare places often save a pass. */
    .gather.slack = 16,
    .gather.entries_per_lane = 8,
};

static const fcl_topk_policy cpu = {
    /* As on a GPU, but a register has 64 bits. */
    .most_block = 64,
    .list.most_k = 16,
    .heap = {2048, 256},
    .team.most_peaks = 1,
    .team.most_capacity = 4096,
    /* A split must see even more here, where there are few cores to gain. */
    .splits = {1024, .groups_per_job = 64},
    /* A shorter span is not worth a job. */
    .merge = {16384, 64, .entries = 4096},
    /* A group of 1 counts without atomics. */
    .radix = {1, 4, 1},
    .sample = {2049, 1, 64, 1 << 16, 128, 1024, 1},
    /* Only segments are gathered. */
    .gather.slack = 16,
    .gather.entries_per_lane = 1 << 30,
};

const fcl_topk_policy *fcl_topk_policy_of(const fcl_traits *traits)
{
    return traits->cpu ? &cpu : &gpu;
}
