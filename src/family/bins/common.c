#include "family/bins/common.h"

#include "family/bins/edges.h"
#include "plan/access.h"
#include "plan/geometry.h"
#include "plan/kit.h"
#include "plan/launch.h"
#include "plan/states.h"
#include "plan/team.h"
#include "request/repeats.h"

/* Beside a quarter of the input. */
#define USUAL_SCRATCH (64 << 20)

static foldcl_status check_forced(const fcl_planner *p)
{
    const foldcl_choices *f = &p->forced;
    if (f->strategy == FOLDCL_STRATEGY_SUBGROUP || f->layout || f->merge || f->exchange ||
        f->output_vectors || f->vector || f->unroll || f->group_size || f->lanes)
        return UNSUPPORTED(
            p->error,
            "with bins, only splits and the work-item or work-group strategy can be forced");
    return FOLDCL_OK;
}

foldcl_status fcl_start_bins(fcl_planner *p, fcl_binner *b)
{
    TRY(check_forced(p));
    const fcl_request *request = p->request;
    *b = (fcl_binner){p, DETAIL_OF(fcl_bins_detail, p->schedule), .traits = *p->traits};
    b->traits.cpu &= p->forced.strategy != FOLDCL_STRATEGY_WORK_GROUP;
    b->policy = fcl_bins_policy_of(&b->traits);
    b->cells = saturating_mul(request->outputs, request->per_slice);
    if (b->cells > INT32_MAX)
        return UNSUPPORTED(
            p->error, "the slices have %" PRId64 " bins in all, but one call takes fewer than 2^31",
            b->cells);
    const int64_t limit = request->scratch_limit ? request->scratch_limit : INT64_MAX;
    int64_t span = 0;
    for (int i = 0; i < request->given_count; i++)
        span += fcl_view_span(&request->views[i]);
    b->budget =
        min64(min64(min64(span, p->input_bytes) / 4 + USUAL_SCRATCH, limit), p->traits->max_alloc);
    b->index_bits =
        request->to_records || request->pass.number || fcl_whole_length(request) >= INT32_MAX ? 64
                                                                                              : 32;
    if (p->model) {
        *b->detail = *DETAIL_OF(const fcl_bins_detail, p->model);
        b->index_bits = p->model->recipe.index_bits;
    } else {
        b->detail->binning = fcl_plan_binning(request, &b->detail->common.binning);
    }
    return FOLDCL_OK;
}

foldcl_status fcl_read_for_bins(fcl_binner *b, int block, int vector)
{
    fcl_planner *p = b->p;
    block = p->traits->quirks.small_blocks ? 2 : block;
    *p->recipe = (fcl_recipe){.lead = p->problem->lead};
    p->forced.vector = vector;
    p->forced.unroll = vector ? (int)max64(block / vector, 1) : 0;
    const fcl_reading reading = {
        .one_output = true,
        .fills_blocks = true,
        .unit_steps = b->traits.cpu,
        .wide_indices = b->index_bits == 64,
        .most_block = (int)max64(block, min64(p->policy->load_bytes / p->element_bytes, 16))};
    TRY(fcl_plan_access(p, reading));
    if (!p->model)
        b->detail->bins_are_inner = !p->kept_is_inner && !p->request->pass.number;
    return FOLDCL_OK;
}

/* The blocks that one lane would have in a slice. */
static int64_t slice_blocks(const fcl_planner *p)
{
    return ceil_div(p->run_vectors, p->recipe->unroll) * p->runs;
}

fcl_team fcl_bins_team(const fcl_binner *b, int64_t items)
{
    const fcl_planner *p = b->p;
    items = min64(items, p->traits->max_group);
    const int64_t columns = p->kept_is_inner ? p->workers_across : 1;
    const int64_t across = min64(min64(columns, b->policy->most_across), items);
    const bool is_alone = p->forced.strategy == FOLDCL_STRATEGY_WORK_ITEM;
    const int64_t wanted = is_alone ? 1 : floor_pow2(slice_blocks(p) / b->policy->lane_blocks);
    const int64_t most = floor_pow2(items / across);
    /* A few columns get a group that fits them exactly. */
    if (wanted >= most)
        return (fcl_team){most * across, most, across};
    const int64_t teams = min64(items / wanted, ceil_pow2(p->workers));
    return (fcl_team){teams * wanted, wanted, p->kept_is_inner ? teams : 1};
}

