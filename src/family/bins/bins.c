#include "family/bins/bins.h"

#include "family/bins/counters.h"
#include "family/bins/edges.h"
#include "family/bins/sorting.h"
#include "family/bins/tables.h"
#include "family/fold/fold.h"
#include "plan/kit.h"
#include "plan/launch.h"
#include "plan/slots.h"
#include "plan/states.h"

#include <string.h>

static bool claims(const foldcl_reduction *reduction)
{
    return reduction->bins != NULL;
}

foldcl_status fcl_check_bins(const foldcl_reduction *reduction, bool chunk, fcl_request *request,
                             foldcl_error *error)
{
    (void)reduction, (void)chunk;
    if (!request->reduced)
        return INVALID(error,
                       "the bins take the place of the reduced axes, but no axis is reduced");
    return FOLDCL_OK;
}

/* Objects are measured by many outputs and positions at once. The parts are of about equal size. */
int fcl_most_targets_in_bins(const fcl_request *request, size_t parameter_budget)
{
    fcl_request part;
    memcpy(&part, request, fcl_request_size(request));
    part.family = &fcl_bins;
    while (part.target_count > 1 && fcl_parameter_bytes(&part) > parameter_budget)
        part.target_count--;
    return (int)ceil_div(request->target_count, ceil_div(request->target_count, part.target_count));
}

static bool suits_counters(const fcl_binner *b, const fcl_counters *counters)
{
    const fcl_request *request = b->p->request;
    const int64_t allowed =
        b->budget + 8 * b->cells * fcl_record_words(request, request->slot_count);
    const bool has_short_slices =
        request->length < b->policy->counters.short_below * request->per_slice &&
        request->outputs >=
            b->p->traits->compute_units * (int64_t)b->policy->tables.items_per_unit / 4;
    return 4 * b->cells * counters->far_words <= min64(allowed, b->p->traits->max_alloc) &&
           (!has_short_slices || b->p->forced.strategy);
}

static foldcl_status plan(fcl_planner *p)
{
    fcl_binner b;
    TRY(fcl_start_bins(p, &b));
    fcl_bins_detail *detail = b.detail;
    const bool needs_tables = b.traits.cpu || p->forced.strategy == FOLDCL_STRATEGY_WORK_ITEM;
    fcl_counters counters;
    const bool can_count =
        fcl_lay_out_counters(p->request, b.index_bits, detail->is_compact, &counters);
    if (p->model ? detail->method == BY_COUNTERS
                 : !needs_tables && can_count && suits_counters(&b, &counters))
        return fcl_plan_counters(&b, &counters);

    TRY(fcl_read_for_bins(&b, b.policy->tables.unroll, 1));
    fcl_plan_state(p);
    p->element_turns =
        2 + p->recipe->state_bytes / 8 + (detail->binning == BINNING_SEARCH ? 24 : 0);
    detail->rolls_elements = p->recipe->state_bytes >= b.policy->tables.rolled_from_bytes;
    const bool has_tables = p->model
                                ? detail->method == BY_TABLES
                                : (fcl_choose_tables(&b) && !p->forced.strategy) || needs_tables;
    if (has_tables)
        return fcl_plan_tables(&b);
    fcl_plan_sorting(&b);
    return FOLDCL_OK;
}

static void write_outline(const fcl_outline *o)
{
    const fcl_bins_detail *detail = DETAIL_OF(const fcl_bins_detail, o->schedule);
    fcl_add_binning(o);
    fcl_add_operators(o);
    if (detail->method == BY_COUNTERS || detail->method == BY_BYTES) {
        fcl_add_counting(o);
    } else {
        fcl_add_merging(o);
        fcl_define_number(o, "ROLLS_ELEMENTS", detail->rolls_elements);
        fcl_include(o, "family/bins/states.cl");
        (detail->method == BY_TABLES ? fcl_add_tables : fcl_add_sorting)(o);
    }
    fcl_include(o, "family/bins/finish.cl");
}

const fcl_family fcl_bins = {
    .name = "bins",
    .claims = claims,
    .check_shape = fcl_check_bins,
    .result = RESULT_SERIES,
    .selects_from_empty = true,
    .most_targets = fcl_most_targets_in_bins,
    .plan = plan,
    .write_outline = write_outline,
    .constants = fcl_binning_constants,
    .argument_size = fcl_bins_argument_size,
    .bind = fcl_bind_bins,
    .explain = fcl_explain_bins,
    .records = &fcl_fold_records,
    .states_in_scratch = true,
};
