#include "family/select/search.h"

#include "plan/access.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/team.h"

#include <string.h>

static bool ranks_entries(const fcl_request *request)
{
    return fcl_operator_of(request->slots[0].op)->takes_k;
}

/* Top-k searches the indices of equal elements as ordinals too. */
int fcl_ordinal_bits(const fcl_request *request, const fcl_recipe *recipe)
{
    const bool long_indices = ranks_entries(request) && recipe->index_bits == 64;
    return foldcl_dtype_size(fcl_element(request)) == 8 || long_indices ? 64 : 32;
}

/* A narrow real has been widened to f32, whose sign and exponent take 9 bits. */
int fcl_significant_bits(const fcl_request *request)
{
    const fcl_dtype *dtype = fcl_dtype_of(fcl_element(request));
    if (dtype->kind == KIND_REAL && dtype->size < 4)
        return 8 + dtype->precision;
    return dtype->kind == KIND_BOOL ? 1 : 8 * dtype->size;
}

int64_t fcl_select_budget(const fcl_planner *p)
{
    if (p->model)
        return p->model->scratch_bytes;
    const int64_t span = fcl_view_span(&p->request->views[p->problem->lead]);
    const int64_t limit = p->request->scratch_limit ? p->request->scratch_limit : INT64_MAX;
    return min64(min64(min64(span, p->input_bytes) / 20 + (8 << 20), limit), p->traits->max_alloc);
}

int fcl_value_ordinal_bytes(const fcl_request *request)
{
    return fcl_significant_bits(request) > 32 ? 8 : 4;
}

/* An integer's last ordinal is its highest value, and that of a top-k's smallest reals is NaN. */
bool fcl_mistakes_absent(const fcl_request *request)
{
    const bool uses_last = !fcl_is_real(fcl_element(request)) || request->slots[0].smallest;
    return request->where && uses_last && fcl_significant_bits(request) >= 32;
}

bool fcl_can_mark(const fcl_recipe *recipe)
{
    return recipe->unroll * recipe->vector <= 64;
}

/* The fewest bits with which so many take no more digits than with `most`. */
static int even_digits(int bits, int most)
{
    return (int)max64(ceil_div(bits, ceil_div(bits, most)), 4);
}

foldcl_status fcl_plan_hands(fcl_planner *p)
{
    static const fcl_shape_kind kind = SHAPE_TOPK;
    /* A segment starts anywhere. */
    p->alignment = p->request->aux_count ? p->alignment > 0 : p->alignment;
    const int wanted_unroll = p->forced.unroll;
    TRY(fcl_plan_access(p, (fcl_reading){.one_output = true,
                                         .keeps_heads = true,
                                         .fills_blocks = true,
                                         .wide_indices = p->request->pass.number,
                                         .kind = &kind}));
    fcl_recipe *r = p->recipe;
    const fcl_quirks *quirks = &p->traits->quirks;
    const int hand = fcl_select_policy_of(p->traits)->hand_bytes * 8 /
                     fcl_ordinal_bits(p->request, r) / (quirks->few_registers ? 2 : 1);
    /* Each of many runs has tiles of its own, so a deep hand would be left empty by short ones. */
    const int64_t most = p->problem->reduced_rank > 1 ? ceil_pow2(p->run_vectors) : hand;
    if (!wanted_unroll && !p->model && !quirks->small_blocks)
        r->unroll = (int)clamp64(hand / r->vector, 1, min64(most, p->traits->cpu ? 8 : hand));
    p->schedule->chosen.unroll = (int)min64(r->unroll, MAX_FORCED_UNROLL);
    return FOLDCL_OK;
}

int64_t fcl_wide_strip(const fcl_planner *p)
{
    const fcl_select_policy *policy = fcl_select_policy_of(p->traits);
    return min64(policy->team.wide_across_bytes / p->element_bytes, policy->team.most_across);
}