void fcl_lay_out_bins(fcl_binner *b)
{
    fcl_planner *p = b->p;
    const fcl_request *request = p->request;
    const fcl_team *team = &b->detail->team;
    fcl_recipe *r = p->recipe;
    const bool is_alone = b->policy->items == 1;
    r->strategy = is_alone ? FOLDCL_STRATEGY_WORK_ITEM : FOLDCL_STRATEGY_WORK_GROUP;
    r->merge = is_alone ? FOLDCL_MERGE_AUTO : FOLDCL_MERGE_TREE;
    r->exchange = FOLDCL_EXCHANGE_LOCAL;
    r->reads_alone = is_alone;
    fcl_plan_state(p);
    fcl_plan_geometry(p, fcl_run_lanes(p, team->lanes));
    foldcl_choices *chosen = &p->schedule->chosen;
    const bool has_tables = b->detail->method == BY_TABLES;
    chosen->strategy =
        has_tables || is_alone ? FOLDCL_STRATEGY_WORK_ITEM : FOLDCL_STRATEGY_WORK_GROUP;
    chosen->group_size = (int)ceil_pow2(team->group_size);
    chosen->lanes = (int)team->lanes;
    p->schedule->why_strategy = p->forced.strategy ? "forced" : "as the method has it";

    bins_t *common = &b->detail->common;
    common->count = (uint32_t)request->per_slice;
    common->cells = (uint32_t)b->cells;
    /* Neighbours in memory go to neighbouring cells. For passes, see number_of_slice. */
    common->slice_step = b->detail->bins_are_inner ? common->count : 1;
    common->bin_step = request->pass.number        ? (uint32_t)p->problem->rank_stride[0]
                       : b->detail->bins_are_inner ? 1
                                                   : (uint32_t)p->workers;
    for (int t = 0; t < request->target_count; t++)
        common->bin_stride[t] = p->problem->rank_stride[t];
}

int64_t fcl_lane_steps(const fcl_binner *b)
{
    const geometry_t *g = &b->p->schedule->geometry;
    return ceil_div((int64_t)g->tiles, max64(b->detail->team.lanes >> g->run_lanes_log2, 1));
}

foldcl_status fcl_split_bins(fcl_binner *b, int64_t wanted)
{
    fcl_planner *p = b->p;
    const int64_t steps = max64(fcl_lane_steps(b), 1);
    wanted = p->model ? b->detail->splits : p->forced.splits ? p->forced.splits : wanted;
    /* None is left empty. */
    const int64_t splits = ceil_div(steps, ceil_div(steps, max64(wanted, 1)));
    b->detail->splits = splits;
    p->schedule->chosen.splits = (int)min64(splits, INT32_MAX);
    p->schedule->why_splits =
        p->forced.splits ? "forced"
                         : "enough to fill the device, each with more to read than to merge";
    return fcl_check_steps(p, ceil_div(steps, splits));
}

fcl_launch *fcl_add_reading(fcl_binner *b, const char *kernel, int64_t workers, int64_t rounds,
                            int64_t local_bytes)
{
    fcl_planner *p = b->p;
    const fcl_team *team = &b->detail->team;
    const int64_t abreast = max64(team->lanes >> p->schedule->geometry.run_lanes_log2, 1);
    fcl_launch *launch =
        fcl_add_launch(p, kernel, team, workers, rounds, b->detail->splits, p->input_bytes);
    launch->grid.tiles_per_split =
        (uint64_t)(ceil_div(fcl_lane_steps(b), b->detail->splits) * abreast);
    launch->local_bytes = local_bytes;
    fcl_note_step(b, 0, false);
    return launch;
}

