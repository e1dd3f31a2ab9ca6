/* Every layout of data/layouts.tsv, for every operator, in f32 and f16, with
 * output vectors on and off, under eight plans. By default each pair of those
 * meets; FOLDCL_TEST_FULL=1 runs the whole product. FOLDCL_TEST_SHARDS=N with
 * FOLDCL_TEST_SHARD=0..N-1 shares it between processes. */
#include "support.h"

#include <stdio.h>

#define LAYOUTS 30
#define BUNDLES 4

static const foldcl_choices plans[] = {
    {.strategy = FOLDCL_STRATEGY_WORK_ITEM},
    {.merge = FOLDCL_MERGE_AT_END},
    {.merge = FOLDCL_MERGE_EACH_STEP},
    {.strategy = FOLDCL_STRATEGY_SUBGROUP, .lanes = 32, .group_size = 64},
    {.strategy = FOLDCL_STRATEGY_SUBGROUP, .lanes = 64, .group_size = 128},
    {.merge = FOLDCL_MERGE_SUBGROUPS},
    {.merge = FOLDCL_MERGE_TREE},
    {.strategy = FOLDCL_STRATEGY_WORK_GROUP, .group_size = 8},
};

static trial_t layouts[LAYOUTS];

static int read_numbers(char *text, int64_t *numbers)
{
    int count = 0;
    do
        numbers[count++] = strtoll(text, &text, 10);
    while (*text++ == ',');
    return count;
}

static int read_layouts(void **state)
{
    FILE *file = fopen(TEST_DATA "/layouts.tsv", "r");
    assert_non_null(file);
    char line[256], name[64], shape[64], strides[64], axis[64];
    int count = 0;
    while (fgets(line, sizeof line, file)) {
        if (line[0] == '#' ||
            sscanf(line, "%63s %63s %63s %63s", name, shape, strides, axis) != 4 ||
            strcmp(name, "name") == 0)
            continue;
        assert_in_range(count, 0, LAYOUTS - 1);
        trial_t *trial = &layouts[count++];
        trial->rank = read_numbers(shape, trial->shape);
        trial->strided = read_numbers(strides, trial->strides) == trial->rank;
        trial->axes = strcmp(axis, "all") == 0 ? 0 : 1U << strtol(axis, NULL, 10);
        trial->seed = (uint64_t)count;
    }
    fclose(file);
    assert_int_equal(count, LAYOUTS);
    return open_context(state);
}

/* Operators share kernels in bundles, each run on the data that tests it best. */
static void run_bundle(foldcl_context *context, trial_t trial, int bundle)
{
    static const data_kind kinds[BUNDLES][2] = {{DATA_FACTORS, DATA_FACTORS},
                                                {DATA_TIES, DATA_SPECIAL},
                                                {DATA_SPARSE, DATA_DENSE},
                                                {DATA_TIES, DATA_SPECIAL}};
    if (bundle == 0)
        trial =
            with(trial, {FOLDCL_SUM}, {FOLDCL_PROD}, {FOLDCL_MEAN}, {FOLDCL_SUMSQ}, {FOLDCL_NORM1});
    if (bundle == 1)
        trial = with(trial, {FOLDCL_MIN}, {FOLDCL_MAX}, {FOLDCL_MAXABS}, {FOLDCL_ARGMIN},
                     {FOLDCL_ARGMAX});
    if (bundle == 2)
        trial = with(trial, {FOLDCL_ANY}, {FOLDCL_ALL}, {FOLDCL_COUNT}, {FOLDCL_VAR}, {FOLDCL_STD},
                     {FOLDCL_NORM2}, {FOLDCL_LOGSUMEXP});
    if (bundle == 3) {
        trial = with(trial, {FOLDCL_TOPK, .k = 3});
        trial.axes = trial.axes ? trial.axes : 1U << (trial.rank - 1);
    }
    for (int i = 0; i < 2; i++, trial.seed++) {
        trial.data = kinds[bundle][i];
        expect(context, trial);
    }
}

