#include "family/scan/strips.h"

#include "family/scan/common.h"

/* A strip's components lie at different places in their slices, which an operator cannot be told.
 * Nor would the result at a left-out element always have the same bits as the one before. */
static bool takes_strips(const fcl_request *request, const fcl_slot *slot)
{
    const fcl_operator *op = fcl_operator_of(slot->op);
    const bool needs_length = op->averages ||
                              (op->takes_correction && !fcl_is_real(slot->element)) ||
                              (op->selects && request->exclusive);
    const bool is_plain = !slot->own && !slot->exact && !fcl_is_complex(slot->element) &&
                          !fcl_is_complex(slot->dtype);
    return is_plain && !needs_length && !slot->indexed && !slot->masked && !slot->skip_nan;
}

static int strip_vector(const fcl_planner *p)
{
    return p->element_bytes >= 8 ? 8 : 16;
}

bool fcl_suits_scan_strips(const fcl_planner *p)
{
    const fcl_request *request = p->request;
    const int64_t columns = fcl_scan_columns(p);
    bool suits = p->traits->cpu && !fcl_forces_any(request) && !request->aux_count &&
                 !request->from_state && !fcl_has_complex_input(request) &&
                 !fcl_scan_stands_once(p) && columns < strip_vector(p) &&
                 request->length * columns <= INT32_MAX / 2 && fcl_scan_is_flat(p, columns, 1);
    for (int s = 0; s < request->slot_count; s++)
        suits = suits && takes_strips(request, &request->slots[s]);
    return suits;
}

/* The kit sees all the elements as the columns of one row. */
static foldcl_status plan_access(fcl_planner *p)
{
    const fcl_problem *problem = p->problem;
    fcl_problem *flat = &p->grouped;
    *flat = *problem;
    flat->kept_rank = 1;
    flat->kept[0] = (fcl_axis){.size = p->request->outputs * p->request->length, .stride = 1};
    for (int i = 0; i < p->request->input_count; i++)
        flat->kept[0].in[i] = 1;
    p->problem = flat;
    const foldcl_status status = fcl_plan_scan_access(p, strip_vector(p));
    p->problem = problem;
    return status;
}

foldcl_status fcl_plan_scan_strips(fcl_planner *p)
{
    const fcl_scan_policy *policy = fcl_scan_policy_of(p->traits);
    const int64_t columns = fcl_scan_columns(p), vector = strip_vector(p),
                  units = p->traits->compute_units;
    fcl_scan_detail_of(p)->program = (fcl_scan_program){SCAN_STRIPS, .items = 1, .depth = 1,
                                                        .across = (int)columns, .rolled = true};
    TRY(plan_access(p));
    p->workers = p->request->outputs / columns;
    fcl_lay_out_scan(p);
    p->recipe->ragged = p->recipe->shifts_states = true;

    fcl_scan_splits splits;
    const int64_t jobs = fcl_scan_jobs(p);
    TRY(fcl_settle_scan_splits(p, fcl_scan_splits_for(p, p->workers), vector, 1, &splits));
    /* Then every job starts as far into a strip as the first does. */
    const int64_t step = p->workers >= vector * units * policy->panels.jobs_per_unit ? vector : 1;
    const int64_t rounds =
        splits.count > 1 ? 1 : min64(ceil_div(p->workers, jobs * step) * step, 1 << 30);
    const fcl_scan_groups groups = {ceil_div(p->workers, rounds), rounds, 1};
    fcl_add_scan_launches(p, "scan_strips", groups, groups, splits);
    return FOLDCL_OK;
}
