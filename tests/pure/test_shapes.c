/* foldcl_output_shape, which needs no device. */
#include "family/families.h"
#include "pure.h"

#include <stdio.h>

static const int64_t shape[] = {2, 3, 5};
static const int64_t five = 5;
static const double q[] = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6};
static const foldcl_tensor offsets = {.dtype = FOLDCL_I32, .rank = 1, .shape = &five};

static foldcl_reduction along_rows(const foldcl_output *outputs, int count)
{
    static const int axis = -2;
    return (foldcl_reduction){
        {.dtype = FOLDCL_F32, .rank = 3, .shape = shape}, &axis, 1, count, outputs};
}

static void expect_one(const foldcl_reduction *r, int output, bool keep_axes, const char *expected)
{
    int64_t sizes[FOLDCL_MAX_RANK];
    int rank = -1, length = 0;
    char text[256] = "";
    foldcl_error error;
    if (foldcl_output_shape(r, output, keep_axes, &rank, sizes, &error))
        fail_msg("%s", error.message);
    for (int i = 0; i < rank; i++)
        length += snprintf(text + length, 32, "%s%d", i ? "," : "", (int)sizes[i]);
    assert_string_equal(text, expected);
}

/* A reduction whose results have the shapes that it was given must be valid. */
static void expect_accepted(foldcl_reduction r, bool keep_axes)
{
    foldcl_output outputs[2];
    int64_t sizes[2][FOLDCL_MAX_RANK];
    foldcl_error error;
    for (int i = 0; i < r.output_count; i++) {
        outputs[i] = r.outputs[i];
        outputs[i].values = (foldcl_tensor){.dtype = FOLDCL_F32, .shape = sizes[i]};
        assert_int_equal(
            foldcl_output_shape(&r, i, keep_axes, &outputs[i].values.rank, sizes[i], NULL), 0);
    }
    r.outputs = outputs;
    static fcl_request request;
    if (fcl_validate(&r, false, &request, &error))
        fail_msg("%s", error.message);
}

static void expect_both(const foldcl_reduction *r, int output, const char *dropped,
                        const char *kept)
{
    expect_one(r, output, false, dropped);
    expect_one(r, output, true, kept);
    expect_accepted(*r, false);
    expect_accepted(*r, true);
}

static void axes_and_broadcasting(void **state)
{
    (void)state;
    foldcl_reduction r = along_rows(&(foldcl_output){FOLDCL_SUM}, 1);
    expect_both(&r, 0, "2,5", "2,1,5");
    r.axis_count = 0;
    expect_both(&r, 0, "", "1,1,1");
    r.axis_count = FOLDCL_NO_AXES;
    expect_both(&r, 0, "2,3,5", "2,3,5");
    r.axis_count = 1;
    r.map = "x * y";
    r.map_inputs = &(foldcl_tensor){.dtype = FOLDCL_F32, 4, (int64_t[]){7, 1, 1, 1}};
    r.map_input_count = 1;
    expect_both(&r, 0, "7,2,5", "7,2,1,5");

    r.apply = &(foldcl_apply){.then = "x - r0"};
    expect_one(&r, 0, false, "7,2,5");
    expect_one(&r, FOLDCL_APPLY_RESULT, false, "7,2,3,5");
    r.apply = &(foldcl_apply){FOLDCL_SOFTMAX};
    r.output_count = 0;
    expect_one(&r, FOLDCL_APPLY_RESULT, true, "7,2,3,5");
}

static void ranks_and_quantiles(void **state)
{
    (void)state;
    foldcl_output outputs[] = {{FOLDCL_TOPK, .k = 2}, {FOLDCL_QUANTILE, .q = q, .q_count = 6}};
    foldcl_reduction r = along_rows(outputs, 1);
    for (; r.output_count <= 2; r.output_count++) {
        r.segments = NULL;
        expect_both(&r, 0, "2,2,5", "2,2,5");
        r.segments = &offsets;
        expect_both(&r, 0, "2,4,2,5", "2,4,2,5");
    }
    r.output_count = 2;
    expect_both(&r, 1, "6,2,4,5", "6,2,4,5");
    r.segments = NULL;
    expect_both(&r, 1, "6,2,5", "6,2,1,5");
    outputs[1].q_count = 1;
    expect_both(&r, 1, "2,5", "2,1,5");
}

static void bins_and_scans(void **state)
{
    (void)state;
    foldcl_reduction r = along_rows(&(foldcl_output){FOLDCL_SIZE}, 1);
    r.scan = &(foldcl_scan){.reverse = true};
    expect_both(&r, 0, "2,3,5", "2,3,5");
    r.segments = &offsets;
    expect_both(&r, 0, "2,3,5", "2,3,5");
    r = along_rows(&(foldcl_output){FOLDCL_QUANTILE, .q = q, .q_count = 6}, 1);
    r.axes = (int[]){2, 0};
    r.axis_count = 2;
    r.bins = &(foldcl_bins){9, offsets};
    expect_both(&r, 0, "6,9,3", "6,9,3,1");
}

static void expect_refused(const foldcl_reduction *r, int output, const char *words)
{
    int64_t sizes[FOLDCL_MAX_RANK] = {-1};
    int rank = -1;
    foldcl_error error;
    assert_int_equal(foldcl_output_shape(r, output, true, &rank, sizes, &error),
                     FOLDCL_ERROR_INVALID);
    assert_non_null(strstr(error.message, words));
    assert_true(rank == -1 && sizes[0] == -1);
}

static void refusals(void **state)
{
    (void)state;
    foldcl_reduction r = along_rows(&(foldcl_output){FOLDCL_QUANTILE, .q = q, .q_count = 2}, 1);
    assert_int_equal(foldcl_output_shape(&r, 0, false, NULL, NULL, NULL), FOLDCL_ERROR_INVALID);
    expect_refused(NULL, 0, "NULL");
    expect_refused(&r, 1, "no outputs[1]");
    expect_refused(&r, -2, "no outputs[-2]");
    expect_refused(&r, FOLDCL_APPLY_RESULT, "no apply");
    r.input.rank = 1;
    expect_refused(&r, 0, "axis -2");
    int64_t ones[FOLDCL_MAX_RANK];
    for (int i = 0; i < FOLDCL_MAX_RANK; i++)
        ones[i] = 1;
    r.input = (foldcl_tensor){.dtype = FOLDCL_F32, FOLDCL_MAX_RANK, ones};
    expect_refused(&r, 0, "33 axes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(axes_and_broadcasting),
        cmocka_unit_test(ranks_and_quantiles),
        cmocka_unit_test(bins_and_scans),
        cmocka_unit_test(refusals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