fcl_team fcl_team_for(const fcl_planner *p, int64_t length)
{
    const fcl_select_policy *policy = fcl_select_policy_of(p->traits);
    const int64_t hand = (int64_t)p->recipe->unroll * p->recipe->vector;
    const int64_t most = policy->team.most_group;
    const int64_t lanes = min64(ceil_pow2(ceil_div(length, hand)), most);
    if (!p->kept_is_inner)
        return (fcl_team){max64(lanes, policy->team.least_group), lanes, 1};
    const int64_t least = max64(most / lanes, policy->team.least_across_bytes / p->element_bytes);
    const int64_t wide = fcl_wide_strip(p);
    const bool is_held = length <= most / max64(least, 1) * hand;
    const bool fills_device =
        p->workers >= wide * p->traits->compute_units * policy->passes.below_groups_per_unit;
    const int64_t wanted = !is_held && fills_device ? max64(least, wide) : least;
    const int64_t across = min64(min64(wanted, most), ceil_pow2(p->problem->kept[0].size));
    return (fcl_team){most, min64(lanes, most / across), across};
}

int64_t fcl_slice_steps(const fcl_planner *p, const fcl_team *team)
{
    const geometry_t *g = &p->schedule->geometry;
    return ceil_div((int64_t)g->tiles, max64(team->lanes >> g->run_lanes_log2, 1));
}

static int64_t spans_in_row(const fcl_request *request)
{
    return request->aux_count ? request->per_slice : 1;
}

void fcl_start_search(fcl_planner *p, fcl_search_detail *detail)
{
    const fcl_request *request = p->request;
    fcl_schedule *schedule = p->schedule;
    select_t *s = &detail->common;
    s->depth = request->slots[0].depth;
    for (int t = 0; t < request->target_count; t++) {
        const fcl_view *target = fcl_target(request, t);
        s->depth_stride[t] =
            target->depth ? target->strides[request->rank] : p->problem->rank_stride[t];
        s->segment_stride[t] = p->problem->rank_stride[t];
    }
    if (request->aux_count) {
        s->segments = request->per_slice;
        s->offsets_stride =
            request->views[request->input_count].strides[floor_log2(request->reduced)];
        s->rows_first = p->kept_is_inner;
    }
    /* Jobs are numbered as workers are. */
    const int64_t jobs = max64(spans_in_row(request), 2 * (int64_t)request->q_count);
    if (saturating_mul(p->workers, jobs) > INT32_MAX / 2)
        p->recipe->offset_bits = 64;
    s->q_at = (uint16_t)schedule->table_words;
    memcpy(schedule->table + s->q_at, request->q, (size_t)request->q_count * sizeof *request->q);
    schedule->table_words += request->q_count;
    /* Entries carry their indices, so one program serves both directions. */
    p->recipe->backward = false;
    schedule->chosen.splits = 1;
    schedule->why_splits = "one team searches a slice";
}

void fcl_note_launch(const fcl_planner *p, fcl_search_detail *detail, int digit_bits)
{
    detail->notes[detail->count].longest = p->request->length;
    detail->notes[detail->count++].digit_bits = (uint16_t)digit_bits;
}

void fcl_add_copying(fcl_planner *p, const char *kernel, int64_t jobs, int64_t group_bytes,
                     fcl_search_detail *detail)
{
    const int64_t per_unit = fcl_select_policy_of(p->traits)->bisect.groups_per_unit;
    const int64_t wanted = min64(fcl_jobs(p) * 4, p->traits->compute_units * per_unit);
    const int64_t rounds = ceil_div(jobs, clamp64(fcl_select_budget(p) / group_bytes, 1, wanted));
    const fcl_launch *launch =
        fcl_add_launch(p, kernel, &(fcl_team){1, 1, 1}, jobs, rounds, 1, p->input_bytes);
    fcl_note_launch(p, detail, 0);
    p->schedule->scratch_bytes = launch->batches * group_bytes;
}

static int64_t team_bytes(const fcl_planner *p, const fcl_narrowing *n, int digit_bits)
{
    const int64_t tally = (int64_t)TALLY_COUNTS(digit_bits) * (p->recipe->index_bits / 8);
    return SEARCH_BYTES(max64(tally, n->list_bytes));
}

