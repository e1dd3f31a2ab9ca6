/* The scan family's tuning. policy.c has the numbers, and their reasons. */
#ifndef FCL_SCAN_POLICY_H
#define FCL_SCAN_POLICY_H

#include "device/traits.h"

typedef struct {
    int light_state_bytes; /* the most of an operator whose loops are unrolled */
    int bypass_from_bytes; /* of results that are stored past the cache, or 0 for none */
    int merging_items;     /* in a group that passes states between splits */
    struct {
        int items, words; /* in a group, and in each work-item's share of a tray */
        int most_across, most_aligned_across;
        int most_joined, good_fill_percent;
        int slices_per_unit, groups_per_unit, splits_per_unit;
        int ahead;
    } tiles;
    struct {
        int words, from_tiles, foreseen_per_unit;
    } chain;
    struct {
        int items, most_vector, sector_bytes, bytes_per_unit, deepest;
        int bytes_ahead, most_ahead, heavy_ahead, least_bytes, most_workers;
        int columns_per_unit, vectors_per_unit, items_per_unit, least_rows;
    } walk;
    struct {
        int most_workers, most_bytes, row_depth, column_depth, turn_bytes;
        int gathered_vector, most_step, heavy_short;
        int ragged_cost, vector_cost, jobs_per_unit, good_part_bytes, least_part_bytes;
        int bytes_ahead, collected_row_bytes, collected_vector_bytes;
    } panels;
} fcl_scan_policy;

const fcl_scan_policy *fcl_scan_policy_of(const fcl_traits *traits);

#endif
