#include "family/select/topk/topk.h"

#include "family/segments/pieces.h"
#include "family/segments/segments.h"
#include "family/select/topk/gather.h"
#include "family/select/topk/lists.h"
#include "family/select/topk/plan.h"
#include "family/select/topk/shortlist.h"
#include "family/select/topk/sieve.h"
#include "plan/explain.h"
#include "plan/kit.h"
#include "plan/records.h"
#include "plan/slots.h"
#include "request/parts.h"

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
            return INVALID(error,
                           "topk cannot skip NaN: it ranks NaN above infinity, unless the mask "
                           "\"x == x\" leaves it out");
    return FOLDCL_OK;
}

foldcl_status fcl_check_topk(const fcl_request *request, bool chunk, foldcl_error *error)
{
    for (const fcl_slot *slot = request->slots; slot < request->slots + request->slot_count;
         slot++) {
        if (slot->op != FOLDCL_TOPK)
            continue;
        if (fcl_reduced_count(request) != 1)
            return INVALID(error, "topk works along one axis, but %d are reduced",
                           fcl_reduced_count(request));
        if (request->aux_count && (slot->depth < 1 || slot->depth > MOST_GATHERED))
            return INVALID(error, "k is %" PRId64 ", but with segments must be from 1 to 2^30",
                           slot->depth);
        if (!request->aux_count && (slot->depth < 1 || (slot->depth > request->length && !chunk)))
            return INVALID(error,
                           "k is %" PRId64 ", but must be from 1 to the axis's length, %" PRId64,
                           slot->depth, request->length);
    }
    return FOLDCL_OK;
}

static foldcl_status check_shape(const foldcl_reduction *reduction, bool chunk,
                                 fcl_request *request, foldcl_error *error)
{
    request->per_slice = request->slots[0].depth;
    if (reduction->segments)
        TRY(fcl_check_segments(reduction, chunk, request, error));
    return fcl_check_topk(request, chunk, error);
}

static foldcl_status plan(fcl_planner *p)
{
    return fcl_should_sieve(p) ? fcl_plan_sieve(p) : fcl_plan_topk(p);
}

static void add_entries(const fcl_outline *o, bool light)
{
    fcl_add_core(o);
    fcl_define_number(o, "SMALLEST", o->request->slots[0].smallest);
    fcl_define_number(o, "LAST_INDEX", o->request->slots[0].last_index);
    fcl_define_number(o, "LIGHT_ENTRIES", light);
    fcl_include(o, "family/select/topk/arguments.h");
    fcl_include(o, "family/select/topk/entry.cl");
    fcl_add_writers(o, 0);
}

static void add_sort(const fcl_outline *o, bool in_scratch)
{
    const fcl_quirks *quirks = &o->traits->quirks;
    fcl_define_number(o, "BATCH", quirks->breaks_networks || quirks->small_blocks ? 2 : 8);
    fcl_define_number(o, "LISTS_IN_SCRATCH", in_scratch);
    fcl_include(o, "family/select/topk/batch.cl");
    fcl_include(o, "family/select/topk/sort.cl");
}

static void add_scan(const fcl_outline *o)
{
    const bool pairs = fcl_compares_pairs(o->request, &o->schedule->recipe, o->traits);
    fcl_define(o, "PAIR", fcl_element(o->request) == FOLDCL_F16 ? "f16" : "bf16");
    fcl_include(o, "family/select/topk/hits.cl");
    fcl_include(o, pairs ? "family/select/topk/compare_pairs.cl"
                         : "family/select/topk/compare_values.cl");
    fcl_include(o, "family/select/topk/scan.cl");
}

static void add_teams(const fcl_outline *o, const fcl_topk_detail *detail)
{
    fcl_define_number(o, "PEAKS", detail->team.peaks);
    fcl_define_number(o, "JUDGES", detail->team.judges);
    fcl_define_number(o, "RANKED", detail->team.ranked);
    add_sort(o, false);
    fcl_include(o, "family/select/least.cl");
    fcl_include(o, "family/select/topk/peaks.cl");
    if (detail->team.judges)
        fcl_include(o, "family/select/topk/floor.cl");
}