static int64_t group_bytes(const fcl_planner *p, const fcl_narrowing *n, const fcl_team *team,
                           int digit_bits)
{
    return GROUP_NOTES_BYTES + team->group_size / team->lanes * team_bytes(p, n, digit_bits);
}

/* Gives up teams until the rest have room for their least tallies. */
static foldcl_status fit_group(const fcl_planner *p, const fcl_narrowing *n, fcl_team *team)
{
    while (group_bytes(p, n, team, 4) > fcl_local_budget(p->traits)) {
        if (p->forced.group_size || team->group_size == team->lanes)
            return UNSUPPORTED(p->error,
                               "a group of %" PRId64 " needs %" PRId64
                               " bytes of local memory, but %" PRId64 " are free",
                               team->group_size, group_bytes(p, n, team, 4),
                               fcl_local_budget(p->traits));
        team->group_size /= 2;
        team->across = min64(team->across, team->group_size / team->lanes);
    }
    return FOLDCL_OK;
}

static int choose_digit(const fcl_planner *p, const fcl_narrowing *n, const fcl_team *team,
                        int64_t length)
{
    const fcl_select_policy *policy = fcl_select_policy_of(p->traits);
    const int64_t hands = ceil_div(length, team->lanes * p->recipe->unroll * p->recipe->vector);
    const int64_t bins = policy->team.elements_per_bin
                             ? length / policy->team.elements_per_bin
                             : team->lanes * policy->team.bins_per_lane * min64(hands, 2);
    int bits = (int)clamp64(floor_log2(bins), 4, policy->team.most_digit_bits);
    while (bits > 4 && group_bytes(p, n, team, bits) > fcl_local_budget(p->traits))
        bits--;
    /* Wide ordinals seldom need their last digit, so those keep the longest first ones. */
    const int significant = fcl_significant_bits(p->request);
    return significant < 32 && !ranks_entries(p->request) ? even_digits(significant, bits) : bits;
}

/* For the spans from `shortest` to `longest`, most of which have the `usual` length. */
static foldcl_status add_launch(fcl_planner *p, const fcl_narrowing *n, fcl_team team,
                                const int64_t lengths[3], fcl_search_detail *detail)
{
    const int64_t shortest = lengths[0], usual = lengths[1], longest = lengths[2];
    if (detail->lists_in_scratch && p->recipe->strategy != FOLDCL_STRATEGY_WORK_ITEM)
        team = (fcl_team){team.lanes, team.lanes, 1};
    TRY(fit_group(p, n, &team));
    const int bits = choose_digit(p, n, &team, usual);
    const int64_t in_row =
        shortest ? ceil_div(p->request->length, shortest) : spans_in_row(p->request);
    const int64_t jobs = saturating_mul(p->workers, in_row);
    const int64_t rounds = p->policy->job_bytes ? ceil_div(jobs, 64 * fcl_jobs(p)) : 1;
    fcl_add_launch(p, n->kernel, &team, jobs, rounds, 1, p->input_bytes)->local_bytes =
        group_bytes(p, n, &team, bits);
    fcl_note_launch(p, detail, bits);
    detail->notes[detail->count - 1].shortest = shortest;
    detail->notes[detail->count - 1].longest = longest;

    const int64_t hand = (int64_t)p->recipe->unroll * p->recipe->vector;
    const int64_t steps =
        p->request->aux_count ? ceil_div(longest, team.lanes * hand) : fcl_slice_steps(p, &team);
    const int searched = fcl_significant_bits(p->request) +
                         (ranks_entries(p->request) ? floor_log2(longest) + bits : 0);
    const int64_t upkeep = 4 + (INT64_C(1) << bits) / team.lanes / 8;
    return fcl_check_steps(
        p, saturating_mul(n->searches * (ceil_div(searched, bits) + 1), steps + upkeep));
}

