/* Makes a random trial with features into one of an apply. */
#include "random_trial.h"

static foldcl_dtype any_real(uint64_t *state, bool fp64)
{
    static const foldcl_dtype reals[] = {FOLDCL_F16, FOLDCL_BF16,   FOLDCL_F32,
                                         FOLDCL_F32, FOLDCL_F8E4M3, FOLDCL_F64};
    return reals[random_below(state, (int)COUNT_OF(reals) - !fp64)];
}

/* The trials' own arithmetic is in f32, and on reals. */
static void leave_out_what_cannot_apply(uint64_t *family, trial_t *trial, bool fp64)
{
    const bool was_complex = is_complex(trial->dtype);
    trial->dtype = was_complex || one_in(family, 2) ? any_real(family, fp64) : trial->dtype;
    trial->map = was_complex || trial->map == MAP_EIGHT ? MAP_NONE : trial->map;
    for (trial_output *o = trial->outputs; o < trial->outputs + trial->output_count; o++) {
        o->of = was_complex || o->of == MAP_EIGHT ? MAP_NONE : o->of;
        if (o->op == FOLDCL_TOPK || o->op == FOLDCL_PROD)
            *o = (trial_output){FOLDCL_MAX};
        o->dtype = FOLDCL_DTYPE_NONE;
        o->exact = o->exact && trial->dtype == FOLDCL_F32 && !trial->map && !o->of;
    }
    trial->way = trial->way == BY_STATES ? BY_CALL : trial->way;
    if (trial->choices.merge == FOLDCL_MERGE_EACH_STEP)
        trial->choices.merge = FOLDCL_MERGE_AT_END;
    if (one_in(family, 2))
        trial->choices = (foldcl_choices){0};
}

static void add_form(uint64_t *family, uint64_t *member, trial_t *trial, bool fp64)
{
    static const double epsilons[] = {0, 0, 0, FOLDCL_NO_EPS, 1e-20, 0.5, 3e7};
    trial_apply *a = &trial->apply;
    a->form = (foldcl_form)(FOLDCL_SOFTMAX + random_below(family, 5));
    trial->output_count = 0;
    trial->outputs[0] = (trial_output){0};
    a->skip_nan = one_in(family, 5);
    a->weight = (a->form == FOLDCL_LAYER_NORM || a->form == FOLDCL_RMS_NORM) && !one_in(family, 3);
    a->bias = a->form == FOLDCL_LAYER_NORM && one_in(family, 2);
    a->eps = a->form >= FOLDCL_LAYER_NORM ? epsilons[random_below(family, COUNT_OF(epsilons))] : 0;
    trial->operands[OPERAND_WEIGHT].dtype = any_real(family, fp64);
    trial->operands[OPERAND_BIAS].dtype = any_real(family, fp64);
    if (!trial->map && is_real(trial->dtype) && one_in(member, 3))
        trial->data = (data_kind)(DATA_WIDE + random_below(member, DATA_KINDS - DATA_WIDE));
}

static void add_then(uint64_t *family, trial_t *trial)
{
    trial->apply.then = THEN_OFFSET;
    trial->dtype =
        !is_real(trial->dtype) && foldcl_dtype_size(trial->dtype) > 2 ? FOLDCL_I16 : trial->dtype;
    trial_output *first = trial->outputs, *last = first + trial->output_count - 1;
    if (one_in(family, 4)) {
        trial->apply.then = THEN_QUANTISE;
        *first = (trial_output){FOLDCL_MAXABS};
    } else if (last > first && one_in(family, 3)) {
        trial->apply.then = THEN_STANDARDISE;
        *first = (trial_output){FOLDCL_MEAN};
        *last = (trial_output){FOLDCL_STD};
    }
    for (trial_output *o = first; o <= last; o++) {
        if (o->own || o->doubled || one_in(family, 2))
            continue;
        o->no_values = o->no_indices = true;
        o->indices = FOLDCL_DTYPE_NONE;
    }
}

static bool can_be_in_place(const trial_t *trial)
{
    bool can = is_real(trial->dtype) && !trial->apply.dtype && !trial->varies;
    for (int axis = 0; trial->strided && axis < trial->rank; axis++)
        can = can && trial->strides[axis] != 0;
    return can;
}

trial_t random_apply_trial(uint64_t seed, bool fp64, int64_t largest)
{
    uint64_t family = seed / TRIALS_PER_FAMILY * 11, member = seed * 13;
    trial_t trial = random_feature_trial(seed, fp64, largest);
    leave_out_what_cannot_apply(&family, &trial, fp64);
    if (one_in(&family, 3))
        add_then(&family, &trial);
    else
        add_form(&family, &member, &trial, fp64);
    trial.apply.dtype = one_in(&family, 3)    ? any_real(&family, fp64)
                        : one_in(&family, 12) ? FOLDCL_I8
                                              : 0;
    /* Most applies are along dense rows. */
    if (!trial.lengths && one_in(&member, 2)) {
        trial.strided = false;
        trial.axes = 1U << (trial.rank - 1);
        trial.results = RESULTS_DENSE;
    }
    trial.apply.in_place = can_be_in_place(&trial) && one_in(&member, 3);
    trial.stream.max_memory *= 2;
    return trial;
}
