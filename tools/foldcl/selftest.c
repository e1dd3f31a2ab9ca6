/* foldcl selftest: every operator, type, layout and plan, against the reference. */
#include "options.h"
#include "random_trial.h"

#include <stdio.h>

typedef struct {
    foldcl_context *context;
    foldcl_device_info info;
    const char *section;
    int passed, failed, skipped;
} tally_t;

/* A device may lack a type, or the room for a forced plan. It must do the rest. */
static bool attempt(tally_t *t, trial_t trial, bool may_skip)
{
    trial.seed = trial.seed ? trial.seed : (uint64_t)t->passed;
    show_progress("%s: %d passed, %d failed", t->section, t->passed, t->failed);
    foldcl_error error;
    const foldcl_status status = trial_try(t->context, &trial, &error);
    const bool skipped = status == FOLDCL_ERROR_UNSUPPORTED && may_skip;
    ++*(status == FOLDCL_OK ? &t->passed : skipped ? &t->skipped : &t->failed);
    if (status != FOLDCL_OK) {
        clear_progress();
        printf("%s %s\n  %s\n", skipped ? "skipped" : "FAILED", trial_describe(&trial).text,
               error.message);
        fflush(stdout);
    }
    return status == FOLDCL_OK || skipped;
}

static trial_t matrix(foldcl_dtype dtype, int64_t rows, int64_t columns, uint32_t axes)
{
    return (trial_t){.dtype = dtype, .rank = 2, .shape = {rows, columns}, .axes = axes};
}

/* One pass with an operator of each main kind. */
static trial_t mixed(trial_t trial)
{
    trial.outputs[0].op = FOLDCL_SUM;
    trial.outputs[1].op = FOLDCL_ARGMAX;
    trial.outputs[2].op = FOLDCL_VAR;
    trial.output_count = 3;
    return trial;
}

static trial_t topk(trial_t trial, int64_t k)
{
    trial.outputs[0] = (trial_output){FOLDCL_TOPK, .k = k};
    trial.output_count = 1;
    return trial;
}

static void test_operators(tally_t *t, bool quick)
{
    uint64_t state = 0;
    for (foldcl_op op = FOLDCL_SUM; foldcl_op_name(op); op++) {
        for (int i = 0; i < (quick ? 1 : 6); i++) {
            const bool columns = i >= 3;
            trial_t trial =
                matrix(FOLDCL_F32, columns ? 1003 : 37, columns ? 37 : 1003, columns ? 1 : 2);
            trial.output_count = 1;
            trial.outputs[0] = (trial_output){op, .k = op == FOLDCL_TOPK ? 5 : 0};
            trial.outputs[0].skip_nan = columns && op != FOLDCL_TOPK;
            trial.data = i % 3 == 1 && op != FOLDCL_PROD ? DATA_SPECIAL : telling_data(op, &state);
            attempt(t, trial, false);
        }
    }
}

static void test_types(tally_t *t)
{
    for (foldcl_dtype dtype = FOLDCL_BOOL; foldcl_dtype_name(dtype); dtype++) {
        const bool absent = dtype == FOLDCL_F64 && !t->info.fp64;
        trial_t trial = mixed(matrix(dtype, 21, 2051, dtype % 2 ? 1 : 2));
        trial.padding = 1;
        attempt(t, trial, absent);
    }
}

static void test_layouts(tally_t *t)
{
    const trial_t layouts[] = {
        matrix(FOLDCL_F32, 1, 3000001, 0),
        matrix(FOLDCL_U8, 5003, 3, 2),
        matrix(FOLDCL_U8, 50003, 3, 1),
        matrix(FOLDCL_F16, 1001, 37, 2),
        matrix(FOLDCL_F16, 4096, 256, 1),
        {FOLDCL_F16, 4, {33, 5, 7, 7}, .axes = 13},
        {FOLDCL_F32, 3, {65, 9, 33}, {-1, 0, 70}, true, .axes = 5},
        {FOLDCL_F32, 6, {3, 4, 5, 3, 4, 5}, .axes = 21, .results = RESULTS_TRANSPOSED},
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        trial_t trial = mixed(layouts[i]);
        attempt(t, trial, false);
        trial.data = DATA_TIES;
        trial.way = BY_HOST;
        attempt(t, trial, false);
    }
}

