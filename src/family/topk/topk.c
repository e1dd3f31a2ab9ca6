#include "family/topk/topk.h"

#include "family/topk/plan.h"
#include "plan/explain.h"
#include "plan/kit.h"
#include "plan/records.h"
#include "plan/slots.h"

static bool claims(const foldcl_reduction *reduction)
{
    bool any = false;
    for (int i = 0; i < reduction->output_count; i++)
        any |= reduction->outputs[i].op == FOLDCL_TOPK;
    return any;
}

static foldcl_status check_options(const fcl_request *request, foldcl_error *error)
{
    for (int s = 0; s < request->slot_count; s++)
        if (request->slots[s].op == FOLDCL_TOPK && request->slots[s].skip_nan)
            return INVALID(error, "topk cannot skip NaN: it ranks NaN above infinity");
    if (request->slot_count > 1)
        return INVALID(error, "topk cannot share a pass with other operators");
    return FOLDCL_OK;
}

static foldcl_status check_shape(const foldcl_reduction *reduction, bool chunk,
                                 fcl_request *request, foldcl_error *error)
{
    const int64_t k = reduction->outputs[0].k;
    if (fcl_reduced_count(request) != 1)
        return INVALID(error, "topk works along one axis, but %d are reduced",
                       fcl_reduced_count(request));
    if (k < 1 || (k > request->length && !chunk))
        return INVALID(error, "k is %" PRId64 ", but must be from 1 to the axis's length, %" PRId64,
                       k, request->length);
    request->per_slice = k;
    return FOLDCL_OK;
}

static void add_entries(const fcl_outline *o)
{
    fcl_add_core(o);
    fcl_define_number(o, "SMALLEST", o->request->slots[0].smallest);
    fcl_define_number(o, "LAST_INDEX", o->request->slots[0].last_index);
    fcl_include(o, "family/topk/entry.cl");
    fcl_add_writers(o, 0);
}

static void write_outline(const fcl_outline *o)
{
    const fcl_topk_detail *detail = DETAIL_OF(const fcl_topk_detail, o->schedule);
    const bool alone = o->schedule->recipe.strategy == FOLDCL_STRATEGY_WORK_ITEM;
    add_entries(o);
    fcl_define_number(o, "LIST", detail->list);
    fcl_define_number(o, "NETWORK", detail->network);
    fcl_define_number(o, "RADIX", detail->radix);
    fcl_include(o, "family/topk/arguments.h");
    fcl_include(o, "family/topk/scan.cl");
    if (detail->network)
        fcl_include(o, "family/topk/network.cl");
    fcl_include(o, alone ? "family/topk/item.cl" : "family/topk/team.cl");
    fcl_include(o, "family/topk/select.cl");
    if (detail->radix)
        fcl_include(o, "family/topk/radix.cl");
}

static size_t argument_size(const fcl_request *request)
{
    (void)request;
    return sizeof(lists_t);
}

/* A chunk's indices are widened only as they are saved. */
static void bind(const fcl_binder *b)
{
    lists_t *lists = b->argument;
    *lists = DETAIL_OF(const fcl_topk_detail, b->schedule)->lists[b->launch];
    lists->first_index = b->call->first_index;
}

static void explain(const fcl_request *request, const fcl_schedule *schedule, fcl_text *text)
{
    (void)request;
    const fcl_topk_detail *detail = DETAIL_OF(const fcl_topk_detail, schedule);
    const bool alone = schedule->recipe.strategy == FOLDCL_STRATEGY_WORK_ITEM;
    fcl_explain_outputs(schedule, text);
    fcl_text_printf(text, "selection  %s\n",
                    detail->radix  ? "radix select, then a merge sort"
                    : detail->list ? "a sorted list in registers"
                    : alone        ? "a heap"
                                   : "a threshold, and a buffer in local memory");
}

static void write_records_outline(const fcl_outline *o)
{
    add_entries(o);
    fcl_include(o, "family/topk/records.cl");
    fcl_include(o, "core/records.cl");
}

static const fcl_family records = {
    .name = "records of top-k",
    .plan = fcl_plan_records,
    .write_outline = write_records_outline,
    .argument_size = fcl_records_argument_size,
    .bind = fcl_bind_records,
};

const fcl_family fcl_topk = {
    .name = "top-k",
    .claims = claims,
    .check_options = check_options,
    .check_shape = check_shape,
    .result = RESULT_SERIES,
    .keeps_indices = true,
    .plan = fcl_plan_topk,
    .write_outline = write_outline,
    .argument_size = argument_size,
    .bind = bind,
    .explain = explain,
    .records = &records,
    /* A bound on its lists of entries, which tests/pure/test_plan.c checks. */
    .scratch_per_result = 80,
};
