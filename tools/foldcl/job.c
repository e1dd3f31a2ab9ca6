#include "job.h"

#include "signals.h"

#include <stdlib.h>
#include <string.h>

/* In double, which is exact wherever the view comes near to fitting. */
static int check_view(const job_t *job, bool strided)
{
    double low = (double)job->offset, high = low, count = 1;
    for (int axis = job->view_shape.count - 1; axis >= 0; axis--) {
        const double size = (double)job->view_shape.item[axis];
        const double stride = strided ? (double)job->strides[0].item[axis] : count;
        *(stride < 0 ? &low : &high) += (size - 1) * stride;
        count *= size;
    }
    if (count > 0 && (low < 0 || high >= (double)job->inputs[0].header.count))
        return FAILED(
            "the view is out of bounds: its shape, strides and offset reach element %.0f, "
            "but the file has %" PRId64 " elements",
            low < 0 ? low : high, job->inputs[0].header.count);
    return EXIT_OK;
}

static int open_file(job_t *job, int number, const char *path)
{
    job->paths[number] = path;
    TRY(npy_open(path, job->most_held, &job->inputs[number]));
    const npy_header *header = &job->inputs[number].header;
    foldcl_tensor *tensor = &job->tensors[number];
    int64_t *strides = job->strides[number].item, step = 1;
    *tensor = (foldcl_tensor){.data = job->inputs[number].data, .dtype = header->dtype};
    if (number == 0 && job->arguments.shape) {
        tensor->rank = job->view_shape.count;
        tensor->shape = job->view_shape.item;
        tensor->strides = job->arguments.strides ? strides : NULL;
        tensor->offset = job->offset;
        return check_view(job, job->arguments.strides);
    }
    for (int axis = 0; axis < header->rank; step *= header->shape[axis++])
        strides[axis] = step;
    tensor->rank = header->rank;
    tensor->shape = header->shape;
    tensor->strides = header->fortran ? strides : NULL;
    return EXIT_OK;
}

/* Opens a file of elements, which --as may give another type. That sets `renamed`. */
static int open_elements(job_t *job, int number, const char *path, bool *renamed)
{
    const foldcl_dtype as = job->arguments.as;
    TRY(open_file(job, number, path));
    const foldcl_dtype held = job->tensors[number].dtype;
    const bool is_raw = job->inputs[number].header.raw;
    /* A file of bool beside 8-bit floats is a mask. */
    const bool fits = foldcl_dtype_size(held) == foldcl_dtype_size(as) && held != FOLDCL_BOOL;
    if (is_raw && !fits)
        return held == FOLDCL_BF16
                   ? FAILED("%s holds raw 2-byte items: if they are bf16, add --as bf16", path)
                   : FAILED("%s holds raw 1-byte items: if they are floats, add --as f8e4m3 or "
                            "--as f8e5m2",
                            path);
    const bool is_typed = is_real(held) || job->inputs[0].header.raw;
    if (fits && held != as && !is_raw && is_typed && as != FOLDCL_BF16)
        caution("%s holds %s, but --as reads it as %s", path, foldcl_dtype_name(held),
                foldcl_dtype_name(as));
    /* A weight of f16 beside an input of bf16 means what it says. */
    const bool keeps = number >= FILE_WEIGHT && held == FOLDCL_F16;
    job->tensors[number].dtype = fits && !keeps ? as : held;
    *renamed |= fits && !keeps;
    return EXIT_OK;
}

