/* The trials of foldcl selftest: every operator, type, layout and plan. */
#include "options.h"
#include "reference_quantile.h"
#include "selftest.h"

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

/* Median and quantile are in selftest_select.c. */
static void test_operators(selftest_t *t, bool quick)
{
    uint64_t state = 0;
    for (foldcl_op op = FOLDCL_SUM; foldcl_op_name(op); op++) {
        for (int i = 0; !is_quantile(op) && i < (quick ? 1 : 6); i++) {
            const bool columns = i >= 3;
            trial_t trial =
                matrix(FOLDCL_F32, columns ? 1003 : 37, columns ? 37 : 1003, columns ? 1 : 2);
            trial.output_count = 1;
            trial.outputs[0] = (trial_output){op, .k = op == FOLDCL_TOPK ? 5 : 0};
            trial.outputs[0].skip_nan = columns && op != FOLDCL_TOPK;
            trial.data = i % 3 == 1 && op != FOLDCL_PROD ? DATA_SPECIAL : telling_data(op, &state);
            selftest_try(t, trial, false);
        }
    }
}

static void test_types(selftest_t *t)
{
    for (foldcl_dtype dtype = FOLDCL_BOOL; foldcl_dtype_name(dtype); dtype++) {
        const bool absent = part_of(dtype) == FOLDCL_F64 && !t->info.fp64;
        trial_t trial = mixed(matrix(dtype, 21, 2051, dtype % 2 ? 1 : 2));
        trial.padding = 1;
        trial.outputs[1].op = is_complex(dtype) ? FOLDCL_MAXABS : FOLDCL_ARGMAX;
        selftest_try(t, trial, absent);
    }
}

static void test_layouts(selftest_t *t)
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
        selftest_try(t, trial, false);
        trial.data = DATA_TIES;
        trial.way = BY_HOST;
        selftest_try(t, trial, false);
    }
}

static void test_plans(selftest_t *t)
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
        selftest_try(t, mixed(trial), false);
        selftest_try(t, topk(trial, 7), false);
    }
}

static void test_topk(selftest_t *t)
{
    /* Each is a k and a length. */
    static const int64_t sizes[][2] = {{1, 100003},    {50, 100003},     {1000, 100003},
                                       {5000, 100003}, {100003, 100003}, {8, 259},
                                       {50, 2051},     {300, 1000003}};
    static const data_kind kinds[] = {DATA_RANDOM, DATA_ASCENDING, DATA_CONSTANT, DATA_GAPS};
    for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(kinds); i++) {
        const int64_t *size = sizes[i / COUNT_OF(kinds)];
        trial_t trial = topk(matrix(FOLDCL_F32, 2, size[1], 2), size[0]);
        trial.data = kinds[i % COUNT_OF(kinds)];
        selftest_try(t, trial, false);
    }
}

static void test_code(selftest_t *t)
{
    for (trial_map map = MAP_DOT; map < MAP_CDOT; map++) {
        trial_t trial = mixed(matrix(FOLDCL_F32, 37, 1003, map == MAP_MASKED ? 1 : 2));
        trial.map = map;
        trial.operands[0].broadcast = map == MAP_DISTANCE;
        trial.operands[1] = (trial_operand){FOLDCL_F16, .broadcast = 2};
        trial.operands[2] =
            (trial_operand){FOLDCL_U8, .own_layout = true, .layout = RESULTS_REVERSED};
        trial.outputs[0].doubled = true;
        trial.output_count = map == MAP_EIGHT ? 1 : trial.output_count;
        selftest_try(t, map == MAP_DISTANCE ? topk(trial, 5) : trial, false);
    }
    for (uint32_t axes = 1; axes <= 3; axes++) {
        trial_t trial = mixed(matrix(axes == 1 ? FOLDCL_I16 : FOLDCL_F32, 37, 1003, axes));
        trial.outputs[0].own = axes == 1 ? OWN_PLAIN : OWN_WITH_HELPERS;
        trial.outputs[1].own = OWN_PLAIN;
        selftest_try(t, trial, false);
    }
}

