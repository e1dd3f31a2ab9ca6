#include "family/select/topk/gather.h"

#include "family/select/topk/lists.h"
#include "plan/local.h"

/* The entries of the longest list that fits. */
static int64_t most_in_local(const fcl_planner *p, int64_t entry_bytes)
{
    return (fcl_local_budget(p->traits) - GROUP_NOTES_BYTES - SEARCH_BYTES(0)) / entry_bytes;
}

bool fcl_should_gather(const fcl_planner *p)
{
    const fcl_request *request = p->request;
    const fcl_topk_policy *policy = fcl_topk_policy_of(p->traits);
    if (!policy->gather.from_k || request->to_records || fcl_forces_any(request) ||
        p->traits->quirks.most_turns)
        return false;
    const int64_t k = request->per_slice;
    const bool fills_device = request->outputs >= p->traits->compute_units ||
                              request->length <= policy->gather.lone_length;
    /* Radix select and its merges beat sorting a list in scratch. */
    const int64_t entry_bytes = 2 * (int64_t)fcl_value_ordinal_bytes(request);
    const bool has_room = ceil_pow2(k) <= most_in_local(p, entry_bytes);
    return k >= policy->gather.from_k && has_room && fills_device &&
           request->length <= k * policy->gather.length_per_k;
}

foldcl_status fcl_plan_gather(fcl_planner *p)
{
    const fcl_request *request = p->request;
    const fcl_topk_policy *policy = fcl_topk_policy_of(p->traits);
    fcl_search_detail *detail = &DETAIL_OF(fcl_topk_detail, p->schedule)->search;
    TRY(fcl_plan_hands(p));
    if (!fcl_can_mark(p->recipe))
        return UNSUPPORTED(p->error, "topk needs unroll times vector to be at most 64, not %d",
                           p->recipe->unroll * p->recipe->vector);
    const int64_t k = clamp64(request->length, 1, request->slots[0].depth);
    const int64_t entry_bytes = fcl_ordinal_bits(request, p->recipe) / 4;
    const int64_t fit = most_in_local(p, entry_bytes);
    const int64_t slack = min64(min64(k / 2, policy->gather.slack), max64(request->length - k, 0));
    const int64_t roomy = ceil_pow2(max64(k + slack, 8));
    const int64_t capacity = roomy <= fit ? roomy : ceil_pow2(max64(k, 8));
    const int64_t list_bytes = capacity * entry_bytes;
    detail->lists_in_scratch =
        p->model ? DETAIL_OF(const fcl_topk_detail, p->model)->search.lists_in_scratch
                 : capacity > fit;
    const fcl_narrowing narrowing = {"gather_best", detail->lists_in_scratch ? 0 : list_bytes, 1,
                                     ceil_div(capacity, policy->gather.entries_per_lane)};
    TRY(fcl_plan_narrowing(p, &narrowing, detail));
    detail->common.capacity = (uint32_t)capacity;
    DETAIL_OF(fcl_topk_detail, p->schedule)->merged =
        fcl_merged_for(p, capacity, entry_bytes, p->schedule->chosen.lanes);
    const int64_t lists = fcl_result_count(request) / (request->aux_count ? 1 : request->per_slice);
    if (detail->lists_in_scratch)
        p->schedule->scratch_bytes = saturating_mul(lists, list_bytes);
    return FOLDCL_OK;
}

void fcl_add_gather(const fcl_outline *o)
{
    fcl_add_ordinals(o, true);
    fcl_define_number(o, "SAMPLES", false);
    fcl_include(o, "family/select/tally.cl");
    fcl_include(o, "family/select/topk/rank.cl");
    fcl_add_narrowing(o, &DETAIL_OF(const fcl_topk_detail, o->schedule)->search);
    fcl_include(o, "family/select/topk/gather.cl");
}
