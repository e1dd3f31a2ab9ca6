/* Random operators, types, views and forced plans against the reference, and the
 * same with maps, own operators, exact sums, segments, states and streaming,
 * with data from the whole range of exponents, with an apply, with the select family, with
 * bins, and with scans. FOLDCL_TEST_SEED and FOLDCL_TEST_TRIALS choose the seeds. */
#include "support.h"

/* The seeds just before it take llvmpipe and Intel's runtime minutes to compile. */
#define FIRST_GPU_SEED 1000008

/* Such a driver takes minutes to compile an apply of large blocks, and Mesa 22 does it at each
 * launch. */
static void lighten(trial_t *trial)
{
    trial->choices.vector = (int)min64(trial->choices.vector, 2);
    trial->choices.unroll = (int)min64(trial->choices.unroll, 2);
    trial->stream.max_memory = 0;
}

static void run_seeds(foldcl_context *context, int64_t first,
                      trial_t (*make)(uint64_t, bool, int64_t))
{
    /* Applies, selects and bins are the slowest to build, so they get half as many trials. */
    const bool is_slow =
        make == random_apply_trial || make == random_select_trial || make == random_bins_trial;
    const int64_t asked = setting("FOLDCL_TEST_TRIALS", 12),
                  count = is_slow ? (asked + 1) / 2 : asked,
                  largest = setting("FOLDCL_TEST_ELEMENTS", 100000);
    int64_t refused = 0;
    first = setting("FOLDCL_TEST_SEED", first);
    for (int64_t i = 0; i < count; i++) {
        /* Two trials of each family see more of them for the same builds. */
        const int64_t seed = first + i / 2 * TRIALS_PER_FAMILY + i % 2;
        trial_t trial = make((uint64_t)seed, context->info.fp64, largest);
        if (trial_applies(&trial) && context->traits.quirks.small_blocks)
            lighten(&trial);
        foldcl_error error;
        const foldcl_status status = trial_try(context, &trial, &error);
        if (status == FOLDCL_ERROR_UNSUPPORTED) {
            print_message("seed %" PRId64 " cannot run here: %s\n", seed, error.message);
            refused++;
        } else if (status != FOLDCL_OK) {
            fail_msg("%s\n%s\nreplay: FOLDCL_TEST_SEED=%" PRId64 " FOLDCL_TEST_TRIALS=1 "
                     "FOLDCL_TEST_ELEMENTS=%" PRId64 " build/tests/test_property",
                     trial_describe(&trial).text, error.message, seed, largest);
        }
    }
    assert_in_range(refused, 0, count / 4);
}

static void with_the_devices_own_plans(void **state)
{
    run_seeds(*state, 0, random_trial);
}

static void features_with_the_devices_own_plans(void **state)
{
    run_seeds(*state, 0, random_feature_trial);
}

static void with_gpu_plans(void **state)
{
    (void)state;
    foldcl_context *context = new_gpu_context();
    run_seeds(context, FIRST_GPU_SEED, random_trial);
    foldcl_context_destroy(context);
}

static void features_with_gpu_plans(void **state)
{
    (void)state;
    foldcl_context *context = new_gpu_context();
    run_seeds(context, FIRST_GPU_SEED, random_feature_trial);
    foldcl_context_destroy(context);
}

static void the_whole_range_with_the_devices_own_plans(void **state)
{
    run_seeds(*state, 0, random_range_trial);
}

static void the_whole_range_with_gpu_plans(void **state)
{
    (void)state;
    foldcl_context *context = new_gpu_context();
    run_seeds(context, FIRST_GPU_SEED, random_range_trial);
    foldcl_context_destroy(context);
}

static void applies_with_the_devices_own_plans(void **state)
{
    run_seeds(*state, 0, random_apply_trial);
}

static void applies_with_gpu_plans(void **state)
{
    (void)state;
    foldcl_context *context = new_gpu_context();
    run_seeds(context, FIRST_GPU_SEED, random_apply_trial);
    foldcl_context_destroy(context);
}

static void selects_with_the_devices_own_plans(void **state)
{
    run_seeds(*state, 0, random_select_trial);
}

static void selects_with_gpu_plans(void **state)
{
    (void)state;
    foldcl_context *context = new_gpu_context();
    run_seeds(context, FIRST_GPU_SEED, random_select_trial);
    foldcl_context_destroy(context);
}

static void bins_with_the_devices_own_plans(void **state)
{
    run_seeds(*state, 0, random_bins_trial);
}

static void bins_with_gpu_plans(void **state)
{
    (void)state;
    foldcl_context *context = new_gpu_context();
    run_seeds(context, FIRST_GPU_SEED, random_bins_trial);
    foldcl_context_destroy(context);
}

static void scans_with_the_devices_own_plans(void **state)
{
    run_seeds(*state, 0, random_scan_trial);
}

static void scans_with_gpu_plans(void **state)
{
    (void)state;
    foldcl_context *context = new_gpu_context();
    run_seeds(context, FIRST_GPU_SEED, random_scan_trial);
    foldcl_context_destroy(context);
}

/* An argument is a pattern for the names of the tests to run. */
int main(int argc, char **argv)
{
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_the_devices_own_plans),
        cmocka_unit_test(with_gpu_plans),
        cmocka_unit_test(features_with_the_devices_own_plans),
        cmocka_unit_test(features_with_gpu_plans),
        cmocka_unit_test(the_whole_range_with_the_devices_own_plans),
        cmocka_unit_test(the_whole_range_with_gpu_plans),
        cmocka_unit_test(applies_with_the_devices_own_plans),
        cmocka_unit_test(applies_with_gpu_plans),
        cmocka_unit_test(selects_with_the_devices_own_plans),
        cmocka_unit_test(selects_with_gpu_plans),
        cmocka_unit_test(bins_with_the_devices_own_plans),
        cmocka_unit_test(bins_with_gpu_plans),
        cmocka_unit_test(scans_with_the_devices_own_plans),
        cmocka_unit_test(scans_with_gpu_plans),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
