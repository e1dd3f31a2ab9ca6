#include "family/apply/deferred.h"

#include "family/apply/detail.h"
#include "family/apply/policy.h"
#include "family/apply/twice.h"
#include "family/apply/vectors.h"
#include "family/fold/deferred.h"
#include "family/fold/merge.h"
#include "request/join.h"

static int64_t run_bytes(const fcl_planner *p)
{
    return p->problem->reduced[0].size * p->element_bytes;
}

static bool has_slow_runs(const fcl_planner *p, const fcl_apply_policy *policy)
{
    const fcl_axis *inner = &p->problem->reduced[0];
    const bool is_odd = 2 * inner->size % fcl_widest_vector(p) != 0;
    return inner->stride == 1 && run_bytes(p) < policy->deferred.below_run_bytes[is_odd];
}

foldcl_status fcl_plan_deferred_apply(fcl_planner *p)
{
    const fcl_apply_policy *policy = fcl_apply_policy_of(p->traits);
    const fcl_request *request = p->request;
    if (request->from_state || !has_slow_runs(p, policy) || !fcl_may_defer(p))
        return FOLDCL_OK;
    fcl_problem joined;
    fcl_join_axes(request, p->problem, &joined);
    fcl_planner whole = *p;
    whole.problem = &joined;
    p->recipe->index_bits = request->length < INT32_MAX ? 32 : 64;
    const bool is_tiny = run_bytes(p) < policy->deferred.tiny_run_bytes;
    fcl_deferral deferral;
    if (!fcl_choose_deferral(&whole, policy->deferred.bytes_per_state_byte[is_tiny], &deferral))
        return FOLDCL_OK;

    fcl_planner columns = whole;
    columns.request = &deferral.request;
    columns.problem = &deferral.problem;
    TRY(fcl_plan_twice(&columns, request->length));
    fcl_schedule *schedule = p->schedule;
    const fcl_launch results = schedule->launches[--schedule->launch_count];
    fcl_finish_deferral(&whole, &columns, deferral.axes,
                        &DETAIL_OF(fcl_apply_detail, schedule)->merge_geometry);
    schedule->launches[schedule->launch_count++] = results;
    schedule->geometry.length = request->length;
    return FOLDCL_OK;
}
