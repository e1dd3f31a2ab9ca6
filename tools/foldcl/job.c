#include "job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *axis, *dtype, *k, *correction, *as, *shape, *strides, *offset, *device;
    bool keepdims, smallest, skip_nan;
    strings_t operands;
    foldcl_dtype dtypes[FOLDCL_MAX_RESULTS];
    int dtype_count;
} arguments_t;

bool gives_indices(foldcl_op op)
{
    return op == FOLDCL_ARGMIN || op == FOLDCL_ARGMAX;
}

bool offers_indices(foldcl_op op)
{
    return op == FOLDCL_MIN || op == FOLDCL_MAX || op == FOLDCL_MAXABS || op == FOLDCL_TOPK;
}

static int read_operator_options(const arguments_t *a, job_t *job)
{
    int64_t k = 0;
    char *end = NULL;
    const double correction = a->correction ? strtod(a->correction, &end) : 0;
    if (a->correction && (end == a->correction || *end || !isfinite(correction)))
        return USAGE("--correction: \"%s\" is not a finite number", a->correction);
    if (a->k)
        TRY(parse_integer("-k", a->k, 1, INT64_MAX, &k));

    bool topk = false, variance = false;
    for (foldcl_output *o = job->outputs; o < job->outputs + job->reduction.output_count; o++) {
        const bool corrected = o->op == FOLDCL_VAR || o->op == FOLDCL_STD;
        o->correction = corrected ? correction : 0;
        o->k = k;
        o->smallest = a->smallest;
        o->skip_nan = a->skip_nan;
        topk |= o->op == FOLDCL_TOPK;
        variance |= corrected;
    }
    if (topk && job->reduction.output_count > 1)
        return USAGE("topk cannot share a pass with other operators");
    if (topk && a->skip_nan)
        return USAGE("--skip-nan does not apply to topk, which ranks NaN above infinity");
    if (topk && !a->k)
        return USAGE("topk needs -k N");
    if (!topk && (a->k || a->smallest))
        return USAGE("%s applies only to topk", a->k ? "-k" : "--smallest");
    if (a->correction && !variance)
        return USAGE("--correction applies only to var and std");
    return EXIT_OK;
}

static int check_files(const job_t *job)
{
    const int count = job->reduction.output_count;
    int offering = 0;
    for (int i = 0; i < count; i++)
        offering += offers_indices(job->outputs[i].op);
    if (job->files.count && job->files.count != count)
        return USAGE("-o must be given once for each operator: %d times, not %d", count,
                     job->files.count);
    if (job->index_files.count && !offering)
        return USAGE("--indices applies only to min, max, maxabs and topk");
    if (job->index_files.count && job->index_files.count != offering)
        return USAGE("--indices must be given once for each of min, max, maxabs and topk: %d "
                     "times, not %d",
                     offering, job->index_files.count);
    if (count + job->index_files.count > FOLDCL_MAX_RESULTS)
        return USAGE("one pass gives at most %d results", FOLDCL_MAX_RESULTS);

    const char *paths[2 * FOLDCL_MAX_RESULTS];
    const int total = job->files.count + job->index_files.count;
    for (int i = 0; i < total; i++) {
        paths[i] =
            i < job->files.count ? job->files.item[i] : job->index_files.item[i - job->files.count];
        for (int j = 0; j < i; j++)
            if (strcmp(paths[i], paths[j]) == 0 && strcmp(paths[i], "/dev/null") != 0)
                return USAGE("two results would be written to %s", paths[i]);
    }
    return EXIT_OK;
}

static int read_arguments(int argc, char **argv, bool explaining, arguments_t *a, job_t *job)
{
    const option_t table[] = {
        {"--axis", .text = &a->axis},
        {"--keepdims", .flag = &a->keepdims},
        {"-o", .repeated = &job->files},
        {"--indices", .repeated = &job->index_files},
        {"--dtype", .text = &a->dtype},
        {"-k", .text = &a->k},
        {"--smallest", .flag = &a->smallest},
        {"--skip-nan", .flag = &a->skip_nan},
        {"--correction", .text = &a->correction},
        {"--as", .text = &a->as},
        {"--shape", .text = &a->shape},
        {"--strides", .text = &a->strides},
        {"--offset", .text = &a->offset},
        {"--device", .text = &a->device},
        {explaining ? "--source" : NULL, .flag = &job->source},
        {NULL},
    };
    TRY(parse_options(argc, argv, table, &job->reduction.choices, &a->operands));
    if (a->operands.count != 2)
        return USAGE("expected an operator and one file, as in `foldcl %s sum data.npy`",
                     explaining ? "explain" : "reduce");
    foldcl_op ops[FOLDCL_MAX_RESULTS];
    int *count = &job->reduction.output_count;
    TRY(parse_ops("OP", a->operands.item[0], ops, count));
    for (int i = 0; i < *count; i++)
        job->outputs[i].op = ops[i];
    TRY(read_operator_options(a, job));
    TRY(check_files(job));

    if (a->dtype)
        TRY(parse_dtypes("--dtype", a->dtype, a->dtypes, FOLDCL_MAX_RESULTS, &a->dtype_count));
    if (a->dtype_count > 1 && a->dtype_count != *count)
        return USAGE("--dtype: %d types for %d operators", a->dtype_count, *count);
    if (a->as && strcmp(a->as, "bf16") != 0)
        return USAGE("--as: \"%s\" is not bf16, the only type that .npy cannot name", a->as);
    if (!a->shape && (a->strides || a->offset))
        return USAGE("%s needs --shape", a->strides ? "--strides" : "--offset");
    if (a->shape)
        TRY(parse_numbers("--shape", a->shape, 0, &job->shape));
    if (a->strides)
        TRY(parse_numbers("--strides", a->strides, -INT64_MAX, &job->strides));
    if (a->strides && job->strides.count != job->shape.count)
        return USAGE("--strides has %d axes, but --shape has %d", job->strides.count,
                     job->shape.count);
    if (a->offset)
        TRY(parse_integer("--offset", a->offset, 0, INT64_MAX, &job->reduction.input.offset));
    return EXIT_OK;
}

