#include "limit.h"

#include "cli.h"
#include "program_files.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    foldcl_context *context;
    cl_uint expected;
    cl_uint fastest_numbers[3];
    bool cpu, quick;
    limit_t *limit;
} sweep_t;

static foldcl_status launch(void *user, foldcl_error *error)
{
    const launch_t *l = user;
    return trial_check_cl(
        clEnqueueNDRangeKernel(l->queue, l->kernel, 1, NULL, &l->items, &l->group, 0, NULL, NULL),
        "launching the streaming kernel", error);
}

static double bytes_moved(const limit_t *limit)
{
    return (limit->copies ? 8.0 : 4.0) * (double)limit->input.count;
}

/* Of a copy, it checks a stretch at each of a few places, which it has cleared before. */
static foldcl_status check_shape(const sweep_t *s, launch_t *l, foldcl_error *error)
{
    static const cl_uint zeros[1024];
    const limit_t *limit = s->limit;
    const size_t places = limit->copies ? 5 : 1, bytes = limit->copies ? sizeof zeros : 4;
    const size_t apart = (4 * (size_t)limit->input.count - bytes) / 4;
    for (size_t i = 0; i < places; i++)
        TRIAL_TRY(trial_check_cl(clEnqueueWriteBuffer(l->queue, limit->output, CL_TRUE, i * apart,
                                                      bytes, zeros, 0, NULL, NULL),
                                 "preparing the streaming kernel", error));
    TRIAL_TRY(launch(l, error));
    for (size_t i = 0; i < places; i++) {
        cl_uint got[COUNT_OF(zeros)];
        TRIAL_TRY(trial_check_cl(clEnqueueReadBuffer(l->queue, limit->output, CL_TRUE, i * apart,
                                                     bytes, got, 0, NULL, NULL),
                                 "checking the streaming kernel", error));
        const void *expected = &s->expected;
        if (limit->copies)
            expected = (const char *)limit->input.host + i * apart;
        if (memcmp(got, expected, bytes) != 0)
            return trial_fail(error, TRIAL_MISMATCH, "the streaming kernel's %s is wrong",
                              limit->copies ? "copy" : "sum");
    }
    return FOLDCL_OK;
}

/* `numbers` are the kernel's steps, apart and ahead. */
static foldcl_status try_shape(sweep_t *s, launch_t *l, const cl_uint numbers[3],
                               foldcl_error *error)
{
    const cl_uint on = 1, off = 0;
    cl_int code = clSetKernelArg(l->kernel, 0, sizeof(cl_mem), &s->limit->input.buffer);
    code = code ? code : clSetKernelArg(l->kernel, 1, sizeof(cl_mem), &s->limit->output);
    for (cl_uint i = 0; !code && i < 4; i++)
        code = clSetKernelArg(l->kernel, 2 + i, sizeof(cl_uint), i < 3 ? &numbers[i] : &on);
    TRIAL_TRY(trial_check_cl(code, "preparing the streaming kernel", error));
    TRIAL_TRY(check_shape(s, l, error));
    TRIAL_TRY(trial_check_cl(clSetKernelArg(l->kernel, 5, sizeof off, &off),
                             "preparing the streaming kernel", error));

    /* Only a contender is timed in full, so that one lucky batch sets no limit. */
    const double bytes = bytes_moved(s->limit);
    timing_t timing;
    foldcl_status status = time_calls(l->queue, launch, l, true, &timing, error);
    if (status == FOLDCL_OK && !s->quick &&
        bytes / timing.seconds > 0.99 * s->limit->bytes_per_second)
        status = time_calls(l->queue, launch, l, false, &timing, error);
    if (status != FOLDCL_OK || bytes / timing.seconds <= s->limit->bytes_per_second)
        return status;
    s->limit->bytes_per_second = bytes / timing.seconds;
    clRetainKernel(l->kernel);
    if (s->limit->fastest.kernel)
        clReleaseKernel(s->limit->fastest.kernel);
    s->limit->fastest = *l;
    memcpy(s->fastest_numbers, numbers, sizeof s->fastest_numbers);
    return FOLDCL_OK;
}

static foldcl_status try_shapes(sweep_t *s, cl_kernel kernel, size_t vector, size_t unroll,
                                foldcl_error *error)
{
    static const size_t gpu_groups[] = {64, 256, 1024}, gpu_steps[] = {1, 4, 32};
    static const size_t cpu_steps[] = {256, 4096};
    size_t most = 1;
    clGetKernelWorkGroupInfo(kernel, foldcl_context_device(s->context), CL_KERNEL_WORK_GROUP_SIZE,
                             sizeof most, &most, NULL);
    foldcl_status status = FOLDCL_OK;
    for (size_t i = 0; status == FOLDCL_OK && i < (s->cpu ? 4 : 9); i++) {
        size_t group = s->cpu ? 1 : gpu_groups[i / 3];
        while (group > most)
            group /= 2;
        const size_t steps = s->cpu ? cpu_steps[i % 2] : gpu_steps[i % 3];
        /* Some CPUs read several distant streams faster than one. */
        const bool streams = s->cpu && i >= 2;
        const cl_uint numbers[3] = {(cl_uint)steps, (cl_uint)(streams ? steps : group),
                                    (cl_uint)(streams ? 1 : group * unroll)};
        launch_t l = {foldcl_context_queue(s->context), kernel,
                      (size_t)s->limit->input.count / (vector * unroll * steps), group};
        show_progress("measuring the limit: %.1f GB/s", s->limit->bytes_per_second / 1e9);
        status = try_shape(s, &l, numbers, error);
    }
    return status;
}

