#include "plan/stage.h"

#include "core/local.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/stage_argument.h"
#include "plan/stage_choice.h"
#include "plan/states.h"

static const fcl_reader staged = {"read/staged.cl", "through local memory", .words = true};
static const fcl_reader unstaged = {"read/unstaged.cl", "one element at a time", .gathers = true};
static const fcl_reader counted = {"read/unstaged.cl", "a position", .gathers = true,
                                   .counts = true};

/* Reading in words goes on for up to four vectors and a word after the last element. */
#define SPARE_BYTES 48

static const fcl_axis *axis_at(const fcl_problem *problem, int a)
{
    return a < problem->kept_rank ? &problem->kept[a] : &problem->reduced[a - problem->kept_rank];
}

static int size_of(const fcl_planner *p, int input)
{
    return fcl_dtype_of(p->request->views[input].dtype)->size;
}

static bool lies_like_lead(const fcl_planner *p, int input)
{
    bool same = input < p->request->given_count;
    for (int a = 0; a < p->problem->kept_rank + p->problem->reduced_rank; a++)
        same = same && axis_at(p->problem, a)->in[input] == axis_at(p->problem, a)->stride;
    return same;
}

/* An input that lies otherwise is read from global memory, so it must be small. */
static bool can_read(const fcl_planner *p, int input)
{
    const fcl_view *views = p->request->views;
    const int64_t span = fcl_view_span(&views[input]);
    return lies_like_lead(p, input) ||
           (span <= fcl_view_span(&views[p->problem->lead]) / 2 && span < INT32_MAX / 8);
}

static bool can_stage(const fcl_planner *p)
{
    const fcl_request *request = p->request;
    const fcl_problem *problem = p->problem;
    const int64_t box_bytes = min64(p->policy->stage.items, p->traits->max_group) *
                              p->policy->stage.loads * p->policy->load_bytes;
    const int64_t least = box_bytes * p->policy->stage.from_boxes * p->traits->compute_units;
    const fcl_view *lead = &request->views[problem->lead];
    bool can =
        box_bytes && p->alignment && fcl_view_bytes(request, lead) >= least &&
        !fcl_forces_any(request) && !p->traits->quirks.small_blocks && p->traits->max_group >= 32 &&
        fcl_parameter_bytes(request) + fcl_stage_size(request) <= fcl_parameter_budget(p->traits);
    for (int a = 0; a < problem->kept_rank + problem->reduced_rank; a++)
        can = can && (axis_at(problem, a)->stride > 0 || axis_at(problem, a)->size == 1);
    for (int i = 0; i < request->input_count; i++)
        can = can && can_read(p, i);
    /* Its vectors could have more components than complex ones can. */
    return can && (p->element_bytes > 1 || !fcl_has_complex_input(request));
}

bool fcl_find_staging(const fcl_planner *p, fcl_staging *staging)
{
    if (!can_stage(p))
        return false;
    const int items = (int)min64(p->policy->stage.items, p->traits->max_group);
    int64_t room =
        fcl_local_budget(p->traits) - TEAM_BYTES((int64_t)items, fcl_state_bytes(p, 1)) - 16;
    int64_t bytes = 0;
    for (int i = 0; i < p->request->input_count; i++) {
        room -= 4 * MOST_LISTED + SPARE_BYTES + 32;
        bytes += lies_like_lead(p, i) ? size_of(p, i) : 0;
    }
    if (room <= 0)
        return false;
    *staging = fcl_choose_staging(p, items, room * p->element_bytes / max64(bytes, 1));
    return staging->team.lanes > 0;
}

/* A flat box is copied in fewer instructions, but rarer kinds are not worth a program for it. */
static bool copies_flat(const fcl_planner *p, const fcl_staging *s)
{
    const bool rare_list = s->walk == WALK_LIST && (s->whole_slices || !fcl_merges_by_tree(p, s));
    const bool rare_columns =
        s->whole_slices && p->kept_is_inner && s->unroll > p->policy->across.whole_up_to;
    return fcl_is_flat(&s->box) && !rare_list && !rare_columns;
}

static void write_recipe(fcl_planner *p, const fcl_staging *s)
{
    fcl_recipe *r = p->recipe;
    const bool alone = s->whole_slices;
    const bool by_tree = fcl_merges_by_tree(p, s);
    *r = (fcl_recipe){
        .vector = s->vector,
        .columns = 1,
        .rows = s->vector,
        .width = 1,
        .unroll = s->unroll,
        .lead = r->lead,
        .index_bits = r->index_bits,
        .strategy = alone ? FOLDCL_STRATEGY_WORK_ITEM : FOLDCL_STRATEGY_WORK_GROUP,
        .merge = alone     ? FOLDCL_MERGE_AUTO
                 : by_tree ? FOLDCL_MERGE_TREE
                           : FOLDCL_MERGE_SUBGROUPS,
        .exchange = by_tree ? FOLDCL_EXCHANGE_LOCAL : p->traits->exchange,
        .whole_slices = s->whole_slices,
        .flat_targets = fcl_has_flat_targets(p),
        .stage = {(int)s->team.group_size, p->policy->stage.loads, fcl_piece_elements(p), s->walk,
                  copies_flat(p, s)},
    };
    for (int i = 0; i < p->request->input_count; i++) {
        const bool is_staged = lies_like_lead(p, i);
        r->reader[i] = is_staged ? &staged : i < p->request->given_count ? &unstaged : &counted;
        p->schedule->alignment[i] =
            is_staged ? (int)max64(s->box.aligned_to, s->walk == WALK_WORDS ? 1 : s->vector) : 0;
    }
    foldcl_choices *chosen = &p->schedule->chosen;
    chosen->strategy = r->strategy;
    chosen->merge = r->merge;
    chosen->exchange = r->exchange;
    chosen->vector = r->vector;
    chosen->unroll = (int)min64(r->unroll, MAX_FORCED_UNROLL);
    chosen->output_vectors = FOLDCL_OFF;
    chosen->group_size = (int)s->team.group_size;
    chosen->lanes = (int)s->team.lanes;
}

int64_t fcl_plan_stage(fcl_planner *p, const fcl_staging *staging)
{
    const fcl_box_axes *reduced = &staging->box.reduced;
    stage_t *stage = &p->schedule->stage;
    write_recipe(p, staging);
    fcl_plan_state(p);
    p->run_axis = reduced->rank - 1;
    p->workers = p->request->outputs;
    p->workers_across = p->problem->kept[0].size;
    const int64_t rows = reduced->size[p->run_axis];
    p->runs = p->request->length / (reduced->count / rows * fcl_run_of(p)->size);
    fcl_plan_box_geometry(p, rows, staging->box.reach);

    fcl_describe_stage(p, staging, stage);
    int64_t used = fcl_local_bytes(p->recipe, staging->team.group_size, 0);
    for (int i = 0; i < p->request->input_count; i++) {
        stage->input[i].offsets_at = (uint32_t)(ceil_div(used, 16) * 16);
        stage->input[i].elements_at = stage->input[i].offsets_at + 4 * stage->offsets;
        used = stage->input[i].elements_at;
        if (p->recipe->reader[i] == &staged)
            used += (staging->box.elements + fcl_piece_elements(p)) * size_of(p, i) + SPARE_BYTES;
    }
    return used;
}
