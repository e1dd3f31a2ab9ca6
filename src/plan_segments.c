/* Plans a reduction of segments, whose lengths only the device knows. It cuts
 * their path into equal shares: see cl/segments/path.cl. */
#include "planner.h"

/* For each work-item: four places in queues, and room for their counts. */
#define QUEUE_BYTES 48

/* A group is one team, and splits itself for short segments. */
static foldcl_status choose_team(fcl_planner *p, fcl_team *team)
{
    foldcl_choices *f = &p->forced;
    if (f->merge == FOLDCL_MERGE_EACH_STEP)
        return UNSUPPORTED(p->error, "segments cannot be merged after each step");
    const bool no_teams = p->traits->small_blocks && p->request->input_count > 1;
    if (no_teams && (f->strategy > FOLDCL_STRATEGY_WORK_ITEM || f->merge || f->lanes > 1))
        return UNSUPPORTED(
            p->error, "llvmpipe's compiler crashes on teams that take segments of several inputs");
    /* Neighbouring columns fill a subgroup without any teams. */
    const bool alone = p->traits->cpu || no_teams || (p->kept_is_inner && p->vectors >= 8);
    const int64_t size = max64(p->traits->subgroup_width, 32);
    *team = (fcl_team){p->traits->cpu ? 1 : alone ? 128 : size, alone ? 1 : size, 1};
    p->schedule->why_strategy = alone ? "a work-item takes its segments in turn"
                                      : "lanes are matched to each segment as it is met";
    const int64_t item_bytes = p->recipe->state_bytes + QUEUE_BYTES;
    TRY(fcl_settle_team(p, team, item_bytes));
    if (p->recipe->strategy == FOLDCL_STRATEGY_WORK_ITEM || team->lanes == team->group_size)
        return FOLDCL_OK;
    f->group_size = (int)team->lanes;
    return fcl_settle_team(p, team, item_bytes);
}

static int64_t choose_shares(fcl_planner *p, const fcl_team *team, int64_t path, int64_t panels)
{
    const int64_t teams = (int64_t)p->traits->units * ITEMS_PER_UNIT / team->lanes;
    const int64_t wanted = p->traits->cpu ? fcl_cpu_jobs(p) : teams * p->aims.steps;
    /* Three launches pay only if a share has a few steps to do, and none may run for long. */
    const int64_t steps = path / (team->lanes * p->recipe->unroll * p->recipe->rows);
    const int64_t shares =
        clamp64(max64(wanted / panels, fcl_least_splits(p, steps)), 1, max64(steps / 4, 1));
    const int64_t each =
        8 + min64(saturating_mul(2 * p->workers, p->recipe->state_bytes), MAX_ELEMENTS);
    p->schedule->why_splits =
        p->forced.splits ? "forced" : "equal shares of the elements and segments";
    return p->forced.splits ? p->forced.splits
                            : clamp64((fcl_scratch_budget(p) - 136) / each, 1, shares);
}

static void add_launch(fcl_planner *p, fcl_kernel kernel, const fcl_team *team, int64_t jobs,
                       int64_t rounds)
{
    const bool reads = kernel == KERNEL_FOLD_SEGMENTS;
    /* That kernel's rounds are the workers in a job, not the jobs of a team. */
    fcl_launch *launch =
        fcl_add_launch(p, kernel, team, jobs, reads ? 1 : rounds, 1, reads ? p->input_bytes : 0);
    launch->stage.rounds = (uint32_t)rounds;
    launch->stage.splits = (uint64_t)p->schedule->chosen.splits;
    if (p->recipe->strategy != FOLDCL_STRATEGY_WORK_ITEM)
        launch->local_bytes =
            team->group_size *
            (QUEUE_BYTES + (fcl_uses_local(p->recipe) ? p->recipe->state_bytes : 0));
}

foldcl_status fcl_plan_segments(fcl_planner *p)
{
    const fcl_request *request = p->request;
    fcl_recipe *r = p->recipe;
    fcl_team team;
    fcl_plan_state(p);
    TRY(choose_team(p, &team));
    fcl_plan_geometry(p, team.lanes);

    /* Starting and finishing a segment costs about as much as a few units. */
    const int64_t weight = min64(p->traits->cpu ? 4 * r->rows : 2 * r->rows, 32);
    const int64_t path = request->length + weight * request->segments;
    /* A CPU core reads along the rows of a segment's columns. */
    const int64_t panel =
        p->traits->cpu && team.lanes == 1 && p->kept_is_inner ? min64(p->workers, 64) : 1;
    const int64_t panels = ceil_div(p->workers, panel);
    const int64_t shares = min64(choose_shares(p, &team, path, panels), INT32_MAX);
    p->schedule->chosen.splits = (int)shares;
    if (path + shares > INT32_MAX / 4 * 3 || saturating_mul(shares, p->workers) > INT32_MAX / 2)
        r->offset_bits = 64;

    TRY(fcl_check_steps(p, path / shares / (team.lanes * r->unroll * r->rows)));

    segments_t *s = &p->schedule->segments;
    *s = (segments_t){
        .stride = request->views[request->input_count].strides[floor_log2(request->reduced)],
        .count = request->segments,
        .weight = weight,
        .share = ceil_div(path, shares),
        .states_at = ceil_div(8 * (shares + 1), 128) * 128};
    for (int t = 0; t < request->target_count; t++)
        s->rank_stride[t] = p->problem->rank_stride[t];

    const fcl_team items = {team.group_size, 1, 1};
    const int64_t rounds = p->traits->cpu ? 64 : 1;
    if (shares > 1)
        add_launch(p, KERNEL_FIND_CUTS, &items, shares + 1, rounds);
    add_launch(p, KERNEL_FOLD_SEGMENTS, &team, saturating_mul(shares, panels), panel);
    if (shares == 1)
        return FOLDCL_OK;
    /* That launch is all latency, and more teams run at once in larger groups. */
    if (!fcl_uses_local(r) && team.lanes > 1 && !p->forced.group_size)
        team.group_size = min64(4 * team.group_size, p->traits->max_group);
    add_launch(p, KERNEL_MERGE_SEGMENTS, &team, saturating_mul(shares - 1, p->workers), rounds);
    const int64_t states = saturating_mul(saturating_mul(2 * shares, p->workers), r->state_bytes);
    p->schedule->scratch_bytes = s->states_at + min64(states, MAX_ELEMENTS);
    return FOLDCL_OK;
}
