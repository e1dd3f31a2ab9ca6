#include "family/scan/walk.h"

#include "core/local.h"
#include "family/scan/common.h"
#include "plan/local.h"

bool fcl_has_enough_columns(const fcl_planner *p)
{
    const fcl_scan_policy *policy = fcl_scan_policy_of(p->traits);
    return p->request->outputs >=
               (int64_t)p->traits->compute_units * policy->walk.columns_per_unit ||
           p->request->length < 2 * (int64_t)policy->walk.least_rows;
}

/* Whether every vector of so many columns is whole, and aligned in the lead input. */
static bool is_aligned(const fcl_planner *p, int64_t vector)
{
    const fcl_problem *problem = p->problem;
    bool is = p->alignment >= vector && problem->kept[0].stride == 1 &&
              problem->kept[0].size % vector == 0 && problem->reduced[0].stride % vector == 0;
    for (int a = 1; a < problem->kept_rank; a++)
        is = is && problem->kept[a].stride % vector == 0;
    return is;
}

/* The widest element or result takes one full load or store. */
static int choose_vector(const fcl_planner *p)
{
    const fcl_scan_policy *policy = fcl_scan_policy_of(p->traits);
    int64_t bytes = p->element_bytes;
    for (int t = 0; t < fcl_full_targets(p->request); t++)
        bytes = max64(bytes, fcl_dtype_of(fcl_target(p->request, t)->dtype)->size);
    const int64_t wanted = (int64_t)p->traits->compute_units * policy->walk.vectors_per_unit;
    int64_t vector =
        fcl_scan_is_light(p) ? min64(p->policy->load_bytes / bytes, policy->walk.most_vector) : 1;
    while (vector > 1 && (!is_aligned(p, vector) ||
                          (fcl_has_enough_columns(p) && p->request->outputs / vector < wanted)))
        vector /= 2;
    return (int)vector;
}

static int choose_ahead(const fcl_planner *p)
{
    const fcl_scan_policy *policy = fcl_scan_policy_of(p->traits);
    const int64_t bytes = max64(p->element_bytes, 4), length = p->request->length;
    if (p->request->choices.unroll || fcl_scan_stands_once(p))
        return (int)max64(p->request->choices.unroll, 1);
    int64_t ahead =
        clamp64(policy->walk.bytes_ahead / (p->recipe->vector * bytes), 1, policy->walk.most_ahead);
    if (!fcl_scan_is_light(p) || p->request->aux_count) {
        ahead = policy->walk.heavy_ahead;
    } else if (fcl_has_enough_columns(p)) {
        const int64_t wanted =
            (int64_t)p->traits->compute_units * policy->walk.bytes_per_unit / p->request->outputs;
        ahead = clamp64(wanted / bytes / 8 * 8, ahead, policy->walk.deepest * INT64_C(4) / bytes);
    }
    return (int)min64(ahead, length <= 4 ? length : ceil_pow2(length));
}

/* Whether a row of some result starts or ends inside a sector of memory. */
static bool splits_sectors(const fcl_planner *p)
{
    const int sector = fcl_scan_policy_of(p->traits)->walk.sector_bytes;
    bool splits = p->request->general;
    for (int t = 0; t < fcl_full_targets(p->request); t++)
        splits = splits || fcl_run_of(p)->out[t] *
                                   fcl_dtype_of(fcl_target(p->request, t)->dtype)->size % sector !=
                               0;
    return splits;
}

/* A few groups share the workers evenly, in whole subgroups. */
static int choose_items(const fcl_planner *p)
{
    const int64_t most =
        fcl_scan_group(p, fcl_scan_policy_of(p->traits)->walk.items << splits_sectors(p));
    const int64_t width = min64(p->traits->subgroup_width, most);
    if (p->forced.group_size)
        return p->forced.group_size;
    return (int)(ceil_div(ceil_div(p->workers, ceil_div(p->workers, most)), width) * width);
}

static fcl_scan_program choose_program(const fcl_planner *p)
{
    const fcl_scan_policy *policy = fcl_scan_policy_of(p->traits);
    const int ahead = choose_ahead(p);
    const int64_t bytes = (int64_t)ahead * p->recipe->vector * max64(p->element_bytes, 4);
    const int64_t workers = fcl_scan_is_light(p) ? min64(ceil_div(policy->walk.least_bytes, bytes),
                                                         policy->walk.most_workers)
                                                 : 1;
    return (fcl_scan_program){SCAN_WALK,
                              .items = choose_items(p),
                              .depth = ahead,
                              .ahead = ahead,
                              .workers = (int)workers,
                              .kept_rank = workers > 1 ? fcl_scan_kept_rank(p) : 0,
                              .in_step = splits_sectors(p)};
}

foldcl_status fcl_plan_scan_walk(fcl_planner *p)
{
    const fcl_scan_policy *policy = fcl_scan_policy_of(p->traits);
    fcl_scan_program *program = &fcl_scan_detail_of(p)->program;
    TRY(fcl_plan_scan_access(p, p->forced.vector ? p->forced.vector : choose_vector(p)));
    if (!p->model)
        *program = choose_program(p);
    fcl_lay_out_scan(p);

    const int64_t items = (int64_t)p->traits->compute_units * policy->walk.items_per_unit;
    const int64_t wanted = min64(items / p->workers, p->request->length / policy->walk.least_rows);
    fcl_scan_splits splits;
    TRY(fcl_settle_scan_splits(p, fcl_has_enough_columns(p) ? 1 : wanted, program->ahead, 1,
                               &splits));
    const fcl_scan_groups summarising = {ceil_div(p->workers, program->items), 1, program->items,
                                         TEAM_BYTES(program->items, p->recipe->state_bytes)};
    if (splits.count > 1 && summarising.local_bytes > fcl_local_budget(p->traits))
        return UNSUPPORTED(p->error, "the states of a group of %d do not fit in local memory",
                           program->items);
    const fcl_scan_groups scanning = {
        ceil_div(p->workers, (int64_t)program->items * program->workers), 1, 1};
    fcl_add_scan_launches(p, "scan_columns", scanning, summarising, splits);
    return FOLDCL_OK;
}
