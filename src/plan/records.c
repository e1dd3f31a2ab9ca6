#include "plan/records.h"

#include "plan/access.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/states.h"
#include "plan/team.h"

foldcl_status fcl_plan_records(fcl_planner *p)
{
    fcl_team team = {p->policy->records.group_size, 1, 1};
    TRY(fcl_plan_access(p, (fcl_reading){.wide_indices = true}));
    TRY(fcl_settle_team(p, &team, (fcl_team_needs){0}));
    fcl_plan_state(p);
    fcl_plan_geometry(p, 1);
    fcl_add_launch(p, "records", &team, p->workers, p->policy->records.rounds, 1, p->input_bytes);
    return FOLDCL_OK;
}

size_t fcl_records_argument_size(const fcl_request *request)
{
    (void)request;
    return sizeof(held_t);
}

void fcl_bind_records(const fcl_binder *binder)
{
    *(held_t *)binder->argument = binder->call->held;
}