void fcl_add_jobs(fcl_binner *b, const char *kernel, int64_t jobs, int64_t step)
{
    const fcl_team team = {min64(b->policy->job_items, b->p->traits->max_group), 1, 1};
    fcl_add_launch(b->p, kernel, &team, max64(jobs, 1), b->policy->job_rounds, 1, 0);
    fcl_note_step(b, step, false);
}

void fcl_note_step(fcl_binner *b, int64_t step, bool is_pass)
{
    b->detail->notes[b->p->schedule->launch_count - 1].step = (uint32_t)step;
    b->detail->notes[b->p->schedule->launch_count - 1].is_pass = is_pass;
}

int64_t fcl_add_area(fcl_binner *b, int64_t count, int64_t bytes_each)
{
    const int64_t at = ceil_div(b->p->schedule->scratch_bytes, 128) * 128;
    b->p->schedule->scratch_bytes = at + min64(saturating_mul(count, bytes_each), MAX_ELEMENTS);
    return at;
}

void fcl_add_binning(const fcl_outline *o)
{
    const fcl_request *request = o->request;
    fcl_add_core(o);
    fcl_define_values(o, request->slot_count, request->slots[request->slot_count].element);
    fcl_define_number(o, "BINNING", DETAIL_OF(const fcl_bins_detail, o->schedule)->binning);
    fcl_include(o, "family/bins/arguments.h");
    fcl_include(o, "family/bins/binning.cl");
    fcl_include(o, "family/bins/cells.cl");
}

void fcl_add_walk(const fcl_outline *o)
{
    fcl_define_number(o, "FIRST_TILE_APART", false);
    fcl_include(o, "family/fold/tiles.cl");
    fcl_include(o, "family/bins/walk.cl");
}

size_t fcl_bins_argument_size(const fcl_request *request)
{
    return offsetof(bins_t, bin_stride) + (size_t)request->target_count * sizeof(int64_t);
}
_Static_assert(sizeof(bins_t) <= MAX_ARGUMENT_BYTES, "the argument fits");

void fcl_bind_bins(const fcl_binder *binder)
{
    const fcl_bins_detail *detail = DETAIL_OF(const fcl_bins_detail, binder->schedule);
    bins_t *bins = binder->argument;
    *bins = detail->common;
    bins->step = detail->notes[binder->launch].step +
                 (detail->notes[binder->launch].is_pass ? (uint32_t)binder->turn : 0);
    bins->first_job = binder->turn * bins->jobs;
    bins->jobs = min64(bins->jobs, detail->all_jobs - bins->first_job);
    binder->geometry->first_index += binder->call->first_index;
}

void fcl_explain_bins(const fcl_request *request, const fcl_schedule *schedule, fcl_text *text)
{
    static const char *const binnings[] = {
        [BINNING_LABELS] = "by label",
        [BINNING_OFFSET] = "one for each integer",
        [BINNING_SHIFT] = "found by a shift",
        [BINNING_GUESS] = "found by a product, and checked near an edge",
        [BINNING_SEARCH] = "found by a search among the edges",
    };
    static const char *const methods[] = {
        [BY_COUNTERS] = "integer counters",
        [BY_BYTES] = "a count for each value of a byte",
        [BY_TABLES] = "a table of states for each work-item",
        [BY_SORTING] = "sorts runs of equal bins, and merges their states",
        [BY_RANKS] = "counts one digit of each rank in every pass",
    };
    static const char *const scatters[] = {
        [SCATTER_AT_ONCE] = "",
        [SCATTER_WAITING] = ", which elements wait for",
        [SCATTER_COPIES] = ", with copies of each state",
    };
    const fcl_bins_detail *detail = DETAIL_OF(const fcl_bins_detail, schedule);
    fcl_text_printf(text, "bins       %" PRId64 ", %s\n", request->per_slice,
                    binnings[detail->binning]);
    fcl_text_printf(text, "method     %s%s%s\n", detail->is_compact ? "compact " : "",
                    methods[detail->method],
                    detail->is_cached            ? ", cached in local memory"
                    : detail->common.windows > 1 ? ", in windows of the bins"
                    : detail->has_local_tables   ? ", in local memory"
                                                 : scatters[detail->scatter]);
}
