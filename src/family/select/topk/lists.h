/* Plans the launches that make and merge top-k's sorted lists. */
#ifndef FCL_TOPK_LISTS_H
#define FCL_TOPK_LISTS_H

#include "family/select/topk/detail.h"
#include "family/select/topk/policy.h"

typedef struct {
    fcl_planner *p;
    const fcl_topk_policy *policy;
    fcl_topk_detail *detail;
    fcl_team team;
    int64_t rounds;
    int64_t entry_bytes;
    int64_t capacity; /* of a team's buffer; 0 for work-items */
    /* Lists go back and forth between two areas of scratch, counted in entries. */
    int64_t base, area_size[2];
    int area;
    int64_t lists, width; /* in that area, per row */
} fcl_topk_planner;

/* Whether an entry can be one word, and its bytes if it is or is not. */
bool fcl_fits_light(const fcl_request *request);
int64_t fcl_entry_bytes(const fcl_planner *p, bool light);

/* Whether cl/family/select/topk/compare_pairs.cl can serve. */
bool fcl_compares_pairs(const fcl_request *request, const fcl_recipe *recipe,
                        const fcl_traits *traits);

/* Whether sorting networks beat a team's floor and buffer. */
bool fcl_is_short_row(const fcl_topk_planner *t);

/* Gives a team that unroll, or if it reads its slice in a step or two the least that does. */
void fcl_fit_block(const fcl_topk_planner *t, int64_t unroll);

/* Notes which vectors every lane has, if one tile holds a row. */
void fcl_note_sure(const fcl_topk_planner *t);

/* The MERGED of cl/family/select/topk/sort.cl, for lists that so many lanes sort. */
int fcl_merged_for(const fcl_planner *p, int64_t capacity, int64_t entry_bytes, int64_t lanes);

/* The local memory of a group whose teams have buffers of so many entries. */
int64_t fcl_buffer_bytes(const fcl_topk_planner *t, int64_t capacity);

lists_t *fcl_lists_of(const fcl_topk_planner *t, const fcl_launch *launch);

/* Points a launch at the present lists, and makes what it writes the present ones. The `last`
 * writes the results instead, though a heap still needs its list to work in. */
void fcl_pass_lists(fcl_topk_planner *t, const fcl_launch *launch, int64_t lists, int64_t width,
                    bool last, bool heap);

/* Makes so many lists, each from a `share` of the input's tiles or of the present entries. */
lists_t *fcl_add_select(fcl_topk_planner *t, bool from_input, int64_t lists, int64_t width,
                        int64_t share, bool last);

/* Merges the present lists into the results, unless those have been written. */
void fcl_add_merges(fcl_topk_planner *t);

/* `most` is the most splits that pay, and `affordable` the most that fit. Returns the tiles of
 * each. */
int64_t fcl_split_rows(const fcl_topk_planner *t, int64_t groups, int64_t most, int64_t affordable);

/* Completes a plan that has one launch, with a team for each whole row. */
void fcl_add_only_launch(const fcl_topk_planner *t, const char *kernel, int64_t local_bytes);

/* Turns area numbers into offsets, once all launches have been added. */
void fcl_place_lists(const fcl_topk_planner *t);

#endif