static void test_plans(tally_t *t)
{
    const foldcl_choices plans[] = {
        {.strategy = FOLDCL_STRATEGY_WORK_ITEM, .splits = 3},
        {.merge = FOLDCL_MERGE_AT_END},
        {.merge = FOLDCL_MERGE_EACH_STEP, .vector = 2},
        {.merge = FOLDCL_MERGE_AT_END, .exchange = FOLDCL_EXCHANGE_LOCAL, .vector = 1},
        {.merge = FOLDCL_MERGE_SUBGROUPS, .splits = 5},
        {.merge = FOLDCL_MERGE_TREE, .vector = 4, .output_vectors = FOLDCL_ON},
    };
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        trial_t trial = matrix(FOLDCL_F32, 19, 9001, 2);
        trial.choices = plans[i];
        attempt(t, mixed(trial), false);
        attempt(t, topk(trial, 7), false);
    }
}

static void test_topk(tally_t *t)
{
    static const int64_t ks[] = {1, 50, 1000, 5000, 100003};
    static const data_kind kinds[] = {DATA_RANDOM, DATA_ASCENDING, DATA_CONSTANT, DATA_GAPS};
    for (size_t i = 0; i < COUNT_OF(ks) * COUNT_OF(kinds); i++) {
        trial_t trial = topk(matrix(FOLDCL_F32, 2, 100003, 2), ks[i / COUNT_OF(kinds)]);
        trial.data = kinds[i % COUNT_OF(kinds)];
        attempt(t, trial, false);
    }
}

static void test_random(tally_t *t, int64_t seed, int64_t count)
{
    for (int64_t i = seed; i < seed + count; i++)
        if (!attempt(t, random_trial((uint64_t)i, t->info.fp64, 300000), true))
            printf("  replay: foldcl selftest --random 1 --seed %" PRId64 "\n", i);
}

int run_selftest(int argc, char **argv)
{
    bool quick = false;
    const char *device = NULL, *random = NULL, *first = NULL;
    const option_t table[] = {{"--quick", .flag = &quick},
                              {"--random", .text = &random},
                              {"--seed", .text = &first},
                              {"--device", .text = &device},
                              {NULL}};
    TRY(parse_options(argc, argv, table, NULL, NULL));
    int64_t count = 0, seed = 0;
    TRY(parse_integer("--random", random ? random : "1", 1, INT32_MAX, &count));
    TRY(parse_integer("--seed", first ? first : "0", 0, INT64_MAX / 2, &seed));

    static const struct {
        const char *name;
        void (*run)(tally_t *);
    } sections[] = {{"types", test_types},
                    {"layouts", test_layouts},
                    {"plans", test_plans},
                    {"top-k", test_topk}};
    tally_t t = {.section = random || first ? "random" : "operators"};
    const int status = open_context(device, NULL, &t.context, &t.info);
    if (status == EXIT_OK) {
        printf("device: %s (%s)\n", t.info.name, t.info.platform);
        fflush(stdout);
        if (random || first)
            test_random(&t, seed, count);
        else
            test_operators(&t, quick);
        for (size_t i = 0; !random && !first && !quick && i < COUNT_OF(sections); i++) {
            t.section = sections[i].name;
            sections[i].run(&t);
        }
        clear_progress();
        printf("%d passed, %d failed, %d skipped\n", t.passed, t.failed, t.skipped);
    }
    foldcl_context_destroy(t.context);
    return status != EXIT_OK || t.failed ? EXIT_FAILED : EXIT_OK;
}