static int open_inputs(job_t *job)
{
    const arguments_t *a = &job->arguments;
    bool renamed = false;
    for (int i = 0; i + 1 < a->operands.count; i++)
        TRY(open_elements(job, i, a->operands.item[i + 1], &renamed));
    if (a->weight)
        TRY(open_elements(job, FILE_WEIGHT, a->weight, &renamed));
    if (a->bias)
        TRY(open_elements(job, FILE_BIAS, a->bias, &renamed));
    if (a->as && !renamed)
        return FAILED("--as %s needs %zu-byte items, but %s holds %s", foldcl_dtype_name(a->as),
                      foldcl_dtype_size(a->as), a->operands.item[1],
                      foldcl_dtype_name(job->tensors[0].dtype));
    /* Bins and scans need an axis, so a single number gets one. */
    static const int64_t one = 1;
    if ((job->reduction.bins || job->reduction.scan) && job->tensors[0].rank == 0)
        job->tensors[0] =
            (foldcl_tensor){NULL, job->tensors[0].data, job->tensors[0].dtype, 1, &one};
    if (a->by || a->edges)
        TRY(open_file(job, a->by ? FILE_LABELS : FILE_EDGES, a->by ? a->by : a->edges));
    job->reduction.input = job->tensors[0];
    job->reduction.map_inputs = job->tensors + 1;
    job->reduction.map_input_count = a->operands.count - 2;
    if (!a->segments)
        return EXIT_OK;
    TRY(open_file(job, FILE_OFFSETS, a->segments));
    const foldcl_tensor *offsets = job->reduction.segments = &job->tensors[FILE_OFFSETS];
    if (offsets->rank != 1 || offsets->shape[0] == 0 ||
        (offsets->dtype != FOLDCL_I32 && offsets->dtype != FOLDCL_I64))
        return FAILED("%s must hold n + 1 offsets on one axis, as i32 or i64", a->segments);
    return EXIT_OK;
}

static bool reads_stdin(const job_t *job)
{
    for (size_t i = 0; i < COUNT_OF(job->paths); i++)
        if (job->paths[i] && strcmp(job->paths[i], "-") == 0)
            return true;
    return false;
}

/* The inputs in turn, then any labels, and then JOB_FILES. */
static int next_broadcast(const job_t *job, int file)
{
    return file < job->reduction.map_input_count ? file + 1
           : file < FILE_LABELS                  ? FILE_LABELS
                                                 : JOB_FILES;
}

static int broadcast(const job_t *job, numbers_t *shape)
{
    *shape = (numbers_t){.count = 0};
    for (int i = 0; i < JOB_FILES; i = next_broadcast(job, i))
        shape->count = job->tensors[i].rank > shape->count ? job->tensors[i].rank : shape->count;
    for (int axis = 0; axis < shape->count; axis++) {
        int64_t *size = &shape->item[axis];
        *size = 1;
        for (int i = 0; i < JOB_FILES; i = next_broadcast(job, i)) {
            const int own = axis - (shape->count - job->tensors[i].rank);
            const int64_t given = own < 0 ? 1 : job->tensors[i].shape[own];
            if (given != 1 && *size != 1 && given != *size)
                return FAILED("the shapes cannot be broadcast: %s has size %" PRId64
                              " on axis %d, against %" PRId64 "%s",
                              job->paths[i], given, own, *size,
                              i == FILE_LABELS ? ". Axes are matched from the last, so the labels "
                                                 "of an H x W x 3 image have the shape (H, W, 1)"
                                               : "");
            *size = given == 1 ? *size : given;
        }
    }
    return EXIT_OK;
}

int job_fail(const job_t *job, const foldcl_error *error)
{
    static const char *const variables[] = {"x", "x and y", "x, y and z", "x, y, z and w"};
    const int last = job->reduction.map_input_count;
    numbers_t shape;
    if (!strstr(error->message, "undeclared identifier") || broadcast(job, &shape) != EXIT_OK)
        return FAILED("%s", error->message);
    return FAILED("%s\nAn expression reads the files that follow the operator, here as %s (up to "
                  "x%d), and a position for each of their %d axes, from i0.%s",
                  error->message, variables[last < 3 ? last : 3], last, shape.count,
                  job->apply.then ? " --then also reads the value of each operator, from r0." : "");
}

