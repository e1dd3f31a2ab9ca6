/* Random applies of the shapes for which a GPU has a way of its own, each on several kinds of data.
 * FOLDCL_TEST_SEED and FOLDCL_TEST_TRIALS choose the seeds. */
#include "family/apply/detail.h"
#include "pure.h"

typedef struct {
    /* Sets the rank, the shape and the axes, and for each channel's own weight its broadcast. */
    void (*draw)(uint64_t *random, int64_t units, trial_t *t);
    bool (*is_taken)(const pure_t *p);
} way_t;

static const fcl_apply_detail *detail_of(const pure_t *p)
{
    return DETAIL_OF(const fcl_apply_detail, &p->schedule);
}

static trial_t random_form(const way_t *way, uint64_t seed, int64_t units)
{
    static const foldcl_dtype dtypes[] = {FOLDCL_BF16, FOLDCL_F16, FOLDCL_F32};
    uint64_t random = seed;
    trial_t t = {dtypes[random_below(&random, 3)]};
    way->draw(&random, units, &t);
    const foldcl_form form = one_in(&random, 2)
                                 ? FOLDCL_LAYER_NORM
                                 : (foldcl_form)(FOLDCL_SOFTMAX + random_below(&random, 5));
    const bool weight =
        (form == FOLDCL_LAYER_NORM || form == FOLDCL_RMS_NORM) && !one_in(&random, 4);
    const uint32_t by_channel = t.operands[OPERAND_WEIGHT].broadcast;
    t = applying(t, form, .weight = weight, .bias = weight && form == FOLDCL_LAYER_NORM);
    for (int i = OPERAND_WEIGHT; i <= OPERAND_BIAS; i++) {
        t.operands[i].broadcast = by_channel ? by_channel : t.operands[i].broadcast;
        t.operands[i].dtype = one_in(&random, 4) ? FOLDCL_F32 : t.dtype;
        t.operands[i].padding = one_in(&random, 3) ? random_below(&random, 40) : 0;
    }
    t.apply.dtype = one_in(&random, 5) ? FOLDCL_F32 : FOLDCL_DTYPE_NONE;
    t.apply.skip_nan = one_in(&random, 6);
    t.padding = one_in(&random, 4) ? random_below(&random, 17) : 0;
    t.results = one_in(&random, 6) ? (trial_results)random_below(&random, 4) : RESULTS_DENSE;
    t.where = one_in(&random, 6) ? MASK_CAUSAL : MASK_NONE;
    return t;
}

static void run_seeds(foldcl_context *context, const way_t *way)
{
    static const data_kind kinds[] = {DATA_RANDOM, DATA_CONSTANT, DATA_OFFSET, DATA_SPECIAL,
                                      DATA_SCALED, DATA_HUGE,     DATA_FAINT};
    const int64_t count = setting("FOLDCL_TEST_TRIALS", 2), first = setting("FOLDCL_TEST_SEED", 1);
    for (int64_t seed = first, done = 0; done < count; seed++) {
        assert_in_range(seed - first, 0, 50 * count);
        trial_t trial = random_form(way, (uint64_t)seed, context->traits.compute_units);
        if (!way->is_taken(planned(trial, &context->traits, NULL)))
            continue;
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            trial.data = kinds[i];
            trial.seed = (uint64_t)seed + i;
            trial.apply.in_place = i % 2 && !trial.apply.dtype && trial.results == RESULTS_DENSE;
            expect(context, trial);
        }
        done++;
    }
}

static void set_shape(trial_t *t, uint32_t axes, int rank, const int64_t *shape)
{
    t->axes = axes;
    t->rank = rank;
    memcpy(t->shape, shape, (size_t)rank * sizeof *shape);
}

/* Enough of them to start at every place in a vector. */
static void draw_rows(uint64_t *random, int64_t units, trial_t *t)
{
    const int64_t length = 100 + random_below(random, 200 << random_below(random, 6));
    set_shape(t, ALONG_ROWS, 2, (int64_t[]){8 * units + 1 + random_below(random, 9), length});
}

static bool has_fringe(const pure_t *p)
{
    return p->schedule.recipe.fringe > 0;
}

static void odd_rows_are_held_with_a_fringe(void **state)
{
    run_seeds(*state, &(way_t){draw_rows, has_fringe});
}

