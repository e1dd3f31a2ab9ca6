#include "family/apply/apply.h"

#include "family/apply/detail.h"
#include "family/apply/once.h"
#include "family/apply/results.h"
#include "family/apply/twice.h"
#include "family/fold/fold.h"
#include "plan/access.h"
#include "plan/call.h"
#include "plan/explain.h"

static bool claims(const foldcl_reduction *reduction)
{
    return reduction->apply != NULL;
}

static foldcl_status check_options(const fcl_request *request, foldcl_error *error)
{
    for (int s = 0; s < request->slot_count; s++)
        if (fcl_operator_of(request->slots[s].op)->takes_k)
            return INVALID(error, "an apply cannot have topk, which has no one value for a slice");
    return FOLDCL_OK;
}

static foldcl_status plan(fcl_planner *p)
{
    if (p->forced.merge == FOLDCL_MERGE_EACH_STEP)
        return UNSUPPORTED(p->error, "an apply cannot be merged after each step");
    fcl_planner holding = *p;
    TRY(fcl_plan_access(&holding, (fcl_reading){.one_output = false}));
    TRY(fcl_plan_once(&holding));
    if (p->schedule->launch_count)
        return FOLDCL_OK;
    *p->recipe = (fcl_recipe){.lead = p->problem->lead};
    return fcl_plan_twice(p);
}

static void write_outline(const fcl_outline *o)
{
    const bool holds = DETAIL_OF(const fcl_apply_detail, o->schedule)->method != APPLY_TWICE;
    fcl_add_results(o, holds);
    if (holds)
        fcl_add_once(o);
    else
        fcl_add_twice(o);
}

static void bind(const fcl_binder *b)
{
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
    fcl_text_printf(text, "apply      %s\n",
                    methods[DETAIL_OF(const fcl_apply_detail, schedule)->method]);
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
