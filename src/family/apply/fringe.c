#include "family/apply/fringe.h"

#include "family/apply/vectors.h"

/* Whether each row of results starts as far from an aligned address as its elements do. */
static bool results_line_up(const fcl_planner *p, int vector)
{
    bool do_so = p->alignment >= vector && fcl_run_of(p)->stride == 1 && fcl_run_of(p)->out[0] == 1;
    for (const fcl_axis *a = p->problem->kept; a < p->problem->kept + p->problem->kept_rank; a++)
        do_so = do_so && (a->out[0] - a->stride) % vector == 0;
    return do_so;
}

/* Only for the named forms. Operators could neither count a block that has one, nor take an empty
 * vector. */
bool fcl_wants_fringe(const fcl_planner *p, const fcl_apply_policy *policy, int aligned)
{
    const foldcl_choices *f = &p->forced;
    const int vector = f->vector ? f->vector : fcl_widest_vector(p);
    const bool along_rows = f->layout <= FOLDCL_LAYOUT_ROWS && f->output_vectors != FOLDCL_ON;
    const int from_length =
        p->element_bytes >= 4
            ? policy->fringe.wide_from_length
            : policy->fringe.from_length[fcl_has_other_rows(p)][2 * aligned == vector];
    return policy->teams && p->request->form && along_rows && aligned < vector &&
           p->request->length >= from_length && results_line_up(p, vector);
}

/* Each end has a margin, and less than a whole vector. */
static int most_elements(const fcl_planner *p, const fcl_apply_detail *d)
{
    return 2 * (d->margin + p->recipe->vector - 1);
}

int fcl_cut_fringe(fcl_planner *p, const fcl_apply_policy *policy, fcl_apply_detail *d)
{
    const int vector = p->recipe->vector;
    /* At any other offset, the results would not line up. */
    p->schedule->alignment[p->problem->lead] = vector;
    d->margin = fcl_any_overreads(p->request, p->recipe) ? vector : 0;
    p->run_vectors = (p->request->length - (2 * d->margin + vector - 1)) / vector;
    return (int)ceil_div(most_elements(p, d), min64(policy->fringe.lane_elements, vector));
}

void fcl_share_fringe(const fcl_planner *p, const fcl_apply_detail *d, int64_t lanes)
{
    p->recipe->fringe = (int)ceil_div(most_elements(p, d), lanes);
}
