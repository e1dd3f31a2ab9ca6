#include "family/select/quantile/quantile.h"

#include "family/segments/pieces.h"
#include "family/segments/segments.h"
#include "family/select/quantile/bisect.h"
#include "family/select/quantile/network.h"
#include "family/select/quantile/passes.h"
#include "plan/explain.h"
#include "plan/kit.h"
#include "plan/slots.h"

#include <string.h>

static bool claims(const foldcl_reduction *reduction)
{
    return reduction->output_count == 1 && fcl_operator_of(reduction->outputs[0].op)->takes_method;
}

static bool claims_segments(const foldcl_reduction *reduction)
{
    return claims(reduction) && reduction->segments;
}

static bool may_bisect(const fcl_planner *p)
{
    const foldcl_choices free = {0};
    return fcl_select_policy_of(p->traits)->bisect.most_bytes &&
           memcmp(&p->request->choices, &free, offsetof(foldcl_choices, reserved)) == 0;
}

static foldcl_status plan_teams(fcl_planner *p, fcl_quantile_detail *detail)
{
    const fcl_narrowing narrowing = {"narrow_slices", .searches = p->request->q_count};
    return fcl_plan_narrowing(p, &narrowing, &detail->search);
}

static foldcl_status plan(fcl_planner *p)
{
    fcl_quantile_detail *detail = DETAIL_OF(fcl_quantile_detail, p->schedule);
    const fcl_quantile_detail *model =
        p->model ? DETAIL_OF(const fcl_quantile_detail, p->model) : NULL;
    const bool streamed = p->request->pass.number;
    if (!streamed && fcl_suits_network(p)) {
        detail->way = BY_NETWORK;
        return fcl_plan_network(p, detail);
    }
    if (model ? model->way == BY_BISECTING : !streamed && may_bisect(p)) {
        fcl_planner trial = *p;
        detail->way = BY_BISECTING;
        TRY(fcl_plan_bisecting(&trial, detail));
        if (p->schedule->launch_count)
            return FOLDCL_OK;
        *p->recipe = (fcl_recipe){.lead = p->problem->lead};
    }
    TRY(fcl_plan_hands(p));
    detail->way = model ? model->way : streamed || fcl_suits_passes(p) ? BY_PASSES : BY_TEAMS;
    return detail->way == BY_PASSES ? fcl_plan_passes(p, detail) : plan_teams(p, detail);
}

/* An integer stays as it is on its way to its own type, and to any integer if the method gives
 * elements. An empty slice gives a real target NaN. */
void fcl_add_quantile_results(const fcl_outline *o)
{
    const fcl_slot *slot = &o->request->slots[0];
    const foldcl_dtype stored = fcl_part_of(slot->dtype);
    const bool is_integer = !fcl_is_real(slot->element);
    const bool keeps_type =
        is_integer && slot->dtype == slot->element && stored != FOLDCL_BOOL && !slot->map;
    const bool is_real =
        (fcl_interpolates(slot) && !keeps_type) || (is_integer && fcl_is_real(stored));
    if (o->traits->fp64)
        fcl_text_add(o->text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    fcl_define(o, "REAL", o->traits->fp64 ? "double" : "float");
    fcl_define(o, "RESULT", is_real ? "REAL" : "VALUE");
    fcl_define_number(o, "ROUNDS_AGAIN", is_real && stored != FOLDCL_F64);
    fcl_define_number(o, "METHOD", slot->method);
    fcl_define_number(o, "AVERAGES",
                      slot->op == FOLDCL_MEDIAN && slot->method == FOLDCL_METHOD_LINEAR);
    fcl_add_writers(o, 0);
    fcl_include(o, "family/select/quantile/position.cl");
}

static void add_teams(const fcl_outline *o, const fcl_quantile_detail *detail)
{
    fcl_define_number(o, "SAMPLES", false);
    fcl_include(o, "family/select/quantile/rank.cl");
    fcl_add_narrowing(o, &detail->search);
    fcl_include(o, "family/select/least.cl");
    fcl_include(o, "family/select/quantile/team.cl");
}

static void write_outline(const fcl_outline *o)
{
    const fcl_quantile_detail *detail = DETAIL_OF(const fcl_quantile_detail, o->schedule);
    const bool has_teams =
        detail->way == BY_TEAMS || (detail->way == BY_BISECTING && o->request->aux_count);
    fcl_add_core(o);
    fcl_add_ordinals(o, detail->way != BY_NETWORK);
    fcl_add_quantile_results(o);
    if (detail->way == BY_NETWORK)
        fcl_add_network(o, detail);
    if (detail->way == BY_BISECTING) {
        fcl_include(o, "family/select/copy.cl");
        fcl_include(o, "family/select/quantile/bisect.cl");
    }
    if (!has_teams && detail->way != BY_PASSES)
        return;
    fcl_include(o, "family/select/tally.cl");
    fcl_include(o, "family/select/quantile/arguments.h");
    if (has_teams)
        add_teams(o, detail);
    else
        fcl_add_passes(o, detail);
}

static size_t argument_size(const fcl_request *request)
{
    (void)request;
    return sizeof(select_t);
}

static void bind(const fcl_binder *b)
{
    fcl_bind_search(b, &DETAIL_OF(const fcl_quantile_detail, b->schedule)->search);
}

static void explain(const fcl_request *request, const fcl_schedule *schedule, fcl_text *text)
{
    static const char *const ways[] = {
        [BY_TEAMS] = "a team narrows in on each rank, digit by digit",
        [BY_NETWORK] = "a sorting network in registers",
        [BY_BISECTING] = "bisects a copy of each slice, bit by bit",
        [BY_PASSES] = "all groups count one digit in each pass",
    };
    const fcl_quantile_detail *detail = DETAIL_OF(const fcl_quantile_detail, schedule);
    if (request->aux_count)
        fcl_text_printf(text, "segments   %" PRId64 "\n", request->per_slice);
    fcl_explain_outputs(schedule, text);
    fcl_text_printf(text, "selection  %s%s\n", ways[detail->way],
                    detail->sifts      ? ", among the candidates that a sample brackets"
                    : detail->brackets ? ", unless the values that a sample brackets have the ranks"
                    : detail->steers   ? ", steered by a sample, until few are left to keep"
                    : detail->tray     ? ", fed through a tray"
                                       : "");
}

static foldcl_status cut(const fcl_hosted *slices, const fcl_cutter *cutter)
{
    return fcl_cut_segments(slices, &fcl_quantile, cutter);
}

const fcl_family fcl_quantile = {
    .name = "a median or a quantile",
    .claims = claims,
    .plan = plan,
    .write_outline = write_outline,
    .argument_size = argument_size,
    .bind = bind,
    .explain = explain,
    .passes = fcl_streamed_passes,
    .least_pass_bytes = LEAST_LEDGER_BYTES,
};

const fcl_family fcl_quantile_segments = {
    .name = "segments",
    .claims = claims_segments,
    .check_shape = fcl_check_segments,
    .result = RESULT_SERIES,
    .keeps_direction = true,
    .plan = plan,
    .write_outline = write_outline,
    .argument_size = argument_size,
    .bind = bind,
    .explain = explain,
    .cut = cut,
    .passes = fcl_streamed_passes,
    .least_pass_bytes = LEAST_LEDGER_BYTES,
};