/* The bits of `variant` are the bundle (two), f16, and output vectors. */
static void run_variant(foldcl_context *context, int plan, int variant, int first, int count,
                        int vector)
{
    for (int row = first; row < first + count; row++) {
        trial_t trial = layouts[row];
        trial.dtype = variant & 4 ? FOLDCL_F16 : FOLDCL_F32;
        trial.choices = plans[plan];
        trial.choices.output_vectors = variant & 8 ? FOLDCL_ON : FOLDCL_OFF;
        trial.choices.vector = vector;
        trial.choices.unroll = vector / 2;
        run_bundle(context, trial, variant % BUNDLES);
    }
}

static void run_plan(void **state, int plan)
{
    const int64_t shards = setting("FOLDCL_TEST_SHARDS", 1),
                  shard = setting("FOLDCL_TEST_SHARD", 0);
    if (setting("FOLDCL_TEST_FULL", 0)) {
        for (int variant = 0; variant < 16; variant++)
            if ((variant + plan * 5) % shards == shard)
                run_variant(*state, plan, variant, 0, LAYOUTS, 0);
        return;
    }
    /* One variant on all layouts, and the other bundles, types and output
     * vectors on one each. A fixed, short block keeps the kernels few. */
    static const int variants[] = {0, 5, 10, 15, 12, 9, 6, 3};
    run_variant(*state, plan, variants[plan], 0, LAYOUTS, 4);
    for (int other = 1; other < BUNDLES; other++)
        run_variant(*state, plan, variants[plan] ^ (5 * other), 10 + (plan + other) % 2, 1, 4);
}

#define PLAN_TEST(name, plan)                                                                      \
    static void name(void **state)                                                                 \
    {                                                                                              \
        run_plan(state, plan);                                                                     \
    }
PLAN_TEST(work_item, 0)
PLAN_TEST(subgroup_merging_at_the_end, 1)
PLAN_TEST(subgroup_merging_each_step, 2)
PLAN_TEST(subgroups_of_32_by_2, 3)
PLAN_TEST(subgroups_of_64_by_2, 4)
PLAN_TEST(work_group_through_subgroups, 5)
PLAN_TEST(work_group_by_a_tree, 6)
PLAN_TEST(work_group_of_8, 7)

/* FOLDCL_TEST_SUBGROUPS=1 makes a device without them a failure. */
static void the_native_subgroup_body_runs(void **state)
{
    foldcl_context *context = *state;
    if (context->info.exchange != FOLDCL_EXCHANGE_SUBGROUPS && !setting("FOLDCL_TEST_SUBGROUPS", 0))
        skip_because("the device has no native subgroups");
    trial_t trial = with(matrix(FOLDCL_F32, 7, 5001, ALONG_ROWS), {FOLDCL_SUM}, {FOLDCL_ARGMAX});
    trial.choices.exchange = FOLDCL_EXCHANGE_SUBGROUPS;
    trial.choices.merge = FOLDCL_MERGE_AT_END;
    expect(context, trial);

    /* Once more as on a device whose subgroups cannot shuffle. */
    foldcl_context *plain = new_context((foldcl_context_params){0});
    plain->traits.shuffle = SHUFFLE_NONE;
    trial.choices.merge = FOLDCL_MERGE_SUBGROUPS;
    expect(plain, trial);
    foldcl_context_destroy(plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_item),
        cmocka_unit_test(subgroup_merging_at_the_end),
        cmocka_unit_test(subgroup_merging_each_step),
        cmocka_unit_test(subgroups_of_32_by_2),
        cmocka_unit_test(subgroups_of_64_by_2),
        cmocka_unit_test(work_group_through_subgroups),
        cmocka_unit_test(work_group_by_a_tree),
        cmocka_unit_test(work_group_of_8),
        cmocka_unit_test(the_native_subgroup_body_runs),
    };
    return cmocka_run_group_tests(tests, read_layouts, close_context);
}
