#include "family/apply/segments.h"

#include "family/apply/apply.h"
#include "family/apply/results.h"
#include "family/segments/pieces.h"
#include "family/segments/plan.h"
#include "family/segments/segments.h"
#include "plan/launch.h"

static bool claims(const foldcl_reduction *reduction)
{
    return reduction->apply && reduction->segments;
}

static foldcl_status plan(fcl_planner *p)
{
    TRY(fcl_plan_segments(p));
    const foldcl_choices *chosen = &p->schedule->chosen;
    const fcl_team team = {chosen->group_size, chosen->lanes, 1};
    fcl_launch *rest = fcl_add_launch(
        p, "apply_rest", &team, saturating_mul(chosen->splits, p->workers), 1, 1, p->input_bytes);
    rest->grid.splits = (uint64_t)chosen->splits;
    return FOLDCL_OK;
}

static void write_outline(const fcl_outline *o)
{
    fcl_add_results(o, &(fcl_apply_detail){APPLY_TWICE, .takes_slices = true});
    fcl_add_segments(o, "family/apply/segments.cl");
}

static foldcl_status cut(const fcl_hosted *slices, const fcl_cutter *cutter)
{
    return fcl_cut_whole_axis(slices, &fcl_apply, cutter);
}

const fcl_family fcl_apply_segments = {
    .name = "an apply",
    .claims = claims,
    .check_shape = fcl_check_segments,
    .result = RESULT_SERIES,
    .applies = true,
    .selects_from_empty = true,
    .keeps_direction = true,
    .plan = plan,
    .write_outline = write_outline,
    .argument_size = fcl_segments_argument_size,
    .bind = fcl_bind_segments,
    .explain = fcl_explain_segments,
    .cut = cut,
};