static foldcl_status try_program(sweep_t *s, size_t vector, size_t unroll, int prefetch,
                                 foldcl_error *error)
{
    const char *source = (const char *)program_files[0].text;
    cl_device_id device = foldcl_context_device(s->context);
    char options[64];
    snprintf(options, sizeof options, "-w -DVECTOR=%zu -DUNROLL=%zu -DPREFETCH=%d", vector, unroll,
             prefetch);
    cl_int code = CL_SUCCESS;
    cl_program program =
        clCreateProgramWithSource(foldcl_context_cl(s->context), 1, &source, NULL, &code);
    code = code ? code : clBuildProgram(program, 1, &device, options, NULL, NULL);
    cl_kernel stream =
        code ? NULL : clCreateKernel(program, s->limit->copies ? "copy" : "stream", &code);
    launch_t empty = {foldcl_context_queue(s->context), NULL, 1, 1};
    empty.kernel = code ? NULL : clCreateKernel(program, "nothing", &code);

    foldcl_status status = trial_check_cl(code, "building the streaming kernel", error);
    if (status == FOLDCL_OK)
        status = try_shapes(s, stream, vector, unroll, error);
    if (status == FOLDCL_OK && s->limit->launch_seconds == 0) {
        timing_t timing;
        status = time_calls(empty.queue, launch, &empty, s->quick, &timing, error);
        s->limit->launch_seconds = timing.seconds;
    }
    if (empty.kernel)
        clReleaseKernel(empty.kernel);
    if (stream)
        clReleaseKernel(stream);
    if (program)
        clReleaseProgram(program);
    return status;
}

foldcl_status measure_limit(foldcl_context *context, const foldcl_device_info *info, bool quick,
                            bool copies, limit_t *limit, foldcl_error *error)
{
    *limit = (limit_t){.copies = copies};
    sweep_t s = {context, .cpu = !(info->type & CL_DEVICE_TYPE_GPU), .quick = quick,
                 .limit = limit};
    uint64_t bytes = s.cpu ? 256 << 20 : 1 << 30;
    while (bytes > 8 << 20 &&
           (bytes > info->max_alloc_bytes || bytes > info->global_bytes / (copies ? 4 : 2)))
        bytes /= 2;
    const trial_t words = {.dtype = FOLDCL_U32};
    foldcl_status status =
        trial_input_open(context, &words, (int64_t)bytes / 4, &limit->input, error);
    if (status == FOLDCL_OK) {
        for (int64_t i = 0; i < limit->input.count; i++)
            s.expected += ((const cl_uint *)limit->input.host)[i];
        cl_int code = CL_SUCCESS;
        limit->output = clCreateBuffer(foldcl_context_cl(context), CL_MEM_READ_WRITE,
                                       copies ? (size_t)bytes : 4, NULL, &code);
        status = trial_check_cl(code, "clCreateBuffer", error);
    }
    for (int i = 0; status == FOLDCL_OK && i < (s.cpu ? 3 : 2); i++)
        status = try_program(&s, s.cpu ? 16 : 4, i ? 8 : 4, i == 2 ? 4096 : 0, error);
    for (cl_uint i = 0; status == FOLDCL_OK && i < 3; i++)
        status = trial_check_cl(
            clSetKernelArg(limit->fastest.kernel, 2 + i, sizeof(cl_uint), &s.fastest_numbers[i]),
            "preparing the streaming kernel", error);
    if (!s.cpu)
        limit_close(limit);
    return status;
}

void limit_close(limit_t *limit)
{
    if (limit->fastest.kernel)
        clReleaseKernel(limit->fastest.kernel);
    if (limit->output)
        clReleaseMemObject(limit->output);
    trial_input_close(&limit->input);
    *limit = (limit_t){limit->bytes_per_second, limit->launch_seconds, limit->copies};
}

foldcl_status time_against_limit(cl_command_queue queue, limit_t *limit, timed_t *timed, bool quick,
                                 double *bytes_per_second, foldcl_error *error)
{
    *bytes_per_second = limit->bytes_per_second;
    if (!limit->fastest.kernel)
        return time_calls(queue, timed->call, timed->user, quick, &timed->timing, error);
    timed_t both[2] = {*timed, {launch, &limit->fastest}};
    const foldcl_status status = time_both(queue, both, quick, error);
    *timed = both[0];
    *bytes_per_second = bytes_moved(limit) / both[1].timing.seconds;
    return status;
}
