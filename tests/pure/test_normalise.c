/* The normaliser, with no device. */
#include "pure.h"

static void expect_axis(const fcl_axis *axis, int64_t size, int64_t stride, int64_t weight)
{
    assert_int_equal(axis->size, size);
    assert_int_equal(axis->stride, stride);
    assert_int_equal(axis->weight, weight);
}

static void dense_axes_merge_and_unit_axes_go(void **state)
{
    (void)state;
    const trial_t trial = {FOLDCL_F32, 5, {2, 3, 1, 5, 7}, .axes = 8 | 16};
    const fcl_problem *p = &normalised(with(trial, {FOLDCL_ARGMAX}))->problem;
    assert_int_equal(p->kept_rank, 1);
    assert_int_equal(p->reduced_rank, 1);
    expect_axis(&p->kept[0], 6, 35, 0);
    expect_axis(&p->reduced[0], 35, 1, 1);
}

static void a_transposed_and_reversed_sum_is_one_run(void **state)
{
    (void)state;
    const trial_t trial = {FOLDCL_F32, 3, {4, 5, 6}, {-1, 24, -4}, true};
    const fcl_problem *p = &normalised(with(trial, {FOLDCL_SUM}))->problem;
    assert_int_equal(p->reduced_rank, 1);
    expect_axis(&p->reduced[0], 120, 1, 0);
}

static void indices_keep_the_logical_order(void **state)
{
    (void)state;
    const trial_t trial = {FOLDCL_F32, 2, {4, 5}, {1, -4}, true};
    const fcl_problem *p = &normalised(with(trial, {FOLDCL_ARGMAX}))->problem;
    assert_int_equal(p->reduced_rank, 2);
    expect_axis(&p->reduced[0], 4, 1, 5);
    expect_axis(&p->reduced[1], 5, 4, -1);
    assert_int_equal(p->first_index, 4);
}

static void a_reversed_kept_axis_reverses_the_output(void **state)
{
    (void)state;
    const trial_t trial = {FOLDCL_F32, 2, {4, 5}, {-5, 1}, true, .axes = ALONG_ROWS};
    const fcl_problem *p = &normalised(with(trial, {FOLDCL_SUM}))->problem;
    expect_axis(&p->kept[0], 4, 5, 0);
    assert_int_equal(p->kept[0].out[0], -1);
    assert_int_equal(p->first_out[0], 3);
}

static void kept_axes_merge_only_if_the_output_allows(void **state)
{
    (void)state;
    trial_t trial = with(((trial_t){FOLDCL_F32, 3, {2, 3, 4}, .axes = 4}), {FOLDCL_SUM});
    assert_int_equal(normalised(trial)->problem.kept_rank, 1);
    trial.results = RESULTS_TRANSPOSED;
    assert_int_equal(normalised(trial)->problem.kept_rank, 2);
}

static void broadcast_axes_go_outermost(void **state)
{
    (void)state;
    const trial_t trial = {FOLDCL_F32, 3, {9, 4, 32}, {2, 0, 0}, true};
    const fcl_problem *p = &normalised(with(trial, {FOLDCL_SUM}))->problem;
    assert_int_equal(p->reduced_rank, 2);
    expect_axis(&p->reduced[0], 9, 2, 0);
    expect_axis(&p->reduced[1], 128, 0, 0);
}

static void scalars_and_empty_slices_have_one_axis_each(void **state)
{
    (void)state;
    const fcl_problem *p = &normalised(with((trial_t){FOLDCL_F32}, {FOLDCL_SUM}))->problem;
    expect_axis(&p->kept[0], 1, 0, 0);
    expect_axis(&p->reduced[0], 1, 0, 0);
    p = &normalised(matrix(FOLDCL_F32, 3, 0, ALONG_ROWS))->problem;
    expect_axis(&p->kept[0], 3, 0, 0);
    expect_axis(&p->reduced[0], 0, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_axes_merge_and_unit_axes_go),
        cmocka_unit_test(a_transposed_and_reversed_sum_is_one_run),
        cmocka_unit_test(indices_keep_the_logical_order),
        cmocka_unit_test(a_reversed_kept_axis_reverses_the_output),
        cmocka_unit_test(kept_axes_merge_only_if_the_output_allows),
        cmocka_unit_test(broadcast_axes_go_outermost),
        cmocka_unit_test(scalars_and_empty_slices_have_one_axis_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