static void draw_long_rows(uint64_t *random, int64_t units, trial_t *t)
{
    const int64_t length = 8200 + random_below(random, 4000 << random_below(random, 4));
    set_shape(t, ALONG_ROWS, 2,
              (int64_t[]){min64(units + 2, 9), one_in(random, 2) ? length : length / 8 * 8});
}

static bool holds_words(const pure_t *p)
{
    return detail_of(p)->holds_words;
}

static void long_rows_are_held_as_words(void **state)
{
    (void)state;
    foldcl_context *gpu = new_gpu_context();
    gpu->traits.max_group = (int)min64(512, floor_pow2(gpu->info.max_group_size));
    run_seeds(gpu, &(way_t){draw_long_rows, holds_words});
    foldcl_context_destroy(gpu);
}

/* Images, groups, channels and pixels. */
static void draw_groups(uint64_t *random, int64_t units, trial_t *t)
{
    (void)units;
    const int64_t groups = 1 + random_below(random, 4), channels = 2 + random_below(random, 9);
    const int64_t pixels = 2 + random_below(random, 6 << random_below(random, 11));
    set_shape(t, 12, 4, (int64_t[]){3, groups, channels, one_in(random, 3) ? 8 * pixels : pixels});
    t->operands[OPERAND_WEIGHT].broadcast = 9;
}

static bool repeats(const pure_t *p)
{
    return p->request.given_count > 1 && p->schedule.recipe.reader[1]->covers > 0;
}

static void a_group_norm_repeats_its_weights(void **state)
{
    run_seeds(*state, &(way_t){draw_groups, repeats});
}

/* A batch norm of small images, or a group norm with channels last. */
static void draw_short_runs(uint64_t *random, int64_t units, trial_t *t)
{
    const int64_t run = 2 + random_below(random, 50), others = 2 + random_below(random, 12);
    const int64_t count = max64(units * 20000 / (run * others), 300) + random_below(random, 50);
    const bool channels_last = one_in(random, 3);
    if (channels_last)
        set_shape(t, 10, 4, (int64_t[]){2, count, others, run});
    else
        set_shape(t, 5, 3, (int64_t[]){count, others, run});
    t->operands[OPERAND_WEIGHT].broadcast = channels_last ? 3 : 5;
}

static bool defers(const pure_t *p)
{
    return detail_of(p)->defers;
}

static void short_runs_are_deferred(void **state)
{
    run_seeds(*state, &(way_t){draw_short_runs, defers});
}

static void the_images_of_a_deferred_apply_may_overlap(void **state)
{
    foldcl_context *context = *state;
    const int64_t count = 3000 * (int64_t)context->traits.compute_units;
    /* At a step of 1, vectors run from image to image. */
    for (int64_t step = 1; step <= 33; step += 32) {
        trial_t t = {FOLDCL_F32, 3, {count, 6, 11}, {step, 11, 1}, .strided = true, .axes = 5};
        t = applying(t, FOLDCL_RMS_NORM, .weight = true);
        t.operands[OPERAND_WEIGHT].broadcast = 5;
        assert_true(defers(planned(t, &context->traits, NULL)));
        expect(context, t);
    }
}

static void draw_few_rows(uint64_t *random, int64_t units, trial_t *t)
{
    (void)units;
    const int64_t rows = 2 + random_below(random, 3);
    set_shape(t, ALONG_ROWS, 2, (int64_t[]){rows, 110000 + random_below(random, 30000)});
}

static bool splits_first(const pure_t *p)
{
    return p->schedule.recipe.splits_first;
}

static void groups_take_the_splits_of_a_row_in_turn(void **state)
{
    run_seeds(*state, &(way_t){draw_few_rows, splits_first});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(odd_rows_are_held_with_a_fringe),
        cmocka_unit_test(long_rows_are_held_as_words),
        cmocka_unit_test(a_group_norm_repeats_its_weights),
        cmocka_unit_test(short_runs_are_deferred),
        cmocka_unit_test(the_images_of_a_deferred_apply_may_overlap),
        cmocka_unit_test(groups_take_the_splits_of_a_row_in_turn),
    };
    return cmocka_run_group_tests(tests, open_as_gpu, close_context);
}