static void test_segments(selftest_t *t)
{
    for (int i = 0; i < 2 * (LENGTHS_KINDS - 1); i++) {
        trial_t trial =
            mixed(i % 2 ? matrix(FOLDCL_F32, 2003, 37, 1) : matrix(FOLDCL_F32, 1, 70001, 2));
        trial.lengths = (trial_lengths)(1 + i / 2);
        trial.segments = i % 2 ? 301 : 4001;
        selftest_try(t, trial, false);
    }
}

static void test_exact(selftest_t *t)
{
    static const data_kind kinds[] = {DATA_RANDOM, DATA_WIDE, DATA_CANCELLING, DATA_SPECIAL};
    for (foldcl_dtype dtype = FOLDCL_BOOL; foldcl_dtype_name(dtype); dtype++) {
        if (!is_real(dtype))
            continue;
        trial_t trial = matrix(dtype, 37, 1003, dtype == FOLDCL_BF16 ? 1 : 2);
        trial.outputs[0] = (trial_output){FOLDCL_SUM, .exact = true};
        trial.outputs[1] = (trial_output){FOLDCL_MEAN, dtype, .exact = true};
        trial.output_count = 2;
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            trial.data = kinds[i];
            selftest_try(t, trial, dtype == FOLDCL_F64 && !t->info.fp64);
        }
    }
}

/* A GPU may compare 2-byte reals in pairs, and has a way to read each of these shapes. */
static void test_narrow_range(selftest_t *t, foldcl_dtype dtype)
{
    static const data_kind kinds[] = {DATA_SPECIAL, DATA_GAPS, DATA_HUGE, DATA_FAINT};
    trial_t trials[] = {matrix(dtype, 12000, 197, 2), matrix(dtype, 600, 520, 2),
                        matrix(dtype, 300, 256, 1)};
    trials[dtype == FOLDCL_F16].outputs[0].skip_nan = true;
    for (size_t i = 0; i < COUNT_OF(trials) * COUNT_OF(kinds); i++) {
        trial_t trial = trials[i / COUNT_OF(kinds)];
        trial.outputs[0].op = FOLDCL_LOGSUMEXP;
        trial.outputs[0].dtype = FOLDCL_F32;
        trial.output_count = 1;
        trial.data = kinds[i % COUNT_OF(kinds)];
        selftest_try(t, trial, false);
    }
}

static void test_range(selftest_t *t)
{
    static const foldcl_op ops[] = {FOLDCL_PROD, FOLDCL_MEAN, FOLDCL_STD, FOLDCL_NORM2,
                                    FOLDCL_LOGSUMEXP};
    for (foldcl_dtype dtype = FOLDCL_F32; dtype <= FOLDCL_F64; dtype++) {
        trial_t trial = matrix(dtype, 37, 10003, dtype == FOLDCL_F32 ? 2 : 1);
        for (; trial.output_count < (int)COUNT_OF(ops); trial.output_count++)
            trial.outputs[trial.output_count] = (trial_output){ops[trial.output_count]};
        for (trial.data = DATA_SCALED; trial.data < DATA_KINDS; trial.data++)
            selftest_try(t, trial, dtype == FOLDCL_F64 && !t->info.fp64);
    }
    test_narrow_range(t, FOLDCL_F16);
    test_narrow_range(t, FOLDCL_BF16);
}

static void test_parts(selftest_t *t)
{
    for (int i = 0; i < 4; i++) {
        trial_t trial = matrix(FOLDCL_F32, 5, i % 2 ? 200003 : 20011, 2);
        trial.data = DATA_TIES;
        trial.way = i % 2 ? BY_HOST : BY_STATES;
        trial.stream.max_memory = i % 2 ? 1 << 20 : 0;
        selftest_try(t, i < 2 ? mixed(trial) : topk(trial, 7), false);
    }
}

static void test_masks(selftest_t *t)
{
    const trial_t views[] = {matrix(FOLDCL_F32, 37, 1003, 2), matrix(FOLDCL_U16, 1003, 37, 1),
                             matrix(FOLDCL_F16, 90001, 33, 2)};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        trial_t trial = mixed(views[i]);
        trial.where = (trial_mask)(MASK_INPUT + i);
        trial.data = DATA_TIES;
        trial.operands[0].dtype = FOLDCL_BOOL;
        trial.outputs[0].op = FOLDCL_MEAN;
        trial.outputs[1].last_index = i != 1;
        trial.outputs[trial.output_count++] =
            (trial_output){FOLDCL_MIN, .of = i ? MAP_NONE : MAP_PLACES};
        trial.outputs[trial.output_count++] = (trial_output){FOLDCL_SIZE};
        selftest_try(t, trial, false);
        trial = topk(trial, i == 0 ? 900 : 7);
        trial.outputs[0].last_index = i == 1;
        selftest_try(t, trial, false);
    }
}

