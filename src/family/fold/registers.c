#include "family/fold/registers.h"

#include "family/fold/policy.h"
#include "plan/states.h"

static int for_many_runs(const fcl_planner *p, const fcl_fold_policy *policy)
{
    const fcl_recipe *r = p->recipe;
    const bool many_runs = !r->stage.items && !r->one_run && r->columns == 1 && !r->peels;
    const int state = fcl_state_weight(p, r->width);
    const bool fits = state > policy->registers.state_above &&
                      state <= policy->registers.state_up_to &&
                      r->vector * r->unroll <= policy->registers.most_block;
    return fcl_element(p->request) == FOLDCL_F16 && many_runs && fits ? policy->registers.most : 0;
}

static int for_single_elements(const fcl_planner *p, const fcl_fold_policy *policy)
{
    const fcl_request *request = p->request;
    const fcl_recipe *r = p->recipe;
    const fcl_slot *slot = request->slots;
    const bool is_plain = !slot->skip_nan && r->index_bits == 32 && r->offset_bits == 32;
    const bool in_singles = r->vector == 1 && r->unroll == policy->single_elements.unroll &&
                            r->width == 1 && !r->whole_slices;
    if (!is_plain || !in_singles || !fcl_is_real(slot->element) ||
        !fcl_slot_fields(slot, r->index_bits).guard)
        return 0;
    for (size_t i = 0; i < COUNT_OF(policy->single_elements.limits); i++) {
        const fcl_register_limit *limit = &policy->single_elements.limits[i];
        if (limit->op == (slot->op == FOLDCL_STD ? FOLDCL_VAR : slot->op) &&
            limit->element_bytes == p->element_bytes && limit->staged == (r->stage.items > 0))
            return limit->registers;
    }
    return 0;
}

void fcl_limit_registers(const fcl_planner *p)
{
    const fcl_fold_policy *policy = fcl_fold_policy_of(p->traits);
    if (!p->request->has_code && p->request->slot_count == 1)
        p->recipe->registers = (int)max64(for_many_runs(p, policy), for_single_elements(p, policy));
}
