#include "plan/launch.h"

/* Adds up PARAMETERS in cl/core/parameters.cl, and what follows them. */
size_t fcl_parameter_bytes(const fcl_request *request)
{
    const fcl_family *family = request->family;
    return 8 * (size_t)(fcl_tensor_count(request) + 4 + (family->constants != NULL)) +
           fcl_geometry_size(request) + sizeof(grid_t) +
           (size_t)request->target_count * sizeof(target_t) +
           (family->argument_size ? family->argument_size(request) : 0);
}

size_t fcl_parameter_budget(const fcl_traits *traits)
{
    return (size_t)(traits->parameter_bytes ? traits->parameter_bytes : 1024);
}

int64_t fcl_scratch_for(int64_t bytes, const fcl_traits *traits)
{
    return min64(bytes / 100 + (4 << 20), traits->max_alloc);
}

int64_t fcl_scratch_budget(const fcl_planner *p)
{
    const int64_t span = fcl_view_span(&p->request->views[p->problem->lead]);
    const int64_t limit = p->request->scratch_limit ? p->request->scratch_limit : INT64_MAX;
    return min64(fcl_scratch_for(min64(span, p->input_bytes), p->traits), limit);
}

bool fcl_rolls_calls(const fcl_request *request, const fcl_traits *traits)
{
    bool may_have_structs = request->helpers != NULL;
    for (int s = 0; s < request->slot_count; s++)
        may_have_structs |= request->slots[s].own != NULL;
    return may_have_structs && traits->quirks.drops_copied_stores;
}

/* The turns of loops that one step can take. Some operators loop over a block's elements. */
static int64_t turns_per_step(const fcl_planner *p)
{
    const bool rolls = fcl_maps(p->request) && fcl_rolls_calls(p->request, p->traits);
    int64_t each = p->element_turns + (rolls && p->request->where);
    each += p->request->then && fcl_rolls_calls(p->request, p->traits);
    for (int s = 0; s < p->request->slot_count; s++) {
        const fcl_slot *slot = &p->request->slots[s];
        each += rolls && slot->of && fcl_channel_of(p->request, s) == s;
        each += slot->exact || slot->own ? fcl_slot_parts(slot) : 0;
    }
    return 4 + each * p->recipe->unroll * p->recipe->vector;
}

int64_t fcl_least_splits(const fcl_planner *p, int64_t steps)
{
    const int turns = p->traits->quirks.most_turns;
    return turns ? ceil_div(steps, max64(turns / 16 / turns_per_step(p), 1)) : steps >> 14;
}

foldcl_status fcl_check_steps(const fcl_planner *p, int64_t steps)
{
    const int turns = p->traits->quirks.most_turns;
    if (turns && steps > turns / turns_per_step(p))
        return UNSUPPORTED(
            p->error,
            "a work-item would take %" PRId64
            " steps, but the device cuts loops short after %d turns: force more lanes or splits",
            steps, turns);
    return FOLDCL_OK;
}

int64_t fcl_jobs(const fcl_planner *p)
{
    return clamp64(p->input_bytes / p->policy->job_bytes, 1,
                   (int64_t)p->traits->compute_units * p->aims.occupancy);
}

fcl_launch *fcl_add_group_launch(fcl_planner *p, const char *kernel, const fcl_team *team,
                                 int64_t jobs, int64_t rounds, int64_t splits, int64_t bytes)
{
    fcl_launch *launch = &p->schedule->launches[p->schedule->launch_count++];
    const int64_t span = team->lanes * team->across;
    rounds = min64(rounds, 1 << 30);
    *launch = (fcl_launch){
        .kernel = kernel,
        .group_size = (int)team->group_size,
        .batches = ceil_div(jobs, rounds),
        .splits = splits,
        .grid.splits = (uint64_t)splits,
        .grid.rounds = (uint32_t)rounds,
        .grid.lanes_log2 = (uint32_t)floor_log2(team->lanes),
        .grid.across = (uint32_t)team->across,
        .grid.subgroup_width =
            (uint32_t)(p->recipe->strategy == FOLDCL_STRATEGY_SUBGROUP ? span
                                                                       : p->traits->subgroup_width),
    };
    /* The other limits are those of grids, and of a 32-bit size_t. */
    const int64_t most_bytes = p->policy->enqueue_bytes * p->traits->compute_units;
    const int64_t enqueues = most_bytes ? ceil_div(max64(bytes, 1), most_bytes) : 1;
    launch->most_splits = min64(ceil_div(splits, enqueues), 65535);
    launch->most_batches = min64(ceil_div(launch->batches, ceil_div(enqueues, splits)),
                                 (INT64_C(1) << 30) / team->group_size);
    return launch;
}

fcl_launch *fcl_add_launch(fcl_planner *p, const char *kernel, const fcl_team *team,
                           int64_t workers, int64_t rounds, int64_t splits, int64_t bytes)
{
    const int64_t groups = ceil_div(workers, team->group_size / team->lanes);
    return fcl_add_group_launch(p, kernel, team, groups, rounds, splits, bytes);
}
