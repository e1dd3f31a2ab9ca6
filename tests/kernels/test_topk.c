/* Top-k, for k on both sides of every change of method. */
#include "support.h"

static void expect_ks(foldcl_context *context, trial_t trial, const int64_t *ks, size_t count)
{
    static const data_kind kinds[] = {DATA_RANDOM,   DATA_ASCENDING, DATA_DESCENDING,
                                      DATA_CONSTANT, DATA_TIES,      DATA_GAPS};
    for (size_t i = 0; i < count * COUNT_OF(kinds); i++) {
        trial.outputs[0].k = ks[i / COUNT_OF(kinds)];
        trial.data = kinds[i % COUNT_OF(kinds)];
        trial.padding = (int64_t)i % 3;
        expect(context, trial);
    }
}

static const int64_t every_method[] = {1, 4, 17, 257, 1024, 1025, 2048, 2049, 5000, 20010, 20011};

static void every_k_by_default(void **state)
{
    const trial_t trial = with(matrix(FOLDCL_F32, 3, 20011, ALONG_ROWS), {FOLDCL_TOPK});
    expect_ks(*state, trial, every_method, COUNT_OF(every_method));
}

static void every_k_by_teams(void **state)
{
    (void)state;
    foldcl_context *context = new_gpu_context();
    trial_t trial = with(matrix(FOLDCL_F32, 3, 20011, ALONG_ROWS), {FOLDCL_TOPK, .smallest = true});
    trial.choices.strategy = FOLDCL_STRATEGY_WORK_GROUP;
    expect_ks(context, trial, every_method, COUNT_OF(every_method));
    foldcl_context_destroy(context);
}

static void one_long_row_is_split(void **state)
{
    static const int64_t ks[] = {3, 100, 3000};
    trial_t trial = with(matrix(FOLDCL_F32, 1, 300007, ALONG_ROWS), {FOLDCL_TOPK});
    expect_ks(*state, trial, ks, COUNT_OF(ks));
    trial.choices.splits = 77;
    expect_ks(*state, trial, ks, COUNT_OF(ks));
}

static void wide_keys_on_a_reversed_outer_axis(void **state)
{
    static const int64_t ks[] = {20, 2500};
    const trial_t trial = {
        FOLDCL_I64, 2, {3001, 3}, {-3, 1}, true, .axes = DOWN_COLUMNS, .results = RESULTS_REVERSED};
    expect_ks(*state, with(trial, {FOLDCL_TOPK, .smallest = true}), ks, COUNT_OF(ks));
}

static void values_or_indices_alone_of_narrow_types(void **state)
{
    static const int64_t ks[] = {8};
    foldcl_context *gpu = new_gpu_context();
    expect_ks(*state,
              with(matrix(FOLDCL_U8, 9, 300, ALONG_ROWS), {FOLDCL_TOPK, .no_indices = true}), ks,
              1);
    expect_ks(gpu,
              with(matrix(FOLDCL_BF16, 9, 301, ALONG_ROWS),
                   {FOLDCL_TOPK, .indices = FOLDCL_I32, .no_values = true}),
              ks, 1);
    foldcl_context_destroy(gpu);
}

static void short_rows_by_a_sorting_network(void **state)
{
    (void)state;
    static const int64_t small[] = {1, 4}, large[] = {9, 16};
    foldcl_context *gpu = new_gpu_context();
    const foldcl_dtype dtypes[] = {FOLDCL_F16, FOLDCL_U8, FOLDCL_I16, FOLDCL_F32};
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        trial_t trial =
            with(matrix(dtypes[i], 9, 103, ALONG_ROWS), {FOLDCL_TOPK, .smallest = i % 2});
        trial.choices = (foldcl_choices){FOLDCL_STRATEGY_WORK_ITEM, .vector = 2, .unroll = 3};
        expect_ks(gpu, trial, i ? small : large, 2);
    }
    foldcl_context_destroy(gpu);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_k_by_default),
        cmocka_unit_test(every_k_by_teams),
        cmocka_unit_test(one_long_row_is_split),
        cmocka_unit_test(wide_keys_on_a_reversed_outer_axis),
        cmocka_unit_test(values_or_indices_alone_of_narrow_types),
        cmocka_unit_test(short_rows_by_a_sorting_network),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
