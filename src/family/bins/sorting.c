#include "family/bins/sorting.h"

#include "plan/launch.h"

/* They have a bit each in a word. */
#define MOVING_ITEMS 32

/* Beside its state, an element has an entry in two lists, and a byte of the digits' counts. */
#define ELEMENT_BYTES 17

static void add_groups(fcl_binner *b, const char *kernel, int64_t groups, int64_t items,
                       int64_t words, int digit)
{
    items = min64(items, b->p->traits->max_group);
    const fcl_team team = {items, items, 1};
    fcl_add_launch(b->p, kernel, &team, groups, 1, 1, 0)->local_bytes = 4 * (words + items);
    fcl_note_step(b, digit, false);
}

/* The tiles that each turn takes. */
static int64_t choose_jobs(const fcl_binner *b)
{
    const fcl_planner *p = b->p;
    const int64_t all = max64(b->detail->all_jobs, 1);
    if (p->model)
        return min64(b->detail->common.jobs, all);
    const int64_t fitting = clamp64(b->budget / (p->recipe->state_bytes + ELEMENT_BYTES), STRETCH,
                                    b->policy->sorting.most_elements);
    return ceil_div(all, max64(ceil_div(all, fitting / p->recipe->unroll), p->forced.splits));
}

void fcl_plan_sorting(fcl_binner *b)
{
    fcl_planner *p = b->p;
    fcl_schedule *schedule = p->schedule;
    fcl_bins_detail *detail = b->detail;
    bins_t *common = &detail->common;
    detail->method = BY_SORTING;
    detail->has_local_tables = false;
    detail->team = (fcl_team){min64(b->policy->job_items, p->traits->max_group), 1, 1};
    fcl_lay_out_bins(b);
    detail->all_jobs = (int64_t)schedule->geometry.tiles * p->workers;
    common->jobs = choose_jobs(b);
    const int64_t elements = common->jobs * p->recipe->unroll,
                  stretches = ceil_div(elements, STRETCH);
    const int bits = (int)max64(floor_log2(ceil_pow2(b->cells)), 1),
              passes = (int)ceil_div(bits, b->policy->sorting.digit_bits);
    common->digit_bits = (uint32_t)ceil_div(bits, passes);
    common->sorted_list = (uint32_t)passes - 1;
    const int64_t digits = INT64_C(1) << common->digit_bits;
    fcl_add_area(b, b->cells, p->recipe->state_bytes);
    common->area_at[0] = fcl_add_area(b, elements, p->recipe->state_bytes);
    common->area_at[1] = fcl_add_area(b, elements, 8);
    common->area_at[2] = fcl_add_area(b, elements, 8);
    /* With fewer cells, a shorter shape may yet have larger digits. */
    common->area_at[3] = fcl_add_area(b, 1 + ((stretches + 1) << b->policy->sorting.digit_bits), 4);

    fcl_add_jobs(b, "clear_states", b->cells, 1);
    schedule->loop.first = schedule->launch_count;
    fcl_add_jobs(b, "list_runs", common->jobs, 0);
    for (int pass = 0; pass < passes; pass++) {
        add_groups(b, "count_digits", stretches, b->policy->job_items, digits, pass);
        add_groups(b, "add_up_digits", digits, b->policy->job_items, 0, pass);
        add_groups(b, "move_entries", stretches, MOVING_ITEMS, 2 * digits, pass);
    }
    int64_t span = 1;
    for (; span * FAN * 4 < elements; span *= FAN)
        fcl_add_jobs(b, "merge_spans", ceil_div(elements, span * FAN), span);
    fcl_add_jobs(b, "merge_cells", elements, span);
    schedule->loop.end = schedule->launch_count;
    schedule->loop.turns = ceil_div(detail->all_jobs, common->jobs);
    fcl_add_jobs(b, "finish_cells", b->cells, 1);
    schedule->chosen.splits = (int)clamp64(schedule->loop.turns, 1, INT32_MAX);
    schedule->why_splits = p->forced.splits ? "forced" : "turns, each of which fits in scratch";
}

void fcl_add_sorting(const fcl_outline *o)
{
    fcl_include(o, "family/bins/runs.cl");
    fcl_add_walk(o);
    fcl_include(o, "family/bins/sort.cl");
    fcl_include(o, "family/bins/sorted.cl");
}
