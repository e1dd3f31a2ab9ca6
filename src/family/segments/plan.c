#include "family/segments/plan.h"

#include "plan/access.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/states.h"
#include "plan/team.h"

/* What a table leaves out is a rule that its kind of device does without. */
typedef struct {
    int teams_below; /* columns */
    int alone_group, least_team;
    int weight_vectors, most_weight; /* of a segment on the path */
    int waves;                       /* of shares */
    int least_steps;                 /* of a share */
    int panel;                       /* workers that a work-item takes through each segment */
    int rounds;                      /* in the launches that do not read the input */
    int merge_group_factor;
    struct {
        int most, most_state_bytes, most_block;
    } registers;
} policy_t;

static const policy_t gpu = {
    /* Neighbouring columns fill a subgroup without any teams. */
    .teams_below = 8,
    .alone_group = 128,
    .least_team = 32,
    /* Starting and finishing a segment costs about as much as several vectors. */
    .weight_vectors = 8,
    .most_weight = 32,
    /* Several even out shares that are slower than they look. More leave more to merge. */
    .waves = 4,
    /* Three launches pay only if a share has a few steps to do. */
    .least_steps = 4,
    .panel = 1,
    .rounds = 1,
    /* Merging is all latency, and more teams run at once in larger groups. */
    .merge_group_factor = 4,
    /* Told that it may use 64 registers, NVIDIA's compiler keeps more loads in flight. Larger
     * kernels would spill. */
    .registers = {64, 8, 16},
};

static const policy_t cpu = {
    /* A group of 1 has no barriers to emulate. */
    .alone_group = 1,
    .least_team = 32,
    .weight_vectors = 4,
    .most_weight = 32,
    .least_steps = 4,
    /* A core reads along the rows of a segment's columns. */
    .panel = 64,
    /* A cut or a merge alone is not worth a job. */
    .rounds = 64,
    .merge_group_factor = 4,
};

static const policy_t *policy_of(const fcl_planner *p)
{
    return p->traits->cpu ? &cpu : &gpu;
}

/* A group is one team, and splits itself for short segments. */
static foldcl_status choose_team(fcl_planner *p, fcl_team *team)
{
    foldcl_choices *f = &p->forced;
    if (f->merge == FOLDCL_MERGE_EACH_STEP)
        return UNSUPPORTED(p->error, "segments cannot be merged after each step");
    const policy_t *policy = policy_of(p);
    const int64_t columns = p->kept_is_inner ? p->workers_across : 1;
    const bool alone = columns >= policy->teams_below;
    const int64_t size = max64(p->traits->subgroup_width, policy->least_team);
    *team = alone ? (fcl_team){policy->alone_group, 1, 1} : (fcl_team){size, size, 1};
    p->schedule->why_strategy = alone ? "a work-item takes its segments in turn"
                                      : "lanes are matched to each segment as it is met";
    const fcl_team_needs needs = {p->recipe->state_bytes + QUEUE_BYTES, .adjacent = true};
    TRY(fcl_settle_team(p, team, needs));
    if (p->recipe->strategy == FOLDCL_STRATEGY_WORK_ITEM || team->lanes == team->group_size)
        return FOLDCL_OK;
    f->group_size = (int)team->lanes;
    return fcl_settle_team(p, team, needs);
}

static int64_t choose_shares(fcl_planner *p, const fcl_team *team, int64_t path, int64_t panels)
{
    const int64_t teams =
        (int64_t)p->traits->compute_units * p->policy->items_per_unit / team->lanes;
    const int64_t wanted = p->policy->job_bytes ? fcl_jobs(p) : teams * policy_of(p)->waves;
    const int64_t steps = path / (team->lanes * p->recipe->unroll * p->recipe->rows);
    const int64_t shares = clamp64(max64(wanted / panels, fcl_least_splits(p, steps)), 1,
                                   max64(steps / policy_of(p)->least_steps, 1));
    const int64_t each =
        8 + min64(saturating_mul(2 * p->workers, p->recipe->state_bytes), MAX_ELEMENTS);
    p->schedule->why_splits =
        p->forced.splits ? "forced" : "equal shares of the elements and segments";
    const int64_t most = clamp64((fcl_scratch_budget(p) - 136) / each, 1, shares);
    /* Shares are equal, so a last wave that is partly filled takes as long as a full one. */
    const int64_t wave = max64(teams / panels, 1);
    return p->forced.splits                               ? p->forced.splits
           : most > wave && !p->traits->quirks.most_turns ? most / wave * wave
                                                          : most;
}

