/* What the scan family's methods share in planning. */
#ifndef FCL_SCAN_COMMON_H
#define FCL_SCAN_COMMON_H

#include "family/scan/detail.h"
#include "family/scan/policy.h"

/* How many slices lie side by side in memory, between one row and the next. */
int64_t fcl_scan_columns(const fcl_planner *p);

/* Whether each element lies `step` from the one before in every tensor, if slices of `across`
 * columns are laid end to end. */
bool fcl_scan_is_flat(const fcl_planner *p, int64_t across, int step);

/* As in fcl_scan_program. */
int fcl_scan_kept_rank(const fcl_planner *p);

/* Whether the operators are few instructions for each element. */
bool fcl_scan_is_light(const fcl_planner *p);

/* Whether a row's code must stand only once in a kernel. */
bool fcl_scan_stands_once(const fcl_planner *p);

/* Chooses readers for single rows, in vectors of so many columns. */
foldcl_status fcl_plan_scan_access(fcl_planner *p, int vector);

/* Fills in the geometry and the family's argument. */
void fcl_lay_out_scan(fcl_planner *p);

/* On a CPU: how many jobs to make, and how many splits that takes if only so many `parts` could be
 * jobs. */
int64_t fcl_scan_jobs(const fcl_planner *p);
int64_t fcl_scan_splits_for(const fcl_planner *p, int64_t parts);

/* The largest power of two, up to the `wanted` work-items, whose states fit local memory. */
int64_t fcl_scan_group(const fcl_planner *p, int64_t wanted);

/* A slice's splits. */
typedef struct {
    int64_t count, rows;
} fcl_scan_splits;

/* Gives about the `wanted` splits, unless the caller or the device says otherwise. Their rows are a
 * multiple of `step`, and `lanes` share them. */
foldcl_status fcl_settle_scan_splits(fcl_planner *p, int64_t wanted, int64_t step, int64_t lanes,
                                     fcl_scan_splits *splits);

/* One kernel's groups, whose teams lie `across` apart. */
typedef struct {
    int64_t batches, rounds, across;
    int64_t local_bytes;
} fcl_scan_groups;

/* Adds the launch that scans. If there are splits, it first adds those that find their starts. */
void fcl_add_scan_launches(fcl_planner *p, const char *kernel, fcl_scan_groups scanning,
                           fcl_scan_groups summarising, fcl_scan_splits splits);

#endif
