/* Reduced axes along which the input is broadcast. */
#include "support.h"

#define HUGE_AXIS (INT64_C(1) << 40)

static void note_total(void *user, int64_t done, int64_t total)
{
    *(int64_t *)user = done == total ? total : 0;
}

static void every_operator_gives_what_it_would_for_copies(void **state)
{
    const trial_t view = {FOLDCL_F32, 4,          {5, 3, 7, 11},    {11, 55, 0, 1},
                          true,       .axes = 13, .data = DATA_TIES};
    const trial_t trials[] = {
        with(view, {FOLDCL_ARGMAX}, {FOLDCL_MIN}, {FOLDCL_ALL}),
        with(view, {FOLDCL_MEAN}, {FOLDCL_STD}),
        with(view, {FOLDCL_VAR, .correction = 1}),
        with(view, {FOLDCL_MAX}, {FOLDCL_COUNT}),
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        trial_t trial = trials[i];
        expect(*state, trial);
        trial.way = BY_STATES;
        if (i < 2)
            expect(*state, trial);
    }
}

/* Without the short cut, these would run for minutes. */
static void a_huge_axis_is_dropped_but_still_counts_in_indices(void **state)
{
    static float data[3][300];
    data[2][17] = 900;
    const int64_t shape[] = {3, HUGE_AXIS, 300}, strides[] = {300, 0, 1};
    for (uint64_t bound = 0; bound <= 2000; bound += 2000) {
        int64_t index = 0, total = 0;
        float mean = 0;
        const foldcl_output outputs[] = {
            {FOLDCL_ARGMAX, .indices = {.data = &index, .dtype = FOLDCL_I64}},
            {FOLDCL_MEAN, {.data = &mean, .dtype = FOLDCL_F32}}};
        const foldcl_stream stream = {bound, .progress = note_total, .progress_user = &total};
        const foldcl_reduction r = {{NULL, data, FOLDCL_F32, 3, shape, strides},
                                    .output_count = 2,
                                    .outputs = outputs,
                                    .stream = &stream};
        foldcl_error error;
        expect_ok(foldcl_reduce_host(*state, &r, &error), &error);
        assert_int_equal(index, 2 * HUGE_AXIS * 300 + 17);
        assert_true(mean == 1);
        assert_int_equal(total, 3 * HUGE_AXIS * 300);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operator_gives_what_it_would_for_copies),
        cmocka_unit_test(a_huge_axis_is_dropped_but_still_counts_in_indices),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
