#include "family/select/topk/sieve.h"

#include "family/select/topk/detail.h"
#include "family/select/topk/policy.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/team.h"

/* The ordinals of a copy, in whole lines. A last hand is stored whole, and then padded. */
static int64_t copied(const fcl_request *request)
{
    return (ceil_div(request->length, 16) + 16) * 16;
}

static int64_t group_bytes(const fcl_request *request)
{
    return SIEVE_ORDINALS(copied(request), request->per_slice) * fcl_value_ordinal_bytes(request);
}

bool fcl_should_sieve(const fcl_planner *p)
{
    const fcl_request *request = p->request;
    const fcl_topk_policy *policy = fcl_topk_policy_of(p->traits);
    if (request->aux_count || request->to_records || fcl_forces_any(request) ||
        fcl_mistakes_absent(request) || request->length > policy->sieve.most_length)
        return false;
    const int64_t cores = min64(request->outputs, p->traits->compute_units);
    const bool fills_device =
        cores == p->traits->compute_units ||
        request->length <= request->per_slice * policy->sieve.lone_length_per_k;
    return request->length <= request->per_slice * policy->sieve.length_per_k && fills_device &&
           cores * group_bytes(request) <= fcl_select_budget(p);
}

foldcl_status fcl_plan_sieve(fcl_planner *p)
{
    fcl_topk_detail *detail = DETAIL_OF(fcl_topk_detail, p->schedule);
    fcl_team team = {1, 1, 1};
    TRY(fcl_plan_hands(p));
    TRY(fcl_settle_team(p, &team, (fcl_team_needs){.no_exchange = true}));
    p->schedule->why_strategy = "a CPU core is fastest alone on a slice";
    fcl_plan_geometry(p, 1);
    fcl_start_search(p, &detail->search);
    detail->sieves = true;
    detail->search.common.capacity = (uint32_t)(copied(p->request) / p->recipe->vector);
    fcl_add_copying(p, "sieve_rows", p->workers, group_bytes(p->request), &detail->search);
    return FOLDCL_OK;
}

void fcl_add_sieve(const fcl_outline *o)
{
    fcl_add_ordinals(o, true);
    fcl_include(o, "family/select/copy.cl");
    fcl_include(o, "family/select/topk/rank.cl");
    fcl_include(o, "family/select/topk/ranking.cl");
    fcl_include(o, "family/select/topk/sieve.cl");
}