static int shape_result(job_t *job, int number)
{
    const uint32_t axes = job->reduced;
    const arguments_t *a = &job->arguments;
    const foldcl_output *output = &job->outputs[number];
    int64_t sizes[2 * FOLDCL_MAX_RANK];
    int rank = 0;
    if (output->q_count > 1)
        sizes[rank++] = output->q_count;
    for (int axis = 0; axis < job->shape.count; axis++) {
        const bool reduced = axes >> axis & 1U && !job->reduction.scan;
        if (!reduced)
            sizes[rank++] = job->shape.item[axis];
        else if (a->segments)
            sizes[rank++] = job->tensors[FILE_OFFSETS].shape[0] - 1;
        else if (job->reduction.bins && axis == job->axes[0])
            sizes[rank++] = job->bins.count;
        else if (a->keepdims && !output->k)
            sizes[rank++] = 1;
        if (reduced && output->k)
            sizes[rank++] = output->k;
    }
    if (rank > FOLDCL_MAX_RANK)
        return FAILED("the result of %s would have %d axes, over the limit of %d",
                      job->name[number], rank, FOLDCL_MAX_RANK);
    job->result_shapes[number].count = rank;
    memcpy(job->result_shapes[number].item, sizes, (size_t)rank * sizeof *sizes);
    return EXIT_OK;
}

static int read_axes(job_t *job)
{
    const arguments_t *a = &job->arguments;
    foldcl_reduction *r = &job->reduction;
    TRY(broadcast(job, &job->shape));
    const int rank = job->shape.count;
    uint32_t axes =
        (job_has_topk(job) || r->apply || r->scan) && rank ? UINT32_C(1) << (rank - 1) : UINT32_MAX;
    const bool names_none = a->axis && in_list("none,None,all", a->axis);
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

static int type_output(job_t *job, int number, bool fp64)
{
    const arguments_t *a = &job->arguments;
    foldcl_output *output = &job->outputs[number];
    const numbers_t *shape = &job->result_shapes[number];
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
        foldcl_error error;
        if (foldcl_output_dtype(job->contexts[0], &job->reduction, number, &dtype, &error))
            return job_fail(job, &error);
        dtype = dtype == FOLDCL_F64 && !fp64 ? FOLDCL_F32 : dtype;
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

static int open_devices(job_t *job, bool *fp64)
{
    const strings_t *devices = &job->arguments.devices;
    *fp64 = true;
    for (int i = 0; i == 0 || i < devices->count; i++) {
        foldcl_device_info info;
        foldcl_context_params params = {.log = hear_of_builds};
        TRY(open_context(devices->item[i], &params, &job->contexts[i], &info));
        *fp64 &= info.fp64;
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

int job_open(int argc, char **argv, job_command command, job_t *job)
{
    memset(job, 0, sizeof *job);
    job->reduction.outputs = job->outputs;
    job->reduction.stream = &job->stream;
    bool fp64 = false;
    TRY(job_read_arguments(argc, argv, command, job));
    TRY(open_inputs(job));
    if (reads_stdin(job))
        npy_check_end_of_stdin();
    TRY(read_axes(job));
    if (job->reduction.apply)
        TRY(job_describe_apply(job));
    TRY(open_devices(job, &fp64));
    TRY(job_read_parameters(job, fp64 ? type_of_literals(job) : FOLDCL_F32));
    if (job->reduction.bins)
        TRY(job_describe_bins(job));
    for (int i = 0; i < job->reduction.output_count; i++) {
        TRY(shape_result(job, i));
        TRY(type_output(job, i, fp64));
    }
    return EXIT_OK;
}

void job_close(job_t *job)
{
    for (int i = 0; i < FOLDCL_MAX_RESULTS; i++) {
        foldcl_context_destroy(job->contexts[i]);
        void *const data[2] = {job->outputs[i].values.data, job->outputs[i].indices.data};
        for (int t = 0; t < 2; t++) {
            if (!job->results[i][t].base)
                free(data[t]);
            mapping_close(&job->results[i][t]);
        }
        free(job->own[i]);
    }
    if (!job->applied.base)
        free(job->apply.result.data);
    mapping_close(&job->applied);
    for (size_t i = 0; i < COUNT_OF(job->inputs); i++)
        npy_close(&job->inputs[i]);
    free(job->edges);
    free(job->names);
    free(job->helpers);
}
