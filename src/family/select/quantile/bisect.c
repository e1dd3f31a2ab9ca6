#include "family/select/quantile/bisect.h"

#include "plan/access.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/team.h"

static bool goes_across(const fcl_planner *p)
{
    const fcl_axis *kept = &p->problem->kept[0], *run = &p->problem->reduced[0];
    const bool is_inner = kept->stride != 0 && (run->stride == 0 || kept->stride < run->stride);
    const bool is_short =
        run->size < 8 ||
        p->request->length <=
            fcl_select_policy_of(p->traits)->bisect.across_bytes / p->element_bytes;
    return !p->request->aux_count && kept->size > 1 && (is_inner || (is_short && kept->size >= 8));
}

static foldcl_status plan_reading(fcl_planner *p)
{
    if (p->model ? p->model->recipe.columns == 1 : !goes_across(p))
        return fcl_plan_hands(p);
    fcl_reading reading = {.keeps_heads = true, .fills_blocks = true};
    if (p->model ? p->model->recipe.transposed : p->problem->reduced_rank == 1) {
        const fcl_planner before = *p;
        const fcl_recipe blank = *p->recipe;
        reading.transposes = true;
        TRY(fcl_plan_access(p, reading));
        if (p->recipe->transposed)
            return FOLDCL_OK;
        reading.transposes = false;
        *p = before;
        *p->recipe = blank;
    }
    p->forced.output_vectors = FOLDCL_ON;
    p->forced.vector =
        fcl_significant_bits(p->request) > 32 || fcl_has_complex_input(p->request) ? 8 : 16;
    p->forced.unroll = 4;
    return fcl_plan_access(p, reading);
}

/* Segments that are too long for a copy are left to teams. */
static foldcl_status add_long_segments(fcl_planner *p, int64_t longest, fcl_quantile_detail *detail)
{
    const fcl_narrowing narrowing = {"narrow_slices", .searches = p->request->q_count,
                                     .shortest = longest + 1};
    return fcl_plan_narrowing(p, &narrowing, &detail->search);
}

foldcl_status fcl_plan_bisecting(fcl_planner *p, fcl_quantile_detail *detail)
{
    const fcl_select_policy *policy = fcl_select_policy_of(p->traits);
    const fcl_request *request = p->request;
    const fcl_recipe *r = p->recipe;
    TRY(plan_reading(p));
    const int64_t vector_bytes = (int64_t)r->vector * fcl_ordinal_bits(request, r) / 8;
    const int64_t budget = fcl_select_budget(p), units = p->traits->compute_units;
    const int64_t jobs = saturating_mul(p->workers, request->aux_count ? request->per_slice : 1);
    const int64_t most_bytes =
        p->kept_is_inner ? policy->bisect.most_bytes : policy->bisect.most_row_bytes;
    /* A last hand is stored whole, and the copy is then padded to four vectors. */
    const int64_t spare = r->unroll + 4;
    const int64_t most = min64(most_bytes, budget / clamp64(jobs, 1, units)) / vector_bytes - spare;
    const int64_t vectors = saturating_mul(p->runs, p->run_vectors);
    if (!p->model && (most < 1 || (vectors > most && !request->aux_count)))
        return FOLDCL_OK;

    const int64_t held = request->aux_count ? clamp64(most, 1, max64(vectors, 1)) : vectors;
    fcl_team team = {1, 1, 1};
    if (held < vectors) {
        TRY(add_long_segments(p, held * r->rows, detail));
    } else {
        TRY(fcl_settle_team(p, &team, (fcl_team_needs){.no_exchange = true}));
        fcl_plan_geometry(p, 1);
        fcl_start_search(p, &detail->search);
    }
    p->schedule->why_strategy = "a CPU core is fastest alone on a slice";
    fcl_add_copying(p, "bisect_slices", jobs, (held + spare) * vector_bytes, &detail->search);
    detail->search.notes[detail->search.count - 1].longest = held * r->rows;
    detail->search.common.capacity = (uint32_t)(held + spare);
    return FOLDCL_OK;
}
