/* Every family of kernels, on inputs small enough for a simulator. This is what
 * runs on each OpenCL implementation.
 * With a number, it runs only that family; --count prints how many there are.
 * With --light, it runs those with teams and small states, and with --merges only those that force
 * a merge: Intel's runtime takes minutes to compile the rest for subgroups of 64. */
#include "families.h"

#include <stdio.h>

static foldcl_context *as_gpu, *as_cpu;

static void run_family(void **state)
{
    const family_t *family = *state;
    expect(family->on_cpu ? as_cpu : as_gpu, family->trial);
}

/* FOLDCL_TEST_SUBGROUPS above 1 is the width that the runtime was told to use. */
static void subgroups_have_the_width_that_was_asked_for(void **state)
{
    (void)state;
    const char *source =
        "__kernel void width(__global uint *out) { *out = get_max_sub_group_size(); }";
    const size_t size = 64;
    cl_uint width = 0;
    cl_program program = clCreateProgramWithSource(as_gpu->cl, 1, &source, NULL, NULL);
    assert_int_equal(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL), 0);
    cl_kernel kernel = clCreateKernel(program, "width", NULL);
    cl_mem out = clCreateBuffer(as_gpu->cl, CL_MEM_WRITE_ONLY, sizeof width, NULL, NULL);
    assert_int_equal(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out), 0);
    assert_int_equal(
        clEnqueueNDRangeKernel(as_gpu->queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL), 0);
    assert_int_equal(
        clEnqueueReadBuffer(as_gpu->queue, out, CL_TRUE, 0, sizeof width, &width, 0, NULL, NULL),
        0);
    assert_int_equal(width, setting("FOLDCL_TEST_SUBGROUPS", 0));
    assert_int_equal(as_gpu->traits.exchange, FOLDCL_EXCHANGE_SUBGROUPS);
    clReleaseMemObject(out);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

static bool is_wanted(const family_t *family, long number, const char *argument)
{
    const trial_t *trial = &family->trial;
    const bool teams = !family->on_cpu && trial->choices.strategy != FOLDCL_STRATEGY_WORK_ITEM;
    if (strcmp(argument, "--merges") == 0)
        return trial->choices.merge != FOLDCL_MERGE_AUTO;
    if (strcmp(argument, "--light") == 0)
        return teams && trial->output_count <= 2 && !trial->outputs[0].exact;
    return !*argument || strtol(argument, NULL, 10) == number;
}

int main(int argc, char **argv)
{
    const char *argument = argc > 1 ? argv[1] : "";
    const family_t *const first = families(), *end = first;
    while (end->name)
        end++;
    if (strcmp(argument, "--count") == 0)
        return printf("%d\n", (int)(end - first)) < 0;
    as_gpu = new_gpu_context();
    as_cpu = new_context((foldcl_context_params){0});
    as_cpu->traits.cpu = true;
    print_message("device: %s (%s)\n", as_gpu->info.name, as_gpu->info.platform);
    struct CMUnitTest tests[64];
    size_t count = 0;
    if (setting("FOLDCL_TEST_SUBGROUPS", 0) > 1) {
        /* Groups then hold two subgroups, even of the widest. */
        as_gpu->traits.max_group = 128;
        as_gpu->traits.subgroup_width = as_gpu->info.subgroup_width;
        tests[count++] =
            (struct CMUnitTest)cmocka_unit_test(subgroups_have_the_width_that_was_asked_for);
    }
    for (const family_t *family = first; family < end; family++)
        if (is_wanted(family, family - first + 1, argument))
            tests[count++] =
                (struct CMUnitTest){family->name, run_family, .initial_state = (void *)family};
    const int failed = _cmocka_run_group_tests("families", tests, count, NULL, NULL);
    foldcl_context_destroy(as_gpu);
    foldcl_context_destroy(as_cpu);
    return failed;
}
