/* The steps of planning that all methods for bins share. */
#ifndef FCL_BINS_COMMON_H
#define FCL_BINS_COMMON_H

#include "family/bins/detail.h"
#include "family/bins/policy.h"
#include "plan/call.h"
#include "plan/outline.h"

typedef struct {
    fcl_planner *p;
    fcl_bins_detail *detail;
    const fcl_bins_policy *policy;
    fcl_traits
        traits; /* as the plan takes them: a forced strategy may have a CPU planned as a GPU */
    int64_t cells, budget;
    int index_bits;
} fcl_binner;

/* With a model, the detail starts as a copy of that one's. */
foldcl_status fcl_start_bins(fcl_planner *p, fcl_binner *b);

/* Plans the reading, in blocks of about so many elements. A `vector` of 0 is the kit's to choose.
 */
foldcl_status fcl_read_for_bins(fcl_binner *b, int block, int vector);

/* A group of up to `items`, in teams whose lanes all have some blocks. */
fcl_team fcl_bins_team(const fcl_binner *b, int64_t items);

/* Settles the detail's team, and lays out the geometry and the cells for it. */
void fcl_lay_out_bins(fcl_binner *b);

/* The steps that each lane of that team takes through a slice. */
int64_t fcl_lane_steps(const fcl_binner *b);

/* Settles the splits: the forced ones, a model's, or else about those that are wanted. */
foldcl_status fcl_split_bins(fcl_binner *b, int64_t wanted);

/* Appends the launch that reads the input, with a team for every `rounds` of the `workers`. */
fcl_launch *fcl_add_reading(fcl_binner *b, const char *kernel, int64_t workers, int64_t rounds,
                            int64_t local_bytes);

/* Appends a launch in which each work-item has jobs of its own. */
void fcl_add_jobs(fcl_binner *b, const char *kernel, int64_t jobs, int64_t step);

/* Gives the last launch its `step`. */
void fcl_note_step(fcl_binner *b, int64_t step, bool is_pass);

/* Starts an area of scratch, and gives where. */
int64_t fcl_add_area(fcl_binner *b, int64_t count, int64_t bytes_each);

/* The parts of a descriptor. The first adds the core, and what finds bins. */
void fcl_add_binning(const fcl_outline *o);
void fcl_add_walk(const fcl_outline *o);
size_t fcl_bins_argument_size(const fcl_request *request);
void fcl_bind_bins(const fcl_binder *binder);
void fcl_explain_bins(const fcl_request *request, const fcl_schedule *schedule, fcl_text *text);

#endif
