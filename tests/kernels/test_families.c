/* Every family of kernels, on inputs small enough for a simulator. This is what
 * runs on each OpenCL implementation.
 * With a number, it runs only that family; --count prints how many there are.
 * --odd and --even each run half of them.
 * With --light, it runs those with teams and small states, and with --merges only those that force
 * a merge: Intel's runtime takes minutes to compile the rest for subgroups of 64.
 * FOLDCL_TEST_NO_HARDWARE=1 is for a GPU's driver that runs nothing. A GPU's kernels are then built
 * and enqueued, within a time limit, and their results are not looked at. */
#include "base/text.h"
#include "families.h"
#include "jobs.h"
#include "runtime/prepared.h"

#include <stdio.h>
#include <unistd.h>

/* For one family. A compiler that works takes a few. */
#define MOST_SECONDS 120

static foldcl_context *as_gpu, *as_cpu;
static bool no_hardware;

/* A line for each launch of the trial under way, and the source of its kernel. */
static fcl_text launched;

/* The linker's --wrap gives these their names. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(clEnqueueNDRangeKernel) __real_clEnqueueNDRangeKernel, __wrap_clEnqueueNDRangeKernel;
__typeof__(clSetKernelArg) __real_clSetKernelArg, __wrap_clSetKernelArg;

cl_int __wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                     const size_t *offset, const size_t *items, const size_t *group,
                                     cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    static char source[1 << 19];
    char name[64];
    cl_program program = NULL;
    assert_int_equal(clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL), 0);
    assert_int_equal(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL),
                     0);
    assert_int_equal(clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL), 0);
    char options[256];
    assert_int_equal(clGetProgramBuildInfo(program, as_gpu->device, CL_PROGRAM_BUILD_OPTIONS,
                                           sizeof options, options, NULL),
                     0);
    fcl_text_add(&launched, strstr(options, "greater-than-4GB") ? "\n@huge\n" : "");
    fcl_text_printf(&launched, "\n@%s()\n%s\n%s", name,
                    is_pow2((int64_t)group[0]) ? "" : "@odd-group", source);
    return __real_clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group, waits,
                                         wait_list, event);
}

/* With one input, the table is a kernel's fourth parameter. No other buffer there is read-only. */
cl_int __wrap_clSetKernelArg(cl_kernel kernel, cl_uint number, size_t size, const void *value)
{
    cl_mem_flags flags = 0;
    if (number == 3 && size == sizeof(cl_mem) && value && *(const cl_mem *)value)
        clGetMemObjectInfo(*(const cl_mem *)value, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    /* clvk would refuse either. Only kernels with PTX may get NULL. */
    assert_true(value || size % 16 == 0);
    assert_true(!value || size != sizeof(cl_mem) || *(const cl_mem *)value ||
                as_gpu->traits.nvidia);
    if (flags & CL_MEM_READ_ONLY)
        fcl_text_add(&launched, "\n@table\n");
    return __real_clSetKernelArg(kernel, number, size, value);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void forget_launches(void)
{
    free(launched.data);
    launched = (fcl_text){0};
}

static bool is_true(const char *word)
{
    char line[128];
    const char *equals = strchr(word, '=');
    if (equals)
        snprintf(line, sizeof line, "\n#define %.*s %s\n", (int)(equals - word), word, equals + 1);
    else
        snprintf(line, sizeof line, strchr(word, '/') ? "\n#line 1 \"%s\"\n" : "\n@%s\n", word);
    return launched.data && strstr(launched.data, line);
}

/* Why the planner keeps this driver from a part of a path, or NULL. */
static const char *excuse(const fcl_quirks *quirks, const char *word)
{
    if ((strstr(word, "/network.cl") || strstr(word, "/twins.cl")) &&
        (quirks->breaks_networks || quirks->small_blocks))
        return "this driver's compiler cannot build a sorting network";
    if ((strstr(word, "sift_") || strstr(word, "squeezed") || strstr(word, "steered")) &&
        (quirks->small_blocks || quirks->most_turns))
        return "this driver gets no samples";
    if (strstr(word, "/shortlist/") && quirks->small_blocks)
        return "this driver gets no shortlists";
    if (strstr(word, "merge_tiles") && (quirks->small_blocks || quirks->few_registers))
        return "this driver's work-items have no room to merge in";
    const bool staged = strstr(word, "WALK=") || strstr(word, "read/staged");
    const bool transposed = strstr(word, "read/transposed") || strstr(word, "read/grouped");
    if (quirks->small_blocks ? staged || transposed : transposed && quirks->slow_on_transposes)
        return "this driver would take minutes to compile such large blocks";
    if (strstr(word, "deferred") && quirks->most_turns)
        return "nothing is deferred on a driver that cuts long loops short";
    if (strcmp(word, "COLUMNS=3") == 0 && quirks->small_blocks)
        return "this driver gets vectors too small to span rows of 3";
    if (strcmp(word, "COPIES=8") == 0 && quirks->small_blocks)
        return "this driver's blocks have too few elements for so many copies";
    if (strcmp(word, "scan_strips()") == 0 && (quirks->small_blocks || quirks->drops_copied_stores))
        return "this driver's scans take one element at a time";
    return NULL;
}

/* Each kernel in `launched` must be in `earlier` too. */
static void expect_among(const char *earlier)
{
    char name[64], line[72];
    for (const char *at = launched.data; (at = strstr(at, "\n@")); at++) {
        assert_int_equal(sscanf(at, "\n@%63s", name), 1);
        snprintf(line, sizeof line, "\n@%s\n", name);
        if (strstr(name, "()") && !strstr(earlier, line))
            fail_msg("warming did not launch %s", name);
    }
}

/* Warms the plan first, so that every kernel also runs with nothing to do. */
static void run_trial(foldcl_context *context, const trial_t *trial)
{
    static job_t job;
    alarm(no_hardware ? MOST_SECONDS : 0);
    open_job(context, *trial, &job);
    if (job.run.plan)
        expect_ok(foldcl_plan_warm(job.run.plan, NULL, &job.error), &job.error);
    const fcl_text warmed = launched;
    launched = (fcl_text){0};
    submit(&job, (foldcl_submit){0});
    assert_int_equal(clFinish(context->queue), CL_SUCCESS);
    if (job.run.plan)
        expect_among(warmed.data ? warmed.data : "");
    free(warmed.data);
    if (!no_hardware)
        expect_ok(trial_verify(&job.run, 0, &job.error), &job.error);
    close_job(&job);
    alarm(0);
}

static void run_family(void **state)
{
    const family_t *family = *state;
    foldcl_context *context = family->on_cpu ? as_cpu : as_gpu;
    forget_launches();
    const int units = context->traits.compute_units;
    const int most = context->traits.max_group;
    context->traits.compute_units = family->staged || family->samples ? 1 : units;
    context->traits.max_group = family->samples ? 32 : most;
    run_trial(context, &family->trial);
    context->traits.max_group = most;
    context->traits.compute_units = units;
    char word[64];
    int used = 0;
    for (const char *at = family->path; sscanf(at, "%63s%n", word, &used) == 1; at += used) {
        const bool negated = word[0] == '!';
        if (is_true(word + negated) != negated)
            continue;
        if (excuse(&context->traits.quirks, word))
            skip_because(excuse(&context->traits.quirks, word));
        fail_msg("the result is right, but its kernels are not as \"%s\" says", word);
    }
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

/* With no hardware to run a kernel, the compiler has to say. */
static void plans_have_the_width_that_kernels_are_compiled_for(void **state)
{
    (void)state;
    static job_t job;
    open_job(as_gpu, matrix(FOLDCL_F32, 500, 500, ALONG_ROWS), &job);
    const foldcl_plan *plan = job.run.plan;
    size_t width = 0;
    clGetKernelWorkGroupInfo(plan->variants[0][plan->typical]->kernels.of[0], as_gpu->device,
                             CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof width, &width,
                             NULL);
    assert_int_equal(width, setting("FOLDCL_TEST_SUBGROUPS", 0));
    assert_int_equal(width, as_gpu->info.subgroup_width);
    close_job(&job);
}

/* From the extension cl_intel_unified_shared_memory. */
#define MEM_ALLOW_UNRESTRICTED_SIZE_INTEL (1U << 23)

static void only_a_buffer_of_over_4_gb_gets_intels_option(void **state)
{
    (void)state;
    static job_t job;
    open_job(as_gpu, matrix(FOLDCL_F32, 500, 500, ALONG_ROWS), &job);
    forget_launches();
    submit(&job, (foldcl_submit){0});
    assert_false(is_true("huge"));
    const foldcl_binding far = {clCreateBuffer(as_gpu->cl, MEM_ALLOW_UNRESTRICTED_SIZE_INTEL,
                                               (size_t)4100 << 20, NULL, NULL),
                                INT64_C(1) << 30};
    assert_non_null(far.buffer);
    expect_ok(foldcl_plan_enqueue(job.run.plan, &(foldcl_bindings){far, job.run.bindings}, NULL,
                                  &job.error),
              &job.error);
    assert_true(is_true("huge"));
    clReleaseMemObject(far.buffer);
    close_job(&job);
}

static bool is_wanted(const family_t *family, long number, const char *argument)
{
    const trial_t *trial = &family->trial;
    const bool teams = !family->on_cpu && trial->choices.strategy != FOLDCL_STRATEGY_WORK_ITEM;
    if (no_hardware && family->on_cpu)
        return false;
    if (strcmp(argument, number % 2 ? "--odd" : "--even") == 0)
        return true;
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
    /* A program from the disk cache would have no source to look at. */
    setenv("FOLDCL_CACHE", "off", 1);
    no_hardware = setting("FOLDCL_TEST_NO_HARDWARE", 0);
    as_gpu = new_gpu_context();
    as_cpu = new_context((foldcl_context_params){0});
    as_cpu->traits.cpu = true;
    print_message("device: %s (%s)\n", as_gpu->info.name, as_gpu->info.platform);
    struct CMUnitTest tests[MOST_FAMILIES + 1];
    size_t count = 0;
    if (no_hardware && as_gpu->traits.quirks.usual_buffer_bytes) {
        tests[count++] =
            (struct CMUnitTest)cmocka_unit_test(only_a_buffer_of_over_4_gb_gets_intels_option);
    } else if (no_hardware) {
        tests[count++] =
            (struct CMUnitTest)cmocka_unit_test(plans_have_the_width_that_kernels_are_compiled_for);
    } else if (setting("FOLDCL_TEST_SUBGROUPS", 0) > 1) {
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
    free(launched.data);
    foldcl_context_destroy(as_gpu);
    foldcl_context_destroy(as_cpu);
    return failed;
}
