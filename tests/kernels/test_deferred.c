/* Random shapes with a long outer reduced axis, whose inner ones are deferred. On a CPU they are
 * read as columns in streams. FOLDCL_TEST_SEED and FOLDCL_TEST_TRIALS choose the seeds. */
#include "family/fold/detail.h"
#include "pure.h"

/* Up to four short axes inside a long one, and sometimes another outside it. */
static trial_t random_shape(uint64_t seed, int64_t bytes)
{
    static const foldcl_dtype dtypes[] = {FOLDCL_F32, FOLDCL_U8, FOLDCL_F16, FOLDCL_I32,
                                          FOLDCL_I16};
    uint64_t state = seed;
    const int longest = random_below(&state, 3) == 0;
    trial_t t = {dtypes[seed % COUNT_OF(dtypes)], longest + 3 + random_below(&state, 3),
                 .seed = seed, .data = DATA_TIES};
    int64_t others = 1;
    for (int axis = 0; axis < t.rank; axis++) {
        t.shape[axis] = axis == longest ? 1 : 2 + random_below(&state, others < 12 ? 9 : 2);
        others *= t.shape[axis];
    }
    t.shape[longest] = max64(bytes / others, 2500) + random_below(&state, 50);
    t.axes = 1U << longest | (uint32_t)random_below(&state, 1 << t.rank);
    t.padding = random_below(&state, 2) ? 0 : random_below(&state, 16);
    t.results = (trial_results)random_below(&state, 4);
    return t;
}

static bool is_deferred(foldcl_context *context, trial_t trial)
{
    /* Only a device can tell the size of an own state. */
    trial.outputs[0].own = OWN_NONE;
    const pure_t *p = planned(trial, &context->traits, NULL);
    return DETAIL_OF(const fcl_fold_detail, &p->schedule)->defers;
}

static void run_seeds(foldcl_context *context, int64_t first, void (*dress)(trial_t *trial))
{
    if (context->traits.quirks.most_turns)
        skip_because("nothing is deferred where loops are cut short");
    const int64_t bytes =
        (context->traits.cpu ? 2 : context->traits.compute_units) * INT64_C(40000);
    const int64_t count = setting("FOLDCL_TEST_TRIALS", 4);
    first = setting("FOLDCL_TEST_SEED", first);
    for (int64_t seed = first, done = 0; done < count; seed++) {
        assert_in_range(seed - first, 0, 30 * count);
        trial_t trial = random_shape((uint64_t)seed, bytes);
        dress(&trial);
        if (is_deferred(context, trial)) {
            expect(context, trial);
            done++;
        }
    }
}

static void with_any_operators(trial_t *t)
{
    const trial_output outputs[] = {{FOLDCL_VAR, FOLDCL_F32},
                                    {FOLDCL_MIN, .skip_nan = true},
                                    {FOLDCL_LOGSUMEXP, FOLDCL_F32},
                                    {FOLDCL_NORM2, FOLDCL_F32},
                                    {FOLDCL_MEAN, FOLDCL_F32, .skip_nan = true},
                                    {FOLDCL_SUM},
                                    {FOLDCL_COUNT}};
    *t = with(*t, outputs[t->seed % COUNT_OF(outputs)]);
    t->data = t->seed % 2 ? DATA_SPECIAL : DATA_OFFSET;
    t->way = t->seed % 3 ? BY_PLAN : BY_STATES;
}

static void with_the_callers_code(trial_t *t)
{
    const trial_operand operands[] = {{.padding = 1}, {FOLDCL_U8}, {.broadcast = 1}};
    *t = with(*t, {FOLDCL_SUM, .doubled = t->seed % 2, .own = t->seed % 4 ? OWN_NONE : OWN_PLAIN});
    t->map = MAP_DOT;
    t->operands[0] = operands[t->seed % COUNT_OF(operands)];
}

static void every_kind_of_state_is_merged(void **state)
{
    run_seeds(*state, 0, with_any_operators);
}

static void maps_and_own_operators_are_deferred_too(void **state)
{
    run_seeds(*state, 10000, with_the_callers_code);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_state_is_merged),
        cmocka_unit_test(maps_and_own_operators_are_deferred_too),
    };
    return cmocka_run_group_tests_name("as a GPU", tests, open_as_gpu, close_context) +
           cmocka_run_group_tests_name("as itself", tests, open_context, close_context);
}
