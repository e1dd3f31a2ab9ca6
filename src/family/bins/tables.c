#include "family/bins/tables.h"

#include "plan/launch.h"
#include "plan/local.h"

/* The most tables that scratch holds, and that are less work to merge than the slices are to read.
 */
static int64_t most_tables(const fcl_binner *b)
{
    const fcl_request *request = b->p->request;
    const int64_t fitting = b->budget / (b->cells * b->p->recipe->state_bytes);
    return max64(min64(fitting, request->length / (2 * request->per_slice)), 1);
}

/* A table that has left the core's own cache takes too long to warm for a core to have several. */
static int64_t wanted_items(const fcl_binner *b)
{
    return (int64_t)b->p->traits->compute_units *
           (b->detail->prefetches ? 1 : b->policy->tables.items_per_unit);
}

bool fcl_choose_tables(fcl_binner *b)
{
    const fcl_planner *p = b->p;
    const fcl_bins_policy *policy = b->policy;
    fcl_bins_detail *detail = b->detail;
    const int64_t fitting =
        fcl_local_budget(p->traits) / (p->request->per_slice * p->recipe->state_bytes);
    const int64_t least = min64(policy->tables.least_local_items, p->traits->max_group);
    detail->has_local_tables = least && fitting >= least;
    fcl_team *team = &detail->team;
    *team = fcl_bins_team(b, detail->has_local_tables ? min64(floor_pow2(fitting), policy->items)
                                                      : policy->items);
    /* Lanes that shared a row of a table in scratch would each write to a line of their own. */
    const int64_t most_lanes = detail->has_local_tables ? floor_pow2(most_tables(b)) : 1;
    if (team->lanes > most_lanes) {
        const int64_t teams =
            min64(floor_pow2(team->group_size) / most_lanes, ceil_pow2(p->workers));
        *team = (fcl_team){teams * most_lanes, most_lanes, p->kept_is_inner ? teams : 1};
    }
    detail->prefetches =
        policy->tables.prefetched_from && !p->kept_is_inner &&
        p->request->per_slice * p->recipe->state_bytes >= policy->tables.prefetched_from;
    const int64_t items = saturating_mul(p->workers, most_tables(b));
    const bool fills_groups = detail->has_local_tables || p->workers >= policy->most_across;
    return p->request->length <= policy->tables.short_up_to * (fills_groups ? most_tables(b) : 1) ||
           (fills_groups && items >= wanted_items(b) / 4);
}

foldcl_status fcl_plan_tables(fcl_binner *b)
{
    fcl_planner *p = b->p;
    fcl_bins_detail *detail = b->detail;
    const fcl_team *team = &detail->team;
    detail->method = BY_TABLES;
    fcl_lay_out_bins(b);
    /* A job is worth starting only for so much input. */
    const int64_t job_bytes = b->traits.cpu ? p->policy->job_bytes : 0;
    const int64_t items =
        job_bytes ? clamp64(p->input_bytes / job_bytes, 1, wanted_items(b)) : wanted_items(b);
    const int64_t rounds = p->kept_is_inner ? min64(b->policy->tables.panel, p->workers)
                           : job_bytes      ? max64(p->workers / (16 * items), 1)
                                            : 1;
    const int64_t wanted = ceil_div(items, ceil_div(p->workers, rounds) * team->lanes);
    TRY(fcl_split_bins(
        b, min64(max64(wanted, b->traits.cpu ? 0 : fcl_least_splits(p, fcl_lane_steps(b))),
                 most_tables(b) / team->lanes)));
    int64_t tables = detail->splits * team->lanes;
    fcl_add_area(b, tables, b->cells * p->recipe->state_bytes);
    if (!detail->has_local_tables)
        fcl_add_jobs(b, "clear_states", tables * b->cells, tables);
    fcl_add_reading(b, "fill_tables", p->workers, rounds,
                    detail->has_local_tables
                        ? team->group_size * p->request->per_slice * p->recipe->state_bytes
                        : 0);
    for (; !b->traits.cpu && tables > FAN; tables = ceil_div(tables, FAN))
        fcl_add_jobs(b, "merge_tables", ceil_div(tables, FAN) * b->cells, tables);
    fcl_add_jobs(b, "finish_cells", b->cells, tables);
    return FOLDCL_OK;
}

void fcl_add_tables(const fcl_outline *o)
{
    fcl_define_number(o, "LOCAL_TABLES",
                      DETAIL_OF(const fcl_bins_detail, o->schedule)->has_local_tables);
    fcl_define_number(o, "PREFETCHES", DETAIL_OF(const fcl_bins_detail, o->schedule)->prefetches);
    fcl_include(o, "family/bins/tables.cl");
    fcl_add_walk(o);
    fcl_include(o, "family/bins/fill.cl");
}
