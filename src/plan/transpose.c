#include "plan/transpose.h"

#include "plan/states.h"

static bool may_choose(const fcl_planner *p)
{
    const bool is_allowed = p->reading.packs || p->reading.transposes;
    const fcl_quirks *quirks = &p->traits->quirks;
    return p->policy->transposed.most_bytes && is_allowed && !fcl_forces_any(p->request) &&
           !p->request->positions && !fcl_has_complex_input(p->request) && !quirks->small_blocks &&
           !quirks->slow_on_transposes &&
           fcl_state_weight(p, 1) <= p->policy->transposed.most_state_bytes;
}

static int widest(const fcl_planner *p)
{
    return fcl_for_width(p->policy->transposed.vector, p->element_bytes);
}

/* Whether the first two kept axes can be counted as one, though they are apart in the input. */
static bool can_group(const fcl_planner *p, int64_t pack)
{
    const fcl_axis *kept = p->problem->kept;
    bool can = p->problem->kept_rank > 1 && kept[0].size <= p->policy->transposed.most_grouped &&
               kept[0].size * kept[1].size >= 16 &&
               p->request->length < p->policy->transposed.grouped_below;
    for (int i = 0; i < p->request->input_count; i++)
        can = can && kept[0].in[i] == pack;
    for (int t = 0; t < p->request->target_count; t++)
        can = can && kept[1].out[t] == kept[0].out[t] * kept[0].size;
    return can;
}

/* A vector takes the first kept axis whole, for several places on the second. */
static void group(fcl_planner *p)
{
    fcl_problem *grouped = &p->grouped;
    const int size = (int)p->problem->kept[0].size, vector = is_pow2(size) ? widest(p) : 16;
    *grouped = *p->problem;
    for (int a = 0; a + 1 < grouped->kept_rank; a++)
        grouped->kept[a] = grouped->kept[a + 1];
    grouped->kept_rank--;
    grouped->kept[0].size *= size;
    for (int t = 0; t < p->request->target_count; t++)
        grouped->kept[0].out[t] /= size;
    p->problem = grouped;
    p->recipe->grouped = size;
    fcl_set_vector(p->recipe, vector, (int64_t)vector / size * size);
}

bool fcl_can_span_runs(const fcl_planner *p)
{
    return p->reading.packs && p->problem->reduced_rank == 2 && fcl_ordered_axes(p->problem) == 2 &&
           p->request->input_count == 1 && !fcl_forces_any(p->request) &&
           p->request->length <= p->policy->across.whole_of_two_axes;
}

/* A block has as many steps along the run as make about `unroll` vectors, or all of a short run. */
static void size_block(fcl_planner *p, int unroll, int whole_up_to)
{
    fcl_recipe *r = p->recipe;
    const int64_t run = fcl_run_of(p)->size, pack = max64(r->pack, 1), length = p->request->length;
    r->whole_slices = length == run * pack && r->rows == 1 && length <= whole_up_to;
    r->unroll = (int)(r->whole_slices ? length : max64(unroll / pack, 1) * pack);
}

bool fcl_plan_grouped(fcl_planner *p)
{
    if (!p->reading.packs || !may_choose(p) || !can_group(p, 1) || p->request->length < 2)
        return false;
    p->run_axis = 0;
    group(p);
    size_block(p, p->policy->transposed.grouped_unroll, p->policy->across.whole_up_to);
    if (fcl_can_span_runs(p)) {
        p->recipe->whole_slices = p->recipe->spans_runs = true;
        p->recipe->unroll = (int)p->request->length;
    }
    return true;
}

/* Whether all of a vector's rows can be loaded as one vector of 16- or 32-bit integers. */
static bool packs_adjoin(const fcl_planner *p)
{
    const fcl_recipe *r = p->recipe;
    const int bytes = r->pack * p->element_bytes;
    return (bytes == 2 || bytes == 4) && !r->grouped && p->request->input_count == 1 &&
           p->problem->kept[0].stride == r->pack &&
           (r->rows == 1 || fcl_run_of(p)->stride == (int64_t)r->pack * r->columns);
}

bool fcl_plan_transposed(fcl_planner *p)
{
    const fcl_problem *problem = p->problem;
    const fcl_axis *row = &problem->reduced[0];
    const int64_t columns = problem->kept[0].size;
    const int unroll = p->policy->transposed.unroll;
    const bool light = !fcl_is_real(fcl_element(p->request)) ||
                       fcl_state_weight(p, 1) <= p->policy->transposed.light_state_bytes;
    const int most_bytes = light && !p->reading.transposes ? p->policy->transposed.most_light_bytes
                                                           : p->policy->transposed.most_bytes;
    bool fits = may_choose(p) && row->size > 1 && row->size * p->element_bytes <= most_bytes;
    for (int i = 0; i < p->request->input_count; i++)
        fits = fits && row->in[i] == 1;
    /* Indices would not rise in equal steps. */
    const bool can_pack = problem->reduced_rank > 1 && row->weight == 0;
    const bool few = columns < p->policy->transposed.from_columns;
    const bool common = row->size <= p->policy->transposed.packs_up_to || is_pow2(row->size);
    const bool packs = can_pack && row->size <= unroll && (few || common);
    if (!fits || columns == 1 || (few && !packs))
        return false;

    p->run_axis = packs;
    p->recipe->transposed = true;
    p->recipe->pack = packs ? (int)row->size : 0;
    if (few && can_group(p, row->size))
        group(p);
    else if (few)
        fcl_set_vector(p->recipe, columns == 3 ? 16 : widest(p), columns);
    else
        fcl_set_vector(p->recipe, columns < 16 ? 8 : widest(p), columns < 16 ? 8 : widest(p));
    p->recipe->pack_bytes = packs_adjoin(p) ? p->recipe->pack * p->element_bytes : 0;
    size_block(p, unroll,
               packs ? p->policy->across.whole_up_to : p->policy->transposed.whole_up_to);
    return true;
}