static fcl_launch *add_launch(fcl_planner *p, const char *kernel, const fcl_team *team,
                              int64_t jobs, int64_t rounds, int64_t bytes)
{
    fcl_launch *launch = fcl_add_launch(p, kernel, team, jobs, rounds, 1, bytes);
    launch->grid.splits = (uint64_t)p->schedule->chosen.splits;
    if (p->recipe->strategy != FOLDCL_STRATEGY_WORK_ITEM)
        launch->local_bytes =
            fcl_local_bytes(p->recipe, team->group_size, team->group_size * QUEUE_BYTES);
    return launch;
}

static int choose_registers(const fcl_planner *p)
{
    const policy_t *policy = policy_of(p);
    const fcl_recipe *r = p->recipe;
    const bool fits = p->request->input_count == 1 && !p->request->where &&
                      !p->request->family->applies &&
                      fcl_state_weight(p, r->width) <= policy->registers.most_state_bytes &&
                      r->vector * r->unroll <= policy->registers.most_block;
    return fits ? policy->registers.most : 0;
}

foldcl_status fcl_plan_segments(fcl_planner *p)
{
    const fcl_request *request = p->request;
    const policy_t *policy = policy_of(p);
    fcl_recipe *r = p->recipe;
    fcl_team team;
    TRY(fcl_plan_access(p, (fcl_reading){.pieces = max64(request->per_slice, 1)}));
    p->element_turns = 1 + request->family->applies;
    fcl_plan_state(p);
    TRY(choose_team(p, &team));
    fcl_plan_geometry(p, team.lanes);
    r->registers = choose_registers(p);
    /* Short pieces that are neighbours in memory are read at different times. */
    r->loads_lines = team.lanes > 1 && r->peels;

    const int64_t weight = min64(policy->weight_vectors * r->rows, policy->most_weight);
    const int64_t path = request->length + weight * request->per_slice;
    const bool is_alone = r->strategy == FOLDCL_STRATEGY_WORK_ITEM;
    const int64_t panel = is_alone && p->kept_is_inner ? min64(p->workers, policy->panel) : 1;
    const int64_t panels = ceil_div(p->workers, panel);
    const int64_t shares = min64(choose_shares(p, &team, path, panels), INT32_MAX);
    p->schedule->chosen.splits = (int)shares;
    if (path + shares > INT32_MAX / 4 * 3 || saturating_mul(shares, p->workers) > INT32_MAX / 2)
        r->offset_bits = 64;

    TRY(fcl_check_steps(p, path / shares / (team.lanes * r->unroll * r->rows)));

    segments_t *s = DETAIL_OF(segments_t, p->schedule);
    *s = (segments_t){
        .stride = request->views[request->input_count].strides[floor_log2(request->reduced)],
        .count = request->per_slice,
        .weight = weight,
        .share = ceil_div(path, shares),
        .states_at = ceil_div(8 * (shares + 1), 128) * 128};
    for (int t = 0; t < request->target_count; t++)
        s->rank_stride[t] = p->problem->rank_stride[t];

    const fcl_team items = {team.group_size, 1, 1};
    if (shares > 1)
        add_launch(p, "find_cuts", &items, shares + 1, policy->rounds, 0);
    fcl_launch *fold =
        add_launch(p, "fold_segments", &team, saturating_mul(shares, panels), 1, p->input_bytes);
    /* That kernel's rounds are the workers in a job, not the jobs of a team. */
    fold->grid.rounds = (uint32_t)panel;
    if (shares == 1)
        return FOLDCL_OK;
    if (!fcl_uses_local(r) && team.lanes > 1 && !p->forced.group_size)
        team.group_size = min64(policy->merge_group_factor * team.group_size, p->traits->max_group);
    add_launch(p, "merge_segments", &team, saturating_mul(shares - 1, p->workers), policy->rounds,
               0);
    const int64_t states = saturating_mul(saturating_mul(2 * shares, p->workers), r->state_bytes);
    p->schedule->scratch_bytes = s->states_at + min64(states, MAX_ELEMENTS);
    return FOLDCL_OK;
}
