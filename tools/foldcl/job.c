#include "job.h"

#include "signals.h"

#include <stdlib.h>
#include <string.h>

int job_fail(const job_t *job, const foldcl_error *error)
{
    static const char *const variables[] = {"x", "x and y", "x, y and z", "x, y, z and w"};
    const int last = job->reduction.map_input_count;
    if (!strstr(error->message, "undeclared identifier"))
        return FAILED("%s", error->message);
    return FAILED("%s\nAn expression reads the files that follow the operator, here as %s (up to "
                  "x%d), and a position for each of their %d axes, from i0.%s",
                  error->message, variables[last < 3 ? last : 3], last, job->shape.count,
                  job->apply.then ? " --then also reads the value of each operator, from r0." : "");
}

static int read_axes(job_t *job)
{
    const arguments_t *a = &job->arguments;
    foldcl_reduction *r = &job->reduction;
    const int rank = job->shape.count;
    uint32_t axes =
        (job_has_topk(job) || r->apply || r->scan) && rank ? UINT32_C(1) << (rank - 1) : UINT32_MAX;
    const bool names_none = a->axis && same_word(a->axis, "none");
    if (a->axis && !(r->scan && names_none))
        TRY(parse_axes("--axis", a->axis, rank, &axes));
    for (int axis = 0; axis < rank; axis++)
        if (axes >> axis & 1U)
            job->axes[r->axis_count++] = axis;
    job->reduced = axes;
    r->axes = job->axes;
    r->axis_count = axes ? r->axis_count : FOLDCL_NO_AXES;
    if (r->scan && (r->axis_count != 1 || names_none))
        return USAGE("a scan runs along one axis: name it with --axis. To scan all N elements in "
                     "the file's order, give --shape N");
    if (a->segments && r->axis_count != 1)
        return USAGE("--segments lie along one axis: name it with --axis, and no other");
    for (int i = 0; i < r->output_count; i++) {
        const int64_t k = job->outputs[i].k, length = job->shape.item[job->axes[0]];
        if (!a->segments && r->axis_count == 1 && k > length)
            return FAILED("k is %" PRId64 ", but axis %d has only %" PRId64 " elements", k,
                          job->axes[0], length);
    }
    return EXIT_OK;
}

static int describe_output(job_t *job, int number)
{
    const arguments_t *a = &job->arguments;
    foldcl_output *output = &job->outputs[number];
    numbers_t *shape = &job->result_shapes[number];
    foldcl_error error;
    if (foldcl_output_shape(&job->reduction, number, a->keepdims, &shape->count, shape->item,
                            &error))
        return job_fail(job, &error);
    const foldcl_tensor result = {.rank = shape->count, .shape = shape->item};
    foldcl_dtype dtype = a->dtypes[a->dtype_count == 1 ? 0 : number];
    if (job->reduction.apply && !job->files.count) {
        if (offers_indices(output) && job->index_files.count)
            output->indices = (foldcl_tensor){.dtype = FOLDCL_I64, result.rank, result.shape};
        return EXIT_OK;
    }
    if (gives_indices(output->op)) {
        const bool fits = dtype == FOLDCL_I32 || dtype == FOLDCL_I64;
        if (!fits && a->dtype_count == job->reduction.output_count)
            return USAGE("--dtype: %s gives indices, which are i32 or i64, not %s",
                         foldcl_op_name(output->op), foldcl_dtype_name(dtype));
        output->indices = result;
        output->indices.dtype = fits ? dtype : FOLDCL_I64;
        return EXIT_OK;
    }
    if (!dtype) {
        if (foldcl_output_dtype(job->contexts[0], &job->reduction, number, &dtype, &error))
            return job_fail(job, &error);
        dtype = dtype == FOLDCL_F64 && !job->fp64 ? FOLDCL_F32 : dtype;
    }
    output->values = result;
    output->values.dtype = dtype;
    if (offers_indices(output) &&
        (job->index_files.count || (output->op == FOLDCL_TOPK && !job->files.count))) {
        output->indices = result;
        output->indices.dtype = FOLDCL_I64;
    }
    return EXIT_OK;
}

static void hear_of_builds(void *user, foldcl_log_level level, const char *message)
{
    /* A message at this level follows each. */
    if (level == FOLDCL_LOG_INFO)
        signals_reclaim();
    print_log(user, level, message);
}

int job_open_devices(job_t *job)
{
    const strings_t *devices = &job->arguments.devices;
    job->fp64 = true;
    for (int i = 0; i == 0 || i < devices->count; i++) {
        foldcl_device_info info;
        foldcl_context_params params = {.log = hear_of_builds};
        TRY(open_context(devices->item[i], &params, &job->contexts[i], &info));
        job->is_on_cpu |= i == 0 && info.type & CL_DEVICE_TYPE_CPU;
        job->fp64 &= info.fp64;
        job->stream.context_count = i;
    }
    job->stream.contexts = job->contexts + 1;
    return EXIT_OK;
}

static foldcl_dtype type_of_literals(const job_t *job)
{
    bool real = false, wide = part_of(job->reduction.map_dtype) == FOLDCL_F64;
    for (int i = 0; i <= job->reduction.map_input_count; i++) {
        real |= is_real(part_of(job->tensors[i].dtype));
        wide |= part_of(job->tensors[i].dtype) == FOLDCL_F64;
    }
    return real && !wide ? FOLDCL_F32 : FOLDCL_F64;
}

int job_describe(job_t *job)
{
    TRY(job_view_files(job));
    TRY(read_axes(job));
    if (!job->contexts[0])
        TRY(job_open_devices(job));
    TRY(job_read_parameters(job, job->fp64 ? type_of_literals(job) : FOLDCL_F32));
    if (job->reduction.apply)
        TRY(job_describe_apply(job));
    if (job->reduction.bins)
        TRY(job_describe_bins(job));
    for (int i = 0; i < job->reduction.output_count; i++)
        TRY(describe_output(job, i));
    return EXIT_OK;
}

void job_close(job_t *job)
{
    for (int i = 0; i < FOLDCL_MAX_RESULTS; i++) {
        foldcl_context_destroy(job->contexts[i]);
        free(job->own[i]);
    }
    record_close(&job->record);
    job_close_files(job);
    free(job->arguments.operands.item);
    free(job->arguments.turns.item);
    free(job->edges);
    free(job->names);
    free(job->helpers);
}
