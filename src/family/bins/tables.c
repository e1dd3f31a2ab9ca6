#include "family/bins/tables.h"

#include "plan/kit.h"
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

/* The slices that a job on a CPU reads side by side. */
static int64_t panel_slices(const fcl_binner *b)
{
    return b->detail->bins_are_inner ? 1 : min64(b->policy->tables.panel, b->p->workers);
}

static int64_t bytes_of_table(const fcl_planner *p)
{
    return p->request->per_slice * p->recipe->state_bytes;
}

/* As many as stay in the nearest cache, and are little work to merge beside what they take in. */
static int choose_copies(const fcl_binner *b)
{
    const fcl_planner *p = b->p;
    const fcl_request *request = p->request;
    const fcl_bins_policy *policy = b->policy;
    const int64_t at_once = panel_slices(b) > 1 ? PANEL_TILES / panel_slices(b) * p->recipe->unroll
                                                : p->policy->job_bytes / p->element_bytes;
    const int64_t fitting =
        min64(policy->copies.most_bytes, fcl_local_budget(p->traits)) / bytes_of_table(p);
    const int64_t worth = min64(request->length, at_once) /
                          max64(policy->copies.elements_each * request->per_slice, 1);
    return (int)floor_pow2(min64(min64(fitting, worth), p->recipe->unroll));
}

/* Whether a table is too large for a core's own cache. */
static bool is_far(const fcl_binner *b)
{
    return b->detail->scatter == SCATTER_WAITING &&
           bytes_of_table(b->p) >= b->policy->waiting.far_from_bytes;
}

static void choose_scatter(fcl_binner *b)
{
    const fcl_planner *p = b->p;
    const fcl_bins_policy *policy = b->policy;
    const bool gains = p->recipe->state_bytes >= policy->waiting.from_state_bytes ||
                       bytes_of_table(p) >= policy->waiting.far_from_bytes;
    const bool waits = b->traits.cpu && gains && b->detail->bins_are_inner &&
                       p->request->length >= policy->waiting.from_elements;
    b->detail->copies = choose_copies(b);
    b->detail->scatter = b->detail->copies > 1 ? SCATTER_COPIES
                         : waits               ? SCATTER_WAITING
                                               : SCATTER_AT_ONCE;
}

/* A table that has left the core's own cache takes too long to warm for a core to have several. */
static int64_t wanted_items(const fcl_binner *b)
{
    return (int64_t)b->p->traits->compute_units *
           (is_far(b) ? 1 : b->policy->tables.items_per_unit);
}

bool fcl_choose_tables(fcl_binner *b)
{
    const fcl_planner *p = b->p;
    const fcl_bins_policy *policy = b->policy;
    fcl_bins_detail *detail = b->detail;
    const int64_t fitting = fcl_local_budget(p->traits) / bytes_of_table(p);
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
    choose_scatter(b);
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
    const int64_t rounds = !detail->bins_are_inner ? panel_slices(b)
                           : job_bytes             ? max64(p->workers / (16 * items), 1)
                                                   : 1;
    const int64_t wanted = ceil_div(items, ceil_div(p->workers, rounds) * team->lanes);
    TRY(fcl_split_bins(
        b, min64(max64(wanted, b->traits.cpu ? 0 : fcl_least_splits(p, fcl_lane_steps(b))),
                 most_tables(b) / team->lanes)));
    int64_t tables = detail->splits * team->lanes;
    fcl_add_area(b, tables, b->cells * p->recipe->state_bytes);
    if (!detail->has_local_tables)
        fcl_add_jobs(b, "clear_states", tables * b->cells, tables);
    const int64_t local_tables = detail->has_local_tables            ? team->group_size
                                 : detail->scatter == SCATTER_COPIES ? detail->copies
                                                                     : 0;
    fcl_add_reading(b, "fill_tables", p->workers, rounds, local_tables * bytes_of_table(p));
    for (; !b->traits.cpu && tables > FAN; tables = ceil_div(tables, FAN))
        fcl_add_jobs(b, "merge_tables", ceil_div(tables, FAN) * b->cells, tables);
    fcl_add_jobs(b, "finish_cells", b->cells, tables);
    return FOLDCL_OK;
}

void fcl_add_tables(const fcl_outline *o)
{
    static const char *const scatters[] = {
        [SCATTER_AT_ONCE] = "family/bins/tables/at_once.cl",
        [SCATTER_WAITING] = "family/bins/tables/waiting.cl",
        [SCATTER_COPIES] = "family/bins/tables/copies.cl",
    };
    const fcl_bins_detail *detail = DETAIL_OF(const fcl_bins_detail, o->schedule);
    fcl_define_number(o, "LOCAL_TABLES", detail->has_local_tables);
    fcl_define_number(o, "BINS_ARE_INNER", detail->bins_are_inner);
    fcl_define_number(o, "COPIES", detail->copies);
    fcl_define_arrays(o, "EACH_TAKEN_ARRAY", o->request->slot_count);
    fcl_include(o, "family/bins/tables/table.cl");
    fcl_include(o, scatters[detail->scatter]);
    fcl_include(o, "family/bins/tables/taker.cl");
    fcl_add_walk(o);
    fcl_include(o, "family/bins/tables/fill.cl");
}
