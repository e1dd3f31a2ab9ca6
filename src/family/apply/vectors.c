#include "family/apply/vectors.h"

#include "plan/access.h"
#include "plan/states.h"

int fcl_widest_vector(const fcl_planner *p)
{
    const int64_t result_bytes = (int64_t)foldcl_dtype_size(fcl_target(p->request, 0)->dtype);
    const int64_t bytes =
        p->policy->aligns ? max64(p->element_bytes, result_bytes) : p->element_bytes;
    const int most = p->traits->quirks.small_blocks      ? 2
                     : fcl_has_complex_input(p->request) ? 8
                                                         : 16;
    return (int)clamp64(p->policy->load_bytes / bytes, 1, most);
}

int fcl_aligned_vector(const fcl_planner *p)
{
    const fcl_problem *problem = p->problem;
    const fcl_axis *dense = p->kept_is_inner ? &problem->kept[0] : fcl_run_of(p);
    if (!p->policy->aligns)
        return fcl_widest_vector(p);
    if (dense->stride != 1)
        return 1;
    int64_t bits = fcl_widest_vector(p) | max64(p->alignment, 1);
    for (int a = 0; a < problem->kept_rank + problem->reduced_rank; a++) {
        const int reduced = a - problem->kept_rank;
        const fcl_axis *axis = reduced < 0 ? &problem->kept[a] : &problem->reduced[reduced];
        if (axis != dense)
            bits |= axis->stride | (dense->out[0] == 1 ? axis->out[0] : 0);
    }
    return (int)(bits & -bits);
}

bool fcl_is_lean_form(const fcl_planner *p)
{
    const fcl_request *request = p->request;
    return request->form && request->named_count == 1 && !request->where &&
           !request->slots->skip_nan && fcl_is_real(request->views[0].dtype) &&
           p->element_bytes >= 2 && fcl_real_bits(request->slots, p->traits) == 32 &&
           !p->traits->quirks.few_registers && !p->traits->quirks.small_blocks;
}

bool fcl_straddles_sectors(const fcl_planner *p)
{
    const int64_t elements = p->kept_is_inner ? fcl_run_of(p)->stride : p->request->length;
    return elements * p->element_bytes % 32 != 0;
}

bool fcl_has_other_rows(const fcl_planner *p)
{
    bool has = false;
    for (int i = 0; i < p->request->given_count; i++)
        has |= i != p->problem->lead && fcl_run_of(p)->in[i] != 0;
    return has;
}

bool fcl_any_overreads(const fcl_request *request, const fcl_recipe *recipe)
{
    bool does = false;
    for (int i = 0; i < request->input_count; i++)
        does |= recipe->reader[i]->overreads;
    return does;
}

foldcl_status fcl_plan_vector(fcl_planner *p, int vector, fcl_reading reading)
{
    const foldcl_choices *asked = &p->request->choices;
    const bool across = p->recipe->columns > 1;
    p->forced.vector = asked->vector ? asked->vector : vector;
    if (asked->output_vectors == FOLDCL_ON)
        p->forced.vector = (int)max64(p->forced.vector, 2);
    else if (!asked->output_vectors && p->forced.vector > 1)
        p->forced.output_vectors = across || p->kept_is_inner ? FOLDCL_ON : FOLDCL_OFF;
    *p->recipe = (fcl_recipe){.lead = p->recipe->lead};
    const foldcl_status status = fcl_plan_access(p, reading);
    p->forced.vector = asked->vector;
    p->forced.output_vectors = asked->output_vectors;
    return status;
}

void fcl_note_strides(const fcl_planner *p, fcl_apply_detail *d)
{
    for (int i = 0; i < fcl_places(p->request); i++) {
        const int64_t stride = fcl_stride_in(p, fcl_run_of(p), i);
        d->unit_strides |= (stride == 1) << i;
        d->zero_strides |= (stride == 0) << i;
    }
}

void fcl_add_strides(const fcl_outline *o, const fcl_apply_detail *d)
{
    fcl_define_number(o, "UNIT_STRIDES", d->unit_strides);
    fcl_define_number(o, "ZERO_STRIDES", d->zero_strides);
    fcl_include(o, "family/apply/strides.cl");
}
