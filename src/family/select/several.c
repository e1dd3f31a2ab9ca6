#include "family/select/several.h"

#include "family/bins/bins.h"
#include "family/bins/ranks.h"
#include "family/fold/fold.h"
#include "family/segments/segments.h"
#include "family/select/quantile/quantile.h"
#include "family/select/topk/topk.h"

static bool claims(const foldcl_reduction *reduction)
{
    bool orders = false;
    for (int i = 0; i < reduction->output_count; i++)
        orders |= fcl_orders(reduction->outputs[i].op);
    return orders && reduction->output_count > 1;
}

static bool claims_segments(const foldcl_reduction *reduction)
{
    return claims(reduction) && reduction->segments;
}

static bool claims_bins(const foldcl_reduction *reduction)
{
    return claims(reduction) && reduction->bins;
}

static foldcl_status check_shape(const foldcl_reduction *reduction, bool chunk,
                                 fcl_request *request, foldcl_error *error)
{
    if (reduction->segments)
        TRY(fcl_check_segments(reduction, chunk, request, error));
    return fcl_check_topk(request, chunk, error);
}

static const fcl_family *family_of_slot(const fcl_request *request, int slot)
{
    const fcl_operator *op = fcl_operator_of(request->slots[slot].op);
    if (request->bins)
        return op->takes_method ? &fcl_ranks_in_bins : &fcl_bins;
    if (request->aux_count)
        return op->takes_k        ? &fcl_topk_segments
               : op->takes_method ? &fcl_quantile_segments
                                  : &fcl_segments;
    return op->takes_k ? &fcl_topk : op->takes_method ? &fcl_quantile : &fcl_fold;
}

const fcl_family fcl_several = {
    .name = "topk, median or quantile beside other outputs",
    .claims = claims,
    .check_shape = check_shape,
    .family_of_slot = family_of_slot,
};

const fcl_family fcl_several_segments = {
    .name = "segments",
    .claims = claims_segments,
    .check_shape = check_shape,
    .result = RESULT_SERIES,
    .selects_from_empty = true,
    .family_of_slot = family_of_slot,
};

const fcl_family fcl_several_bins = {
    .name = "a median or a quantile",
    .claims = claims_bins,
    .check_shape = fcl_check_bins,
    .most_targets = fcl_most_targets_in_bins,
    .result = RESULT_SERIES,
    .selects_from_empty = true,
    .family_of_slot = family_of_slot,
};