static foldcl_status settle(fcl_planner *p, const fcl_narrowing *n, int64_t length, fcl_team *team)
{
    *team = fcl_team_for(p, length);
    team->lanes =
        max64(team->lanes, min64(n->least_lanes, fcl_select_policy_of(p->traits)->team.most_group));
    team->group_size = max64(team->group_size, team->lanes);
    team->across = min64(team->across, team->group_size / team->lanes);
    p->schedule->why_strategy = p->policy->job_bytes ? "a CPU core is fastest alone on a slice"
                                                     : "lanes are matched to the length of a slice";
    return fcl_settle_team(p, team, (fcl_team_needs){.no_exchange = true, .any_lanes = true});
}

foldcl_status fcl_plan_narrowing(fcl_planner *p, const fcl_narrowing *n, fcl_search_detail *detail)
{
    const fcl_select_policy *policy = fcl_select_policy_of(p->traits);
    const int64_t length = p->request->length,
                  hand = (int64_t)p->recipe->unroll * p->recipe->vector;
    fcl_team large, small;
    TRY(settle(p, n, length, &large));
    fcl_plan_geometry(p, fcl_run_lanes(p, large.lanes));
    fcl_start_search(p, detail);
    detail->holds =
        !p->request->aux_count && !p->request->general && fcl_slice_steps(p, &large) == 1;
    const int64_t mean = ceil_div(length, max64(spans_in_row(p->request), 1));
    small = fcl_team_for(p, mean * policy->segments.mean_factor);
    small.lanes = min64(max64(small.lanes, n->least_lanes), large.lanes);
    small.group_size = clamp64(small.group_size, small.lanes, large.group_size);
    small.across = min64(small.across, small.group_size / small.lanes);
    const int64_t most = policy->segments.factor * small.lanes * hand;
    if (!p->request->aux_count || small.lanes == large.lanes || most >= length || p->forced.lanes)
        return add_launch(p, n, large, (int64_t[]){n->shortest, max64(mean, n->shortest), length},
                          detail);
    TRY(add_launch(p, n, small, (int64_t[]){0, min64(mean, most), most}, detail));
    return add_launch(p, n, large, (int64_t[]){most + 1, most, length}, detail);
}

void fcl_add_ordinals(const fcl_outline *o, bool hands)
{
    const fcl_request *request = o->request;
    const fcl_slot *slot = &request->slots[0];
    const int bits = fcl_ordinal_bits(request, &o->schedule->recipe);
    fcl_define(o, "ORD", bits == 32 ? "uint" : "ulong");
    fcl_define_number(o, "LOW_BIT", bits - fcl_significant_bits(request));
    fcl_define_number(o, "RANKS_ENTRIES", ranks_entries(request));
    fcl_define_number(o, "DESCENDING", ranks_entries(request) && !slot->smallest);
    fcl_define_number(o, "MARKS_NAN", ranks_entries(request) || !hands);
    fcl_define_number(o, "SKIP_NAN", slot->skip_nan);
    fcl_define(o, "SEGMENT_OFFSET",
               request->aux_count ? fcl_dtype_of(request->views[request->input_count].dtype)->value
                                  : NULL);
    fcl_include(o, "family/select/arguments.h");
    fcl_include(o, "family/select/ordinal.cl");
    fcl_include(o, "family/select/span.cl");
    if (hands)
        fcl_include(o, "family/select/hand.cl");
}

void fcl_add_narrowing(const fcl_outline *o, const fcl_search_detail *detail)
{
    fcl_define_number(o, "HOLDS", detail->holds);
    fcl_include(o, "family/select/narrow.cl");
}

void fcl_bind_search(const fcl_binder *b, const fcl_search_detail *detail)
{
    select_t *s = b->argument;
    *s = detail->common;
    s->shortest = (uint32_t)detail->notes[b->launch].shortest;
    s->longest = detail->notes[b->launch].longest;
    s->digit_bits = detail->notes[b->launch].digit_bits;
    s->slots = detail->notes[b->launch].slots;
    s->copies_log2 = detail->notes[b->launch].copies_log2;
    s->pass = detail->notes[b->launch].pass;
    if (!b->request->aux_count)
        return;
    s->offsets_at = b->call->bindings[b->request->input_count].offset;
    b->geometry->run_lanes_log2 = b->schedule->launches[b->launch].grid.lanes_log2;
}
