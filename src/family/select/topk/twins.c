#include "family/select/topk/twins.h"

#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/team.h"

static int64_t list_for(const fcl_request *request)
{
    return max64(ceil_pow2(request->per_slice), 2);
}

static int64_t item_bytes(const fcl_planner *p)
{
    return list_for(p->request) * fcl_entry_bytes(p, fcl_fits_light(p->request));
}

bool fcl_suits_twins(const fcl_topk_planner *t)
{
    const fcl_planner *p = t->p;
    const fcl_request *request = p->request;
    const fcl_quirks *quirks = &p->traits->quirks;
    const bool has_networks = !quirks->small_blocks && !quirks->breaks_networks;
    const bool has_room =
        TWINS_APART(t->policy->twins.group_size) * item_bytes(p) <= fcl_local_budget(p->traits);
    const bool feeds_both = request->length >= 2 * max64(list_for(request), p->recipe->vector);
    return t->policy->twins.group_size && p->traits->max_group >= list_for(request) &&
           has_networks && has_room && feeds_both && fcl_is_short_row(t) &&
           !fcl_forces_any(request);
}

foldcl_status fcl_plan_twins(fcl_topk_planner *t)
{
    fcl_planner *p = t->p;
    t->team = (fcl_team){t->policy->twins.group_size, 2, 1};
    TRY(fcl_settle_team(p, &t->team, (fcl_team_needs){.no_exchange = true}));
    fcl_fit_block(t, p->recipe->unroll);
    fcl_plan_geometry(p, 2);
    fcl_note_sure(t);
    t->detail->twins = t->detail->network = true;
    t->detail->light = fcl_fits_light(p->request);
    t->detail->list = (int)list_for(p->request);
    p->schedule->why_strategy = "two lanes read whole sectors of a short row";
    fcl_add_only_launch(t, "select_by_twins", TWINS_APART(t->team.group_size) * item_bytes(p));
    return FOLDCL_OK;
}
