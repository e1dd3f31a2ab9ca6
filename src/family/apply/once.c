#include "family/apply/once.h"

#include "family/apply/detail.h"
#include "family/apply/policy.h"
#include "family/apply/tray.h"
#include "family/apply/vectors.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/states.h"
#include "plan/team.h"

/* The elements that a lane can hold. */
static int64_t capacity(const fcl_planner *p, const fcl_apply_policy *policy)
{
    const int bytes = p->kept_is_inner ? policy->once.column_bytes : policy->once.row_bytes;
    const int halvings = p->traits->quirks.few_registers + 3 * p->traits->quirks.small_blocks;
    return (bytes >> halvings) / max64((int64_t)foldcl_dtype_size(fcl_element(p->request)), 4);
}

static int choose_vector(const fcl_planner *p, const fcl_apply_policy *policy)
{
    const int64_t length = p->request->length;
    if (!policy->teams)
        return (int)(p->recipe->columns > 1 ? p->recipe->vector
                                            : min64(fcl_widest_vector(p), floor_pow2(length)));
    int vector = fcl_aligned_vector(p);
    if (!p->kept_is_inner)
        return (int)min64(vector, length & -length);
    /* A lane that holds whole columns merges nothing, which is worth narrower loads. */
    const int64_t columns = p->problem->kept[0].size, fitting = capacity(p, policy) / length;
    const int64_t least = max64(4 / p->element_bytes, 1);
    vector = (int)min64(vector, columns & -columns);
    return (int)min64(vector, max64(floor_pow2(fitting), least));
}

static int64_t most_vectors(const fcl_planner *p, const fcl_apply_policy *policy)
{
    return p->forced.unroll
               ? p->forced.unroll
               : clamp64(capacity(p, policy) / p->recipe->vector, 1, policy->once.most_vectors);
}

/* The named forms need few other registers, so they can hold more if that keeps a group small. */
static bool can_stretch(const fcl_planner *p, const fcl_apply_policy *policy, int64_t lanes)
{
    return p->request->form && !p->kept_is_inner && !p->forced.unroll &&
           lanes >= policy->once.group_size && lanes <= policy->once.most_lanes;
}

static int64_t lanes_along_row(const fcl_planner *p, const fcl_apply_policy *policy, int64_t lanes,
                               bool tray)
{
    const int64_t length = p->request->length, group = policy->once.group_size, sector_bytes = 32;
    if (can_stretch(p, policy, lanes / 2))
        return lanes / 2;
    const int64_t bytes = length * p->element_bytes;
    const int straddles = bytes % sector_bytes != 0;
    const int64_t least =
        tray ? min64(ceil_pow2(ceil_div(length, policy->tray.lane_elements)), group)
             : min64(floor_pow2(max64(bytes / policy->once.least[straddles].lane_bytes, 1)),
                     policy->once.least[straddles].lanes);
    return max64(lanes, min64(least, floor_pow2(p->run_vectors)));
}

static fcl_team wanted_team(const fcl_planner *p, const fcl_apply_policy *policy, bool tray)
{
    fcl_team team = {policy->once.group_size, 1, 1};
    if (!policy->teams)
        return team;
    const int64_t items = (int64_t)p->traits->compute_units * p->policy->items_per_unit;
    team.lanes = ceil_pow2(ceil_div(p->run_vectors, most_vectors(p, policy)));
    if (p->kept_is_inner)
        team.across = min64(ceil_pow2(p->workers_across), p->traits->subgroup_width);
    else
        team.lanes = lanes_along_row(p, policy, team.lanes, tray);
    /* A few slices are done soonest by many lanes. */
    while (team.lanes * p->recipe->vector * 16 <= p->request->length &&
           2 * team.lanes * team.across <= policy->once.most_lanes &&
           saturating_mul(p->workers, 4 * team.lanes) < items)
        team.lanes *= 2;
    const bool is_lean =
        fcl_is_lean_form(p) && !p->kept_is_inner && p->recipe->vector * p->element_bytes >= 4;
    team.group_size = clamp64(team.lanes * team.across, team.group_size,
                              is_lean ? policy->once.lean_lanes : policy->once.most_lanes);
    return team;
}

/* A block may have a few more vectors than any lane, so that similar lengths share a program. */
static bool size_block(fcl_planner *p, const fcl_apply_policy *policy, const fcl_team *team,
                       fcl_apply_detail *d)
{
    const fcl_request *request = p->request;
    fcl_recipe *r = p->recipe;
    const int64_t needed = ceil_div(p->run_vectors, team->lanes),
                  sure = p->run_vectors / team->lanes;
    const int64_t step = sure == needed ? 1 : max64(ceil_pow2(needed) / 8, 1);
    bool has_indices = false;
    for (int s = 0; s < request->slot_count; s++)
        has_indices |= request->slots[s].indexed || request->slots[s].own;
    d->has_tail = request->length % r->rows != 0;
    /* A tail moves the other vectors, which a GPU needs to be aligned. */
    const bool takes_tail = !p->policy->aligns && team->lanes == 1 && request->length > r->rows &&
                            !has_indices && !p->forced.unroll;
    const int64_t most = most_vectors(p, policy) << can_stretch(p, policy, team->lanes);
    if (sure == 0 || needed > most || (d->has_tail && !takes_tail))
        return false;
    r->unroll = (int)(p->forced.unroll ? p->forced.unroll : ceil_div(needed, step) * step);
    r->sure = (int)(sure / step * step);
    p->schedule->chosen.unroll = (int)min64(r->unroll, MAX_FORCED_UNROLL);
    return true;
}

