/* Random views with short inner axes, which a GPU's plans stage and a CPU's transpose.
 * FOLDCL_TEST_SEED and FOLDCL_TEST_TRIALS choose the seeds. */
#include "pure.h"

static int64_t small_size(uint64_t *state)
{
    const int kind = random_below(state, 5);
    return kind < 3    ? 2 + kind
           : kind == 3 ? 8 << random_below(state, 3)
                       : 5 + random_below(state, 70);
}

/* Short axes in any order, and one that is long enough to make a dozen boxes or more. */
static trial_t random_view(uint64_t seed, int64_t bytes)
{
    static const foldcl_dtype dtypes[] = {FOLDCL_U8, FOLDCL_F16, FOLDCL_F32, FOLDCL_I16,
                                          FOLDCL_I64};
    uint64_t state = seed;
    trial_t t = {dtypes[seed % COUNT_OF(dtypes)], 2 + random_below(&state, 4), .seed = seed,
                 .data = DATA_TIES, .strided = true};
    const int longest = random_below(&state, 2) ? 0 : random_below(&state, t.rank);
    int64_t count = bytes / (int64_t)foldcl_dtype_size(t.dtype), step = 1;
    for (int axis = 0; axis < t.rank; axis++) {
        t.shape[axis] = axis == longest ? 1 : min64(small_size(&state), max64(count / 8, 1));
        count /= t.shape[axis];
    }
    t.shape[longest] = count + 1;
    for (int axis = t.rank - 1; axis >= 0; axis--) {
        const int oddity = random_below(&state, 12);
        step += oddity == 0 ? 1 + random_below(&state, 50) / (axis == t.rank - 1 ? 20 : 1) : 0;
        t.strides[axis] = oddity == 1 ? -step : step;
        step *= t.shape[axis];
    }
    t.axes = 1 + (uint32_t)random_below(&state, (int)max64((1 << t.rank) - 2, 1));
    t.padding = random_below(&state, 3) ? 0 : random_below(&state, 16);
    t.results = random_below(&state, 4) ? RESULTS_DENSE : (trial_results)random_below(&state, 4);
    return t;
}

static bool takes_special_path(foldcl_context *context, const trial_t *trial)
{
    const fcl_recipe *r = &planned(*trial, &context->traits, NULL)->schedule.recipe;
    return r->stage.items || r->transposed || r->grouped || r->spans_runs;
}

static void run_seeds(foldcl_context *context, int64_t first, void (*dress)(trial_t *trial))
{
    const fcl_traits *traits = &context->traits;
    if (traits->quirks.small_blocks || (traits->cpu && traits->quirks.slow_on_transposes))
        skip_because("this driver would take minutes to compile such large blocks");
    const int64_t bytes =
        1000 * (traits->cpu ? 40 : traits->compute_units * min64(traits->max_group, 128));
    const int64_t count = setting("FOLDCL_TEST_TRIALS", 4);
    first = setting("FOLDCL_TEST_SEED", first);
    for (int64_t seed = first, done = 0; done < count; seed++) {
        assert_in_range(seed - first, 0, 30 * count);
        trial_t trial = random_view((uint64_t)seed, bytes);
        dress(&trial);
        if (takes_special_path(context, &trial)) {
            expect(context, trial);
            done++;
        }
    }
}

static void without_indices(trial_t *t)
{
    *t = with(*t, {FOLDCL_SUM});
}

static void with_indices(trial_t *t)
{
    *t = with(*t, {FOLDCL_ARGMAX});
}

static void with_other_operators(trial_t *t)
{
    const trial_output outputs[] = {
        {FOLDCL_VAR, FOLDCL_F32},         {FOLDCL_MIN, .skip_nan = true},
        {FOLDCL_LOGSUMEXP, FOLDCL_F32},   {FOLDCL_MEAN, FOLDCL_F32, .skip_nan = true},
        {FOLDCL_NORM2, FOLDCL_F32},       {FOLDCL_MAXABS, .indices = FOLDCL_I64},
        {FOLDCL_ARGMIN, .skip_nan = true}};
    *t = with(*t, outputs[t->seed % COUNT_OF(outputs)]);
    t->data = t->seed % 2 ? DATA_SPECIAL : DATA_OFFSET;
    t->way = t->seed % 3 ? BY_PLAN : BY_STATES;
}

static void with_a_map(trial_t *t)
{
    *t = with(*t, {FOLDCL_SUM});
    const trial_operand operands[] = {
        {.padding = 1}, {FOLDCL_U8}, {FOLDCL_F16, .broadcast = t->axes}, {.broadcast = ~t->axes}};
    t->map = MAP_DOT;
    t->operands[0] = operands[t->seed % COUNT_OF(operands)];
}

static void any_view_is_summed(void **state)
{
    run_seeds(*state, 0, without_indices);
}

static void any_view_keeps_its_indices(void **state)
{
    run_seeds(*state, 10000, with_indices);
}

static void special_values_reach_every_kind_of_state(void **state)
{
    run_seeds(*state, 30000, with_other_operators);
}

static void maps_take_whole_and_broadcast_inputs(void **state)
{
    run_seeds(*state, 20000, with_a_map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_is_summed),
        cmocka_unit_test(any_view_keeps_its_indices),
        cmocka_unit_test(special_values_reach_every_kind_of_state),
        cmocka_unit_test(maps_take_whole_and_broadcast_inputs),
    };
    return cmocka_run_group_tests_name("as a GPU", tests, open_as_gpu, close_context) +
           cmocka_run_group_tests_name("as itself", tests, open_context, close_context);
}
