#include "family/scan/policy.h"

static const fcl_scan_policy gpu = {
    /* Sums and extremes, with or without indices. Other code is too long for each row. */
    .light_state_bytes = 16,
    .merging_items = 256,
    /* A tile then holds a row of 4,096, and several groups share a compute unit. */
    .tiles.items = 256,
    .tiles.words = 17,
    /* A tile has a lane for each column. Aligned ones that fill a subgroup's loads need no tray. */
    .tiles.most_across = 256,
    .tiles.most_aligned_across = 31,
    /* A group goes on for up to so many tiles, to end with one that is nearly full. */
    .tiles.most_joined = 8,
    .tiles.good_fill_percent = 90,
    /* Fewer groups than this are slower than reading the input twice. */
    .tiles.slices_per_unit = 3,
    /* A few waves even out the groups' speeds. */
    .tiles.groups_per_unit = 24,
    /* Groups that run together are faster the closer they lie in memory, but each split has a state
       to pass on. */
    .tiles.splits_per_unit = 96,
    .tiles.ahead = 16,
    /* Larger tiles keep more in flight while they wait. No more rows may be added plainly. */
    .chain.words = 23,
    /* Fewer are through as soon in one group. */
    .chain.from_tiles = 4,
    /* More would push each other out of the cache. */
    .chain.foreseen_per_unit = 2,
    /* Twice as many if rows are not aligned: a larger group shares fewer sectors with others. */
    .walk.items = 128,
    .walk.sector_bytes = 32,
    .walk.most_vector = 8,
    /* In flight for each work-item. */
    .walk.bytes_ahead = 128,
    .walk.most_ahead = 16,
    .walk.heavy_ahead = 4,
    .walk.least_bytes = 32,
    .walk.most_workers = 4,
    /* With fewer, so few loads are in flight that reading the input twice is faster. */
    .walk.columns_per_unit = 240,
    /* With few more, each keeps more rows in flight to make up so much. No more may be added
       plainly. */
    .walk.bytes_per_unit = 64 << 10,
    .walk.deepest = 24,
    /* Vectors leave fewer work-items. */
    .walk.vectors_per_unit = 128,
    .walk.items_per_unit = 4096,
    /* Fewer would not repay two more launches. */
    .walk.least_rows = 64,
};

static const fcl_scan_policy cpu = {
    .light_state_bytes = 16,
    /* So many would mostly have left the cache before anything reads them. */
    .bypass_from_bytes = 32 << 20,
    .merging_items = 1,
    /* Tiles are only there to be tested. */
    .tiles.items = 32,
    .tiles.words = 5,
    .tiles.most_joined = 8,
    .tiles.good_fill_percent = 90,
    .tiles.slices_per_unit = 1,
    .tiles.groups_per_unit = 4,
    .tiles.splits_per_unit = 4,
    .tiles.ahead = 2,
    /* Their states stay in the nearest cache. */
    .panels.most_workers = 256,
    .panels.most_bytes = 32 << 10,
    /* Settling a sum takes as long as adding so many elements, and no more may be added plainly. */
    .panels.row_depth = 24,
    /* Each row of a wide panel is two streams, and a core follows only so many. */
    .panels.column_depth = 8,
    .panels.gathered_vector = 8,
    /* A quarter of the nearest cache. */
    .panels.turn_bytes = 8192,
    /* Each stride and each short length needs a program. A heavy operator gains only on the
       shortest. */
    .panels.most_step = 4,
    .panels.heavy_short = 4,
    /* In the time of one scalar. A last vector that is not whole is stored in pieces. */
    .panels.vector_cost = 2,
    .panels.ragged_cost = 4,
    /* A few jobs for each core even out their speeds. */
    .panels.jobs_per_unit = 16,
    /* Cores that share a row of columns each want a stretch of it that prefetching can follow. Even
       the least is faster than reading the input twice. */
    .panels.good_part_bytes = 8192,
    .panels.least_part_bytes = 1024,
    /* In each row of a turn. */
    .panels.bytes_ahead = 1024,
    /* A row's ends never bypass the cache. With narrower vectors, memory is not the limit. */
    .panels.collected_row_bytes = 512,
    .panels.collected_vector_bytes = 32,
};

const fcl_scan_policy *fcl_scan_policy_of(const fcl_traits *traits)
{
    return traits->cpu ? &cpu : &gpu;
}