static void write_outline(const fcl_outline *o)
{
    const fcl_topk_detail *detail = DETAIL_OF(const fcl_topk_detail, o->schedule);
    const bool alone = o->schedule->recipe.strategy == FOLDCL_STRATEGY_WORK_ITEM;
    add_entries(o, detail->light);
    fcl_define_number(o, "MERGED", detail->merged);
    if (detail->sieves) {
        fcl_add_sieve(o);
        return;
    }
    if (detail->search.count) {
        add_sort(o, detail->search.lists_in_scratch);
        fcl_add_gather(o);
        return;
    }
    fcl_define_number(o, "LIST", detail->list);
    fcl_define_number(o, "NETWORK", detail->network);
    fcl_define_number(o, "RADIX", detail->radix);
    add_scan(o);
    if (detail->network) {
        fcl_define_number(o, "BATCH", detail->list);
        fcl_include(o, "family/select/topk/batch.cl");
        fcl_include(o, "family/select/topk/network.cl");
    }
    if (!alone) {
        fcl_define_number(o, "ITEMS", o->schedule->chosen.group_size);
        fcl_define_number(o, "LANES", o->schedule->chosen.lanes);
        fcl_include(o, "team/fixed.cl");
    }
    if (detail->twins) {
        fcl_include(o, "family/select/topk/twins.cl");
        return;
    }
    if (!alone)
        add_teams(o, detail);
    if (detail->shortlist.capacity) {
        fcl_add_shortlist(o);
        return;
    }
    fcl_include(o, alone ? "family/select/topk/item.cl" : "family/select/topk/team.cl");
    if (!detail->compares) {
        fcl_include(o, "family/select/topk/lists.cl");
        fcl_include(o, "family/select/topk/merge.cl");
    }
    if (!detail->radix && !detail->compares)
        return;
    fcl_include(o, "family/select/scramble.cl");
    fcl_include(o, "family/select/topk/sift.cl");
    fcl_include(o, detail->radix ? "family/select/topk/radix.cl" : "family/select/topk/compare.cl");
}

static size_t argument_size(const fcl_request *request)
{
    (void)request;
    _Static_assert(sizeof(lists_t) == sizeof(select_t), "kernels take either in one place");
    return sizeof(lists_t);
}

/* A chunk's indices are widened only as they are saved. */
static void bind(const fcl_binder *b)
{
    const fcl_topk_detail *detail = DETAIL_OF(const fcl_topk_detail, b->schedule);
    if (detail->search.count) {
        fcl_bind_search(b, &detail->search);
        return;
    }
    lists_t *lists = b->argument;
    *lists = detail->lists[b->launch];
    lists->first_index = b->call->first_index;
}

static void explain(const fcl_request *request, const fcl_schedule *schedule, fcl_text *text)
{
    (void)request;
    const fcl_topk_detail *detail = DETAIL_OF(const fcl_topk_detail, schedule);
    const bool alone = schedule->recipe.strategy == FOLDCL_STRATEGY_WORK_ITEM;
    fcl_explain_outputs(schedule, text);
    fcl_text_printf(text, "selection  %s\n",
                    detail->sieves ? "sieves a copy of each row, and sorts what is left"
                    : detail->search.count
                        ? "narrows in on the k-th, then gathers and sorts the best"
                    : detail->shortlist.capacity ? "shortlists what reaches a floor, and ranks that"
                    : detail->compares ? "sifts by a sample, and compares all pairs of what is left"
                    : detail->radix    ? "radix select, then a merge sort"
                    : detail->twins    ? "sorting networks, in two lanes"
                    : detail->list     ? "a sorted list in registers"
                    : alone            ? "a heap"
                                       : "a threshold, and a buffer in local memory");
}

static void write_records_outline(const fcl_outline *o)
{
    add_entries(o, false);
    fcl_include(o, "family/select/topk/records.cl");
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
    .plan = plan,
    .write_outline = write_outline,
    .argument_size = argument_size,
    .bind = bind,
    .explain = explain,
    .records = &records,
    /* A bound on its lists of entries, which tests/pure/test_plan.c checks. */
    .scratch_per_result = 80,
};

static bool claims_segments(const foldcl_reduction *reduction)
{
    return claims(reduction) && reduction->segments;
}

/* A segment that is longer than a piece is an ordinary top-k. */
static foldcl_status reduce_piece(void *cutter, const fcl_hosted *piece)
{
    const fcl_cutter *outer = cutter;
    if (piece->request.aux_count)
        return outer->reduce(outer->stream, piece);
    if (piece->request.length < piece->request.slots[0].depth)
        return UNSUPPORTED(
            outer->error,
            "a segment is shorter than k, but does not fit the memory bound beside its results");
    fcl_hosted plain = *piece;
    fcl_ranks_as_series(&plain.request);
    return outer->reduce(outer->stream, &plain);
}

static foldcl_status cut(const fcl_hosted *slices, const fcl_cutter *cutter)
{
    fcl_cutter outer = *cutter;
    return fcl_cut_segments(slices, &fcl_topk,
                            &(fcl_cutter){cutter->box, reduce_piece, &outer, cutter->error});
}

const fcl_family fcl_topk_segments = {
    .name = "segments",
    .claims = claims_segments,
    .check_shape = check_shape,
    .result = RESULT_SERIES,
    .selects_from_empty = true,
    .keeps_indices = true,
    .keeps_direction = true,
    .plan = plan,
    .write_outline = write_outline,
    .argument_size = argument_size,
    .bind = bind,
    .explain = explain,
    .cut = cut,
    .scratch_per_result = 80,
};
