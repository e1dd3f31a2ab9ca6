/* The bound on a sum's error, on 2^28 elements, where plain summation stalls. */
#include "support.h"

static void expect_accurate(foldcl_context *context, data_kind data)
{
    if (context->traits.max_alloc < 4 * MANY_ELEMENTS)
        skip_because("the device cannot allocate 1 GiB at once");
    trial_t trials[] = {matrix(FOLDCL_F32, 1, MANY_ELEMENTS, ALONG_ROWS),
                        matrix(FOLDCL_F32, MANY_ELEMENTS / 2, 2, DOWN_COLUMNS),
                        matrix(FOLDCL_F32, 1, MANY_ELEMENTS, ALONG_ROWS)};
    /* The longest chain of additions that there can be. On a GPU it takes too long. */
    trials[2].choices = (foldcl_choices){FOLDCL_STRATEGY_WORK_ITEM, .vector = 1, .unroll = 1,
                                         .splits = context->traits.cpu ? 1 : 64};
    trials[0].data = data;
    trial_input input;
    foldcl_error error;
    expect_ok(trial_input_open(context, &trials[0], MANY_ELEMENTS, &input, &error), &error);
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        trial_run run;
        expect_ok(trial_open(context, &trials[i], &input, &run, &error), &error);
        expect_ok(trial_execute(&run, NULL, &error), &error);
        expect_ok(trial_verify(&run, 0, &error), &error);
        trial_close(&run);
    }
    trial_input_close(&input);
}

static void tenths(void **state)
{
    expect_accurate(*state, DATA_CONSTANT);
}

static void uniform_data(void **state)
{
    expect_accurate(*state, DATA_UNIFORM);
}

static void cancelling_data(void **state)
{
    expect_accurate(*state, DATA_CANCELLING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tenths),
        cmocka_unit_test(uniform_data),
        cmocka_unit_test(cancelling_data),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