static void describe_places(const fcl_planner *p, const fcl_apply_policy *policy,
                            fcl_apply_detail *d)
{
    const fcl_request *request = p->request;
    d->fetches_safely = !p->recipe->ragged && !fcl_any_overreads(request, p->recipe);
    const int rank = (int)p->schedule->geometry.kept_rank;
    d->kept_rank = policy->teams && rank <= 2 ? rank : 0;
    for (int i = 0; i < fcl_places(request); i++) {
        const int64_t stride = fcl_stride_in(p, fcl_run_of(p), i);
        d->unit_strides |= (stride == 1) << i;
        d->zero_strides |= (stride == 0) << i;
    }
    for (int i = 0; i < request->given_count; i++) {
        const fcl_view *view = &request->views[i];
        const int64_t elements =
            fcl_view_bytes(request, view) / (int64_t)foldcl_dtype_size(view->dtype);
        const bool is_broadcast = elements < request->length * request->outputs;
        d->read_late |= (i >= request->named_count || (i != p->problem->lead && is_broadcast)) << i;
    }
}

static void add_launch(fcl_planner *p, const fcl_apply_policy *policy, const fcl_team *team,
                       const fcl_apply_detail *d)
{
    const int64_t groups = ceil_div(p->workers, team->group_size / team->lanes);
    const int64_t enough = (int64_t)policy->tray.groups_per_unit * p->traits->compute_units;
    const int64_t rounds = d->method == APPLY_TRAY ? clamp64(groups / enough, 1, d->tray.rounds)
                           : policy->teams         ? 1
                                                   : ceil_div(groups, fcl_jobs(p));
    fcl_launch *launch = fcl_add_launch(p, "apply", team, p->workers, rounds, 1, p->input_bytes);
    launch->local_bytes = fcl_local_bytes(p->recipe, team->group_size, d->tray.bytes);
    p->schedule->chosen.splits = 1;
    p->schedule->why_splits = "a team holds its whole slice";
    if (!p->forced.strategy && !p->forced.lanes)
        p->schedule->why_strategy = "there are enough lanes to hold a slice";
}

foldcl_status fcl_plan_once(fcl_planner *p)
{
    const fcl_apply_policy *policy = fcl_apply_policy_of(p->traits);
    const fcl_request *request = p->request;
    if (request->general || request->from_state || request->length == 0 ||
        p->problem->reduced_rank > 1 || p->forced.splits > 1)
        return FOLDCL_OK;
    const int vector = p->forced.vector ? p->forced.vector : choose_vector(p, policy);
    const bool tray = fcl_wants_tray(p, policy, vector);
    TRY(fcl_plan_vector(p, vector, (fcl_reading){.keeps_heads = true, .stores = true}));
    fcl_plan_state(p);
    fcl_team team = wanted_team(p, policy, tray);
    fcl_apply_detail d = {APPLY_ONCE};
    const fcl_team_needs needs = {p->recipe->state_bytes + 4};
    if (fcl_spans_rows(p->recipe) || fcl_settle_team(p, &team, needs) != FOLDCL_OK ||
        !size_block(p, policy, &team, &d))
        return FOLDCL_OK;
    fcl_plan_geometry(p, team.lanes);
    describe_places(p, policy, &d);
    if (tray && fcl_lay_out_trays(p, policy, &team, &d))
        d.method = APPLY_TRAY;
    d.items = (int)team.group_size;
    d.lanes = (int)team.lanes;
    d.across = (int)team.across;
    *DETAIL_OF(fcl_apply_detail, p->schedule) = d;
    add_launch(p, policy, &team, &d);
    return FOLDCL_OK;
}

void fcl_add_once(const fcl_outline *o)
{
    const fcl_apply_detail *d = DETAIL_OF(const fcl_apply_detail, o->schedule);
    fcl_define_number(o, "ITEMS", d->items);
    fcl_define_number(o, "LANES_LOG2", floor_log2(d->lanes));
    fcl_define_number(o, "ACROSS", d->across);
    fcl_define_number(o, "KEPT_RANK", d->kept_rank);
    fcl_define_number(o, "HAS_TAIL", d->has_tail);
    fcl_define_number(o, "FETCHES_SAFELY", d->fetches_safely);
    fcl_define_number(o, "UNIT_STRIDES", d->unit_strides);
    fcl_define_number(o, "ZERO_STRIDES", d->zero_strides);
    fcl_define_number(o, "READ_LATE", d->read_late);
    fcl_define_number(o, "READ_FIRST", d->tray.read_first);
    fcl_define_number(o, "GIVEN_INPUTS", o->request->given_count);
    fcl_define_number(o, "IN_TRAY", d->tray.inputs);
    fcl_include(o, "family/apply/hold.cl");
    if (d->method == APPLY_TRAY)
        fcl_add_tray(o, d);
    else
        fcl_include(o, "family/apply/once.cl");
}