/* In long double, which is exact wherever the view comes near to fitting. */
static int check_view(const job_t *job, bool strided)
{
    long double low = (long double)job->reduction.input.offset, high = low, count = 1;
    for (int axis = job->shape.count - 1; axis >= 0; axis--) {
        const long double size = (long double)job->shape.item[axis];
        const long double stride = strided ? (long double)job->strides.item[axis] : count;
        *(stride < 0 ? &low : &high) += (size - 1) * stride;
        count *= size;
    }
    if (count > 0 && (low < 0 || high >= (long double)job->file.header.count))
        return FAILED(
            "the view is out of bounds: its shape, strides and offset reach element %.0Lf, "
            "but the file has %" PRId64 " elements",
            low < 0 ? low : high, job->file.header.count);
    return EXIT_OK;
}

static int read_input(const arguments_t *a, job_t *job)
{
    const char *path = a->operands.item[1];
    TRY(npy_open(path, &job->file));
    const npy_header *header = &job->file.header;
    if (a->as && foldcl_dtype_size(header->dtype) != 2)
        return FAILED("--as bf16 needs 2-byte items, but %s holds %s", path,
                      foldcl_dtype_name(header->dtype));
    if (header->raw && !a->as)
        return FAILED("%s holds raw 2-byte items: if they are bf16, add --as bf16", path);
    if (a->shape) {
        TRY(check_view(job, a->strides));
    } else {
        job->shape.count = header->rank;
        int64_t step = 1;
        for (int axis = 0; axis < header->rank; step *= header->shape[axis++]) {
            job->shape.item[axis] = header->shape[axis];
            job->strides.item[axis] = step;
        }
    }
    foldcl_tensor *input = &job->reduction.input;
    input->data = job->file.data;
    input->dtype = a->as ? FOLDCL_BF16 : header->dtype;
    input->rank = job->shape.count;
    input->shape = job->shape.item;
    input->strides = (a->shape ? a->strides != NULL : header->fortran) ? job->strides.item : NULL;
    return EXIT_OK;
}

static int read_axes(const arguments_t *a, job_t *job)
{
    const int rank = job->shape.count;
    const int64_t k = job->outputs[0].k;
    uint32_t axes = k && rank ? UINT32_C(1) << (rank - 1) : UINT32_MAX;
    if (a->axis)
        TRY(parse_axes("--axis", a->axis, rank, &axes));
    for (int axis = 0; axis < rank; axis++) {
        const bool reduced = axes >> axis & 1U;
        if (reduced)
            job->axes[job->reduction.axis_count++] = axis;
        if (!reduced || k || a->keepdims)
            job->result_shape.item[job->result_shape.count++] = !reduced ? job->shape.item[axis]
                                                                : k      ? k
                                                                         : 1;
    }
    job->reduction.axes = job->axes;
    if (k && rank && job->reduction.axis_count == 1 && k > job->shape.item[job->axes[0]])
        return FAILED("k is %" PRId64 ", but axis %d has only %" PRId64 " elements", k,
                      job->axes[0], job->shape.item[job->axes[0]]);
    return EXIT_OK;
}

static int type_output(const arguments_t *a, job_t *job, int number, bool fp64)
{
    foldcl_output *output = &job->outputs[number];
    const foldcl_tensor result = {.rank = job->result_shape.count, .shape = job->result_shape.item};
    foldcl_dtype dtype = a->dtypes[a->dtype_count == 1 ? 0 : number];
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
        dtype = foldcl_op_default_dtype(output->op, job->reduction.input.dtype);
        dtype = dtype == FOLDCL_F64 && !fp64 ? FOLDCL_F32 : dtype;
    }
    output->values = result;
    output->values.dtype = dtype;
    if (offers_indices(output->op) &&
        (job->index_files.count || (output->op == FOLDCL_TOPK && !job->files.count))) {
        output->indices = result;
        output->indices.dtype = FOLDCL_I64;
    }
    return EXIT_OK;
}

int job_open(int argc, char **argv, bool explaining, job_t *job)
{
    memset(job, 0, sizeof *job);
    job->reduction.outputs = job->outputs;
    arguments_t a = {0};
    foldcl_device_info info;
    TRY(read_arguments(argc, argv, explaining, &a, job));
    TRY(read_input(&a, job));
    TRY(read_axes(&a, job));
    TRY(open_context(a.device, NULL, &job->context, &info));
    for (int i = 0; i < job->reduction.output_count; i++)
        TRY(type_output(&a, job, i, info.fp64));
    return EXIT_OK;
}

void job_close(job_t *job)
{
    foldcl_context_destroy(job->context);
    for (int i = 0; i < job->reduction.output_count; i++) {
        free(job->outputs[i].values.data);
        free(job->outputs[i].indices.data);
    }
    npy_close(&job->file);
}
