/* What quantiles and top-k share on the host, to plan teams that search a span for a rank. See
 * cl/family/select/narrow.cl. */
#ifndef FCL_SELECT_SEARCH_H
#define FCL_SELECT_SEARCH_H

#include "family/select/policy.h"
#include "plan/call.h"
#include "plan/outline.h"
#include "plan/planner.h"

#include "family/select/arguments.h"

/* The launches that take a select_t. They differ from `common` only as their notes say. */
typedef struct {
    select_t common;
    int count;
    bool lists_in_scratch;
    bool holds; /* a team reads its span in one step */
    struct {
        int64_t shortest, longest;
        uint16_t digit_bits, pass, slots, copies_log2;
    } notes[2 * 16 + 5]; /* 64 bits in digits of 4, and a sample */
} fcl_search_detail;

/* The bits of an ordinal, and those of them that can differ. */
int fcl_ordinal_bits(const fcl_request *request, const fcl_recipe *recipe);
int fcl_significant_bits(const fcl_request *request);
/* The bytes of an ordinal that holds only a value. They are known before there is a recipe. */
int fcl_value_ordinal_bytes(const fcl_request *request);

/* The scratch that a selection may take, beyond a small multiple of its results. */
int64_t fcl_select_budget(const fcl_planner *p);

/* Whether an element may have the ordinal of one that the mask leaves out. */
bool fcl_mistakes_absent(const fcl_request *request);

/* Whether one word has a bit for each element of a hand or a block. */
bool fcl_can_mark(const fcl_recipe *recipe);

/* Plans reading in hands, with vectors along the slice. */
foldcl_status fcl_plan_hands(fcl_planner *p);

/* The columns that a group should read side by side, if it reads them several times. */
int64_t fcl_wide_strip(const fcl_planner *p);

/* The team that suits spans of a length. */
fcl_team fcl_team_for(const fcl_planner *p, int64_t length);

/* The steps in which a team reads a slice, once the geometry is planned. */
int64_t fcl_slice_steps(const fcl_planner *p, const fcl_team *team);

/* Fills in what all launches share, once the geometry is planned. */
void fcl_start_search(fcl_planner *p, fcl_search_detail *detail);

/* Makes the notes of the launch that was added last. It takes all spans, unless they are changed.
 */
void fcl_note_launch(const fcl_planner *p, fcl_search_detail *detail, int digit_bits);

/* Adds a CPU's launch, each of whose groups has so much scratch for its copies. */
void fcl_add_copying(fcl_planner *p, const char *kernel, int64_t jobs, int64_t group_bytes,
                     fcl_search_detail *detail);

/* What a kernel that narrows needs. */
typedef struct {
    const char *kernel;
    int64_t list_bytes; /* for each team, which may take the place of its tally */
    int64_t searches;   /* in each span */
    int64_t least_lanes;
    int64_t shortest; /* of the segments that are left for it, or 0 for all */
} fcl_narrowing;

/* Settles the team, plans the geometry and adds the launches, after fcl_plan_hands. */
foldcl_status fcl_plan_narrowing(fcl_planner *p, const fcl_narrowing *narrowing,
                                 fcl_search_detail *detail);

/* Adds ordinals and spans to an outline that has the core, and with `hands` their reading. */
void fcl_add_ordinals(const fcl_outline *o, bool hands);

/* Adds narrow.cl, after the files that it needs. */
void fcl_add_narrowing(const fcl_outline *o, const fcl_search_detail *detail);

void fcl_bind_search(const fcl_binder *b, const fcl_search_detail *detail);

#endif
