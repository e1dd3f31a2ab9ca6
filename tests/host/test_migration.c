/* States of format 1 that lie near the ends of the range. tests/install loads real ones. */
#include "state/format.h"
#include "state/state.h"
#include "support.h"

#include <math.h>

/* The reals of a record of one f32, and then its count if it has one. */
typedef struct {
    float reals[4];
    uint64_t count;
} old_record;

static size_t save_in_format_1(foldcl_state *state, old_record record, unsigned char *bytes)
{
    const fcl_traits traits = fcl_context_traits(state->context);
    fcl_signature signature;
    fcl_sign(&state->whole, &traits, 1, &signature);
    uint64_t words[5] = {[4] = record.count};
    for (int i = 0; i < 4; i++)
        memcpy(&words[i], &record.reals[i], sizeof(float));
    memcpy(bytes + signature.records_at, words, signature.size - signature.records_at - 8);
    fcl_seal(&signature, 1, bytes);
    return signature.size;
}

static void expect_merged(foldcl_context *context, foldcl_op op, old_record a, old_record b,
                          double wanted)
{
    if (!context->info.fp64)
        skip_because("the device has no fp64");
    double result = 0;
    const foldcl_output output = {op, .values = {.data = &result, .dtype = FOLDCL_F64}};
    const foldcl_reduction r = {
        {NULL, NULL, FOLDCL_F32, 1, (int64_t[]){2}}, .output_count = 1, .outputs = &output};
    foldcl_error error;
    foldcl_state *state = NULL;
    unsigned char bytes[512];
    expect_ok(foldcl_state_create(context, &r, &state, &error), &error);
    expect_ok(foldcl_state_load(state, bytes, save_in_format_1(state, a, bytes), &error), &error);
    expect_ok(foldcl_state_merge_saved(state, bytes, save_in_format_1(state, b, bytes), &error),
              &error);
    expect_ok(foldcl_state_finish(state, &r, NULL, &error), &error);
    foldcl_state_destroy(state);
    assert_true(fabs(result / wanted - 1) < 1e-6);
}

static void sums_of_squares_merge_past_the_largest_f32(void **state)
{
    expect_merged(*state, FOLDCL_SUMSQ, (old_record){{3e38F}}, (old_record){{2e38F}}, 5e38);
    expect_merged(*state, FOLDCL_SUMSQ, (old_record){{0}}, (old_record){{2e-37F}}, 2e-37);
}

static void deviations_merge_whose_squares_leave_the_range(void **state)
{
    static const float sizes[] = {1e-30F, 1, 1e30F};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        expect_merged(*state, FOLDCL_STD, (old_record){{[3] = sizes[i]}, 1},
                      (old_record){{[3] = -sizes[i]}, 1}, sizes[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_of_squares_merge_past_the_largest_f32),
        cmocka_unit_test(deviations_merge_whose_squares_leave_the_range),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
