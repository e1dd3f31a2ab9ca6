#include "family/select/topk/joint.h"

#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/team.h"

static int64_t list_for(const fcl_request *request)
{
    return max64(ceil_pow2(request->per_slice), 2);
}

static int64_t entry_bytes(const fcl_planner *p)
{
    return fcl_fits_light(p->request) ? 4 : fcl_whole_entry_bytes(p);
}

bool fcl_suits_joint(const fcl_topk_planner *t)
{
    const fcl_planner *p = t->p;
    const fcl_request *request = p->request;
    const fcl_quirks *quirks = &p->traits->quirks;
    if (request->general || fcl_forces_any(request) || p->kept_is_inner ||
        quirks->small_blocks || quirks->breaks_networks || request->per_slice > t->policy->list.most_k)
        return false;
    const int64_t most = entry_bytes(p) == 4 ? t->policy->joint.narrow_work : t->policy->joint.work;
    const int64_t list = list_for(request);
    return request->length >= max64(2 * list, 2 * (int64_t)p->recipe->vector) && request->length <= most / list &&
           t->policy->joint.group_size * list * entry_bytes(p) <= fcl_local_budget(p->traits);
}

foldcl_status fcl_plan_joint(fcl_topk_planner *t)
{
    fcl_planner *p = t->p;
    const int64_t list = list_for(p->request);
    const int64_t share = max64(list * t->policy->joint.lists_per_lane, t->policy->joint.least_share);
    const int64_t lanes = floor_pow2(max64(p->request->length / share, 2));
    t->team = (fcl_team){t->policy->joint.group_size, min64(lanes, t->policy->joint.most_lanes), 1};
    TRY(fcl_settle_team(p, &t->team, (fcl_team_needs){.no_exchange = true}));
    fcl_fit_block(t);
    fcl_plan_geometry(p, t->team.lanes);
    t->detail->joint = t->detail->network = true;
    t->detail->light = fcl_fits_light(p->request);
    t->detail->list = (int)list;
    p->schedule->why_strategy = "a few lanes read whole sectors of a short row";
    p->schedule->chosen.splits = 1;
    p->schedule->why_splits = "the rows are short";
    p->recipe->backward = false;
    fcl_add_launch(p, "select_jointly", &t->team, p->workers, 1, 1, p->input_bytes)->local_bytes =
        t->team.group_size * list * entry_bytes(p);
    fcl_place_lists(t);
    return FOLDCL_OK;
}
