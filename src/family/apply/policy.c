#include "family/apply/policy.h"

static fcl_apply_policy gpu = {
    .teams = true,
    .once.row_bytes = 128,
    .once.column_bytes = 192,
    .once.most_vectors = 32,
    .once.group_size = 128,
    .once.most_lanes = 512,
    .once.least_lanes = 4,
    .tray.below_row_bytes = {64, 1024},
    .tray.lane_elements = 16,
    .tray.bytes = 16384,
    .twice.group_size = 256,
    .twice.most_lanes = 512,
    .twice.steps = 4,
    .twice.unsplit_groups = 8,
    .twice.groups_per_unit = 32,
    .twice.from_steps = 8,
    .twice.put_steps = 2,
};

static fcl_apply_policy cpu = {
    .once.row_bytes = 1024,
    .once.column_bytes = 2048,
    .once.most_vectors = 32,
    .once.group_size = 1,
    .once.most_lanes = 1,
};

#include <stdlib.h> // SWEEP
#define K(n, f) if (getenv(n)) p.f = atoi(getenv(n));
const fcl_apply_policy *fcl_apply_policy_of(const fcl_traits *traits)
{
    static fcl_apply_policy p;
    p = traits->cpu ? cpu : gpu;
    K("RB", once.row_bytes) K("CB", once.column_bytes) K("MV", once.most_vectors) K("G", once.group_size) K("ML", once.most_lanes) K("LL", once.least_lanes) K("TB", tray.bytes) K("REG", twice.unroll) K("TE", tray.lane_elements) K("PS", twice.put_steps) K("PAD", twice.pad) K("FS", twice.from_steps)
    K("TH", tray.below_row_bytes[1]) K("TR", tray.below_row_bytes[0]) K("G2", twice.group_size) K("ML2", twice.most_lanes) K("ST", twice.steps) K("UG", twice.unsplit_groups) K("GU", twice.groups_per_unit)
    return &p;
}