static void test_complex(selftest_t *t)
{
    static const foldcl_op ops[] = {FOLDCL_MEAN,  FOLDCL_STD,   FOLDCL_NORM1,
                                    FOLDCL_NORM2, FOLDCL_COUNT, FOLDCL_PROD};
    for (foldcl_dtype dtype = FOLDCL_C64; dtype <= FOLDCL_C128; dtype++) {
        const bool absent = dtype == FOLDCL_C128 && !t->info.fp64;
        trial_t trial = matrix(dtype, 37, 1003, dtype == FOLDCL_C64 ? 2 : 1);
        for (; trial.output_count < (int)COUNT_OF(ops); trial.output_count++)
            trial.outputs[trial.output_count] = (trial_output){ops[trial.output_count]};
        trial.data = DATA_FACTORS;
        selftest_try(t, trial, absent);
        trial.data = DATA_SCALED;
        selftest_try(t, trial, absent);
        trial = matrix(dtype, 90001, 11, 2);
        trial.map = MAP_CDOT;
        trial.output_count = 1;
        selftest_try(t, trial, absent);
    }
}

/* Plans for a longer shape, and a reduction over no axes. */
static void test_shapes(selftest_t *t)
{
    static const int64_t longest[] = {6, 40, 9, 3000},
                         shapes[][4] = {{6, 40, 9, 1500}, {5, 7, 3, 33}, {1, 1, 1, 2999}};
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        trial_t trial = {FOLDCL_F16,       4,         .strides = {1080000, 27000, 3000, 1},
                         .strided = i % 2, .axes = 8, .varies = true};
        for (int axis = 0; axis < trial.rank; axis++) {
            trial.shape[axis] = shapes[i / 2][axis];
            trial.spare[axis] = longest[axis] - trial.shape[axis];
        }
        selftest_try(t, i % 2 ? mixed(trial) : topk(trial, 5), false);
    }
    trial_t trial = mixed(matrix(FOLDCL_F32, 37, 1003, 0));
    trial.no_axes = true;
    selftest_try(t, trial, false);
}

void selftest_quickly(selftest_t *t)
{
    test_operators(t, true);
    selftest_quantiles(t);
    selftest_some_bins(t);
    selftest_some_scans(t);
    selftest_forms(t);
}

static void test_all_operators(selftest_t *t)
{
    test_operators(t, false);
}

static const struct {
    const char *name;
    void (*run)(selftest_t *);
} sections[] = {{"operators", test_all_operators},
                {"types", test_types},
                {"layouts", test_layouts},
                {"plans", test_plans},
                {"top-k", test_topk},
                {"code", test_code},
                {"segments", test_segments},
                {"exact", test_exact},
                {"range", test_range},
                {"parts", test_parts},
                {"masks", test_masks},
                {"complex", test_complex},
                {"shapes", test_shapes},
                {"apply", selftest_applies},
                {"select", selftest_select},
                {"bins", selftest_bins},
                {"scans", selftest_scans}};

void selftest_sections(selftest_t *t, const char *only)
{
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        snprintf(t->section, sizeof t->section, "%s", sections[i].name);
        snprintf(t->replay, sizeof t->replay, "--only %s", sections[i].name);
        t->in_section = 0;
        if (!only || in_list(only, t->section))
            sections[i].run(t);
    }
}

int selftest_check_sections(const char *only)
{
    list_t list = only ? list_of(only) : (list_t){NULL};
    for (word_t item; next_item(&list, &item);) {
        guess_t guess = {item.text};
        for (size_t i = 0; i < COUNT_OF(sections); i++)
            guess_offer(&guess, sections[i].name, NULL);
        if (!same_word(guess.best.text, item.text) || !*item.text)
            return USAGE("--only: \"%s\" is not a list of sections%s", only,
                         guess_hint(&guess, "; --help names them").text);
    }
    return only && !list_of(only).at ? USAGE("--only: the list is empty") : EXIT_OK;
}
