#include "family/apply/holding.h"

#include "family/apply/tray.h"
#include "family/apply/vectors.h"
#include "plan/kit.h"

static int64_t widened_bytes(const fcl_planner *p)
{
    return max64((int64_t)foldcl_dtype_size(fcl_element(p->request)), 4);
}

/* The elements that fit in so many bytes of a lane's registers, on a device with enough. */
static int64_t capacity(const fcl_planner *p, int bytes, int64_t element_bytes)
{
    const int halvings = p->traits->quirks.few_registers + 3 * p->traits->quirks.small_blocks;
    return (bytes >> halvings) / element_bytes;
}

int fcl_held_vector(const fcl_planner *p, const fcl_apply_policy *policy)
{
    const int64_t length = p->request->length;
    if (!policy->teams)
        return (int)(p->recipe->columns > 1 ? p->recipe->vector
                                            : min64(fcl_widest_vector(p), floor_pow2(length)));
    int vector = fcl_aligned_vector(p);
    if (!p->kept_is_inner)
        return (int)min64(vector, length & -length);
    /* A lane that holds whole columns merges nothing, which is worth narrower loads. */
    const int64_t columns = p->problem->kept[0].size;
    const int64_t fitting = capacity(p, policy->once.column_bytes, widened_bytes(p)) / length;
    const int64_t least = max64(4 / p->element_bytes, 1);
    vector = (int)min64(vector, columns & -columns);
    return (int)min64(vector, max64(floor_pow2(fitting), least));
}

static bool is_lean_row(const fcl_planner *p, const fcl_apply_policy *policy)
{
    return policy->teams && fcl_is_lean_form(p) && !p->kept_is_inner &&
           (p->recipe->vector == fcl_widest_vector(p) || p->forced.vector);
}

/* Whether a lane can hold its elements as they were loaded, and widen them again for each use. */
static bool can_hold_words(const fcl_planner *p, const fcl_apply_policy *policy)
{
    return is_lean_row(p, policy) && fcl_has_words(p->request, p->recipe);
}

static bool is_long_row(const fcl_planner *p, const fcl_apply_policy *policy, int64_t lanes)
{
    return policy->teams && p->request->form && !p->kept_is_inner &&
           lanes >= policy->once.group_size;
}

static int lane_bytes(const fcl_planner *p, const fcl_apply_policy *policy, int64_t lanes)
{
    const bool is_long = is_long_row(p, policy, lanes);
    if (p->kept_is_inner)
        return policy->once.column_bytes;
    if (!is_lean_row(p, policy))
        return is_long ? policy->long_rows.bytes : policy->once.row_bytes;
    if (!is_long)
        return lanes == p->traits->subgroup_width ? policy->once.subgroup_bytes
                                                  : policy->once.lean_bytes;
    if (lanes == policy->once.group_size)
        return policy->long_rows.bytes;
    if (can_hold_words(p, policy) && fcl_any_overreads(p->request, p->recipe))
        return policy->long_rows.shifted_bytes;
    return policy->long_rows.lean_bytes[p->request->given_count > 1];
}

static int64_t most_vectors(const fcl_planner *p, const fcl_apply_policy *policy, int64_t lanes)
{
    if (p->forced.unroll)
        return p->forced.unroll;
    const bool is_long = is_long_row(p, policy, lanes);
    const int64_t each = is_long && can_hold_words(p, policy) ? p->element_bytes : widened_bytes(p);
    return clamp64(capacity(p, lane_bytes(p, policy, lanes), each) / p->recipe->vector, 1,
                   policy->once.most_vectors << is_long);
}

/* Fewer lanes could hold the row, but would be slower. */
static int64_t least_along_row(const fcl_planner *p, const fcl_apply_policy *policy, bool tray)
{
    const int64_t length = p->request->length, group = policy->once.group_size;
    const int64_t bytes = length * p->element_bytes;
    const int straddles = fcl_straddles_sectors(p);
    const int64_t least =
        tray ? min64(ceil_pow2(ceil_div(length, fcl_tray_elements(p, policy))), group)
             : min64(floor_pow2(max64(bytes / policy->once.least[straddles].lane_bytes, 1)),
                     policy->once.least[straddles].lanes);
    return min64(least, floor_pow2(p->run_vectors));
}

fcl_team fcl_holding_team(const fcl_planner *p, const fcl_apply_policy *policy, bool tray,
                          int least_lanes)
{
    fcl_team team = {policy->once.group_size, ceil_pow2(least_lanes), 1};
    if (!policy->teams)
        return team;
    const int64_t most =
        is_lean_row(p, policy) ? policy->long_rows.lean_lanes : policy->once.most_lanes;
    if (p->kept_is_inner)
        team.across = min64(ceil_pow2(p->workers_across), p->traits->subgroup_width);
    else
        team.lanes = max64(team.lanes, least_along_row(p, policy, tray));
    while (team.lanes < most && team.lanes * most_vectors(p, policy, team.lanes) < p->run_vectors)
        team.lanes *= 2;
    /* A few slices are done soonest by many lanes. */
    const int64_t items = (int64_t)p->traits->compute_units * p->policy->items_per_unit;
    while (team.lanes * p->recipe->vector * 16 <= p->request->length &&
           2 * team.lanes * team.across <= most &&
           saturating_mul(p->workers, 4 * team.lanes) < items)
        team.lanes *= 2;
    if (p->kept_is_inner && fcl_straddles_sectors(p))
        team.group_size = policy->once.straddling_group_size;
    team.group_size = clamp64(team.lanes * team.across, team.group_size, most);
    return team;
}

/* A block may have a few more vectors than any lane, so that similar lengths share a program. */
bool fcl_size_held_block(fcl_planner *p, const fcl_apply_policy *policy, const fcl_team *team,
                         fcl_apply_detail *d)
{
    const fcl_request *request = p->request;
    fcl_recipe *r = p->recipe;
    const int64_t needed = ceil_div(p->run_vectors, team->lanes),
                  sure = p->run_vectors / team->lanes, most = most_vectors(p, policy, team->lanes);
    const int64_t step =
        sure == needed ? 1 : max64(ceil_pow2(needed) / policy->once.sizes[r->vector == 1], 1);
    bool has_indices = false;
    for (int s = 0; s < request->slot_count; s++)
        has_indices |= request->slots[s].indexed || request->slots[s].own;
    d->has_tail = request->length % r->rows != 0 && !r->fringe;
    /* A tail moves the other vectors, which a GPU needs to be aligned. */
    const bool takes_tail = !p->policy->aligns && team->lanes == 1 && request->length > r->rows &&
                            !has_indices && !p->forced.unroll;
    if (sure == 0 || needed > most || (d->has_tail && !takes_tail))
        return false;
    const int64_t vectors = p->forced.unroll ? most : min64(ceil_div(needed, step) * step, most);
    r->unroll = (int)vectors + (r->fringe > 0);
    r->sure = (int)(sure / step * step);
    p->schedule->chosen.unroll = (int)min64(vectors, MAX_FORCED_UNROLL);
    d->holds_words =
        can_hold_words(p, policy) && vectors * r->vector > policy->long_rows.words_above;
    return true;
}
