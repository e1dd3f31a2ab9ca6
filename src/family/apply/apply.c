#include "family/apply/apply.h"

#include "family/apply/deferred.h"
#include "family/apply/detail.h"
#include "family/apply/once.h"
#include "family/apply/results.h"
#include "family/apply/twice.h"
#include "family/fold/deferred.h"
#include "family/fold/fold.h"
#include "plan/access.h"
#include "plan/call.h"
#include "plan/explain.h"
#include "request/join.h"

static bool claims(const foldcl_reduction *reduction)
{
    return reduction->apply != NULL;
}

static foldcl_status check_options(const fcl_request *request, foldcl_error *error)
{
    for (int s = 0; s < request->slot_count; s++) {
        const fcl_operator *op = fcl_operator_of(request->slots[s].op);
        if (op->takes_k)
            return INVALID(error, "an apply cannot have topk, which has no one value for a slice");
        if (op->takes_method)
            return INVALID(error,
                           "an apply cannot have %s: find it first, and give it to the apply as a "
                           "further input",
                           op->name);
    }
    return FOLDCL_OK;
}

/* As rows where a slice can be joined into one run. Only a GPU gains from that. */
static const fcl_problem *as_rows(const fcl_planner *p, fcl_problem *joined)
{
    const bool may_join = p->policy->aligns && !p->request->general &&
                          p->forced.layout <= FOLDCL_LAYOUT_ROWS &&
                          p->forced.output_vectors != FOLDCL_ON && p->problem->reduced_rank > 1;
    return may_join && fcl_join_axes(p->request, p->problem, joined) && joined->reduced_rank == 1
               ? joined
               : p->problem;
}

static foldcl_status plan(fcl_planner *p)
{
    if (p->forced.merge == FOLDCL_MERGE_EACH_STEP)
        return UNSUPPORTED(p->error, "an apply cannot be merged after each step");
    fcl_problem joined;
    fcl_planner rows = *p;
    rows.problem = as_rows(p, &joined);
    fcl_planner holding = rows;
    TRY(fcl_plan_access(&holding, (fcl_reading){.one_output = false}));
    TRY(fcl_plan_once(&holding));
    if (p->schedule->launch_count)
        return FOLDCL_OK;
    *p->recipe = (fcl_recipe){.lead = p->problem->lead};
    TRY(fcl_plan_deferred_apply(p));
    return p->schedule->launch_count ? FOLDCL_OK : fcl_plan_twice(&rows, 0);
}

static void write_outline(const fcl_outline *o)
{
    const fcl_apply_detail *d = DETAIL_OF(const fcl_apply_detail, o->schedule);
    fcl_add_results(o, d);
    if (d->method != APPLY_TWICE)
        fcl_add_once(o);
    else
        fcl_add_twice(o);
}

static void bind(const fcl_binder *b)
{
    const fcl_apply_detail *d = DETAIL_OF(const fcl_apply_detail, b->schedule);
    if (d->defers && b->launch == b->schedule->launch_count - 2)
        fcl_bind_deferral(b, &d->merge_geometry);
    if (b->request->from_state)
        b->geometry->length = b->call->held.length[0];
}

static void explain(const fcl_request *request, const fcl_schedule *schedule, fcl_text *text)
{
    static const char *const methods[] = {
        [APPLY_TWICE] = "reads each slice twice",
        [APPLY_ONCE] = "reads each slice once, and holds it in registers",
        [APPLY_TRAY] = "reads each slice once, through a tray in local memory",
    };
    (void)request;
    const fcl_apply_detail *d = DETAIL_OF(const fcl_apply_detail, schedule);
    fcl_text_printf(text, "apply      %s%s%s\n", methods[d->method],
                    d->holds_words ? " as it was loaded" : "",
                    schedule->recipe.fringe ? ", with a fringe for its unaligned ends" : "");
    fcl_explain_outputs(schedule, text);
    fcl_explain_merge(schedule, text);
}

const fcl_family fcl_apply = {
    .name = "an apply",
    .claims = claims,
    .check_options = check_options,
    .applies = true,
    .plan = plan,
    .write_outline = write_outline,
    .bind = bind,
    .explain = explain,
    .first_pass = &fcl_fold,
};
