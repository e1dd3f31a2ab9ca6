/* Opens a job's files, and sees them as tensors. */
#include "job.h"

#include <string.h>

#define WITHOUT_NAT "--where 'x != LONG_MIN' to leave out NaT"

input_options job_input_options(const job_t *job)
{
    return (input_options){job->most_held, job->arguments.raw};
}

int job_open_files(job_t *job)
{
    const arguments_t *a = &job->arguments;
    const char *operands[JOB_FILES] = {[FILE_OFFSETS] = a->segments,
                                       [FILE_LABELS] = a->by,
                                       [FILE_EDGES] = a->edges,
                                       [FILE_WEIGHT] = a->weight,
                                       [FILE_BIAS] = a->bias};
    for (int i = a->each; i + 1 < a->operands.count; i++)
        operands[i] = a->operands.item[i + 1];
    bool reads_stdin = false;
    for (int i = 0; i < JOB_FILES; i++) {
        input_options options = job_input_options(job);
        /* The files of options are not the data that --raw describes. */
        if (i >= FILE_OFFSETS || operands[i] == a->weights)
            options.raw = (item_type_t){FOLDCL_DTYPE_NONE};
        if (operands[i])
            TRY(input_read_one(operands[i], &options, &job->inputs[i]));
        reads_stdin |= operands[i] && strcmp(operands[i], "-") == 0;
    }
    if (reads_stdin)
        input_check_end_of_stdin();
    return EXIT_OK;
}

void job_close_files(job_t *job)
{
    for (size_t i = 0; i < COUNT_OF(job->inputs); i++)
        array_close(&job->inputs[i]);
}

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
    const array_t *first = &job->inputs[0];
    if (job->arguments.raw.dtype && !strided && !job->offset && count < (double)first->header.count)
        caution(
            "--shape covers only %.0f of the %" PRId64
            " elements of %s in %s: check the shape and the type, or skip a header with --offset",
            count, first->header.count, foldcl_dtype_name(first->header.type.dtype), first->name);
    return EXIT_OK;
}

static int view_file(job_t *job, int number)
{
    const array_header *header = &job->inputs[number].header;
    foldcl_tensor *tensor = &job->tensors[number];
    int64_t *strides = job->strides[number].item, step = 1;
    *tensor = (foldcl_tensor){.data = job->inputs[number].data, .dtype = header->type.dtype};
    if (number == 0 && job->offset && !job->arguments.shape)
        job->view_shape =
            (numbers_t){{job->offset < header->count ? header->count - job->offset : 1}, 1};
    if (number == 0 && (job->arguments.shape || job->offset)) {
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

/* Gives a file of elements the type of --as, if that suits it. It then sets `renamed`. */
static int rename_type(job_t *job, int number, bool *renamed)
{
    const foldcl_dtype as = job->arguments.as;
    const char *name = job->inputs[number].name;
    const item_type_t held = job->inputs[number].header.type;
    /* A file of bool beside 8-bit floats is a mask. */
    const bool fits = as != FOLDCL_I64 && held.dtype != FOLDCL_BOOL &&
                      foldcl_dtype_size(held.dtype) == foldcl_dtype_size(as);
    if (held.untyped && !fits)
        return held.dtype == FOLDCL_BF16
                   ? FAILED("%s holds raw 2-byte items: if they are bf16, add --as bf16", name)
                   : FAILED("%s holds raw 1-byte items: if they are floats, add --as f8e4m3 or "
                            "--as f8e5m2",
                            name);
    /* A weight of f16 beside an input of bf16 means what it says, as does one of many arrays. */
    const bool keeps = (number >= FILE_WEIGHT && held.dtype == FOLDCL_F16) || held.is_final ||
                       (job->arguments.each && !held.untyped);
    if (!fits || keeps)
        return EXIT_OK;
    const bool is_typed = is_real(held.dtype) || job->inputs[0].header.type.untyped;
    if (held.dtype != as && !held.untyped && is_typed && as != FOLDCL_BF16)
        caution("%s holds %s, but --as reads it as %s", name, foldcl_dtype_name(held.dtype),
                foldcl_dtype_name(as));
    job->tensors[number].dtype = as;
    *renamed = true;
    return EXIT_OK;
}

static int view_all(job_t *job)
{
    const foldcl_dtype as = job->arguments.as;
    bool renamed = false;
    for (int i = 0; i < JOB_FILES; i++) {
        const array_t *array = &job->inputs[i];
        if (!array->name)
            continue;
        TRY(view_file(job, i));
        if (array->header.type.time && as != FOLDCL_I64)
            return FAILED("%s holds datetime64 or timedelta64: to read their ticks as integers, "
                          "add --as i64, and " WITHOUT_NAT,
                          array->name);
        if (array->header.type.time && job->arguments.skip_nan)
            caution("--skip-nan does not apply to %s: add " WITHOUT_NAT, array->name);
        renamed |= as == FOLDCL_I64 && array->header.type.dtype == FOLDCL_I64;
        if (i < FILE_OFFSETS || i >= FILE_WEIGHT)
            TRY(rename_type(job, i, &renamed));
    }
    if (!as || renamed || job->arguments.each)
        return EXIT_OK;
    if (job->inputs[0].header.type.is_final)
        return FAILED("%s is declared as %s, so it takes no --as", job->inputs[0].name,
                      foldcl_dtype_name(job->tensors[0].dtype));
    return FAILED("--as %s needs %s, but %s holds %s", foldcl_dtype_name(as),
                  as == FOLDCL_I64    ? "datetime64 or timedelta64"
                  : as == FOLDCL_BF16 ? "2-byte items"
                                      : "1-byte items",
                  job->inputs[0].name, foldcl_dtype_name(job->tensors[0].dtype));
}

/* The inputs in turn, then any labels, and then JOB_FILES. */
static int next_broadcast(const job_t *job, int file)
{
    return file < job->reduction.map_input_count ? file + 1
           : file < FILE_LABELS                  ? FILE_LABELS
                                                 : JOB_FILES;
}

static int broadcast(job_t *job)
{
    numbers_t *shape = &job->shape;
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
                              job->inputs[i].name, given, own, *size,
                              i == FILE_LABELS ? ". Axes are matched from the last, so the labels "
                                                 "of an H x W x 3 image have the shape (H, W, 1)"
                                               : "");
            *size = given == 1 ? *size : given;
        }
    }
    return EXIT_OK;
}

int job_view_files(job_t *job)
{
    TRY(view_all(job));
    /* Bins and scans need an axis, so a single number gets one. */
    static const int64_t one = 1;
    if ((job->reduction.bins || job->reduction.scan) && job->tensors[0].rank == 0) {
        job->tensors[0].rank = 1;
        job->tensors[0].shape = &one;
        job->tensors[0].strides = NULL;
    }
    job->reduction.input = job->tensors[0];
    job->reduction.map_inputs = job->tensors + 1;
    job->reduction.map_input_count = job->arguments.operands.count - 2;
    const foldcl_tensor *offsets = job->arguments.segments ? &job->tensors[FILE_OFFSETS] : NULL;
    job->reduction.segments = offsets;
    if (offsets && (offsets->rank != 1 || offsets->shape[0] == 0 ||
                    (offsets->dtype != FOLDCL_I32 && offsets->dtype != FOLDCL_I64)))
        return FAILED("%s must hold n + 1 offsets on one axis, as i32 or i64",
                      job->inputs[FILE_OFFSETS].name);
    return broadcast(job);
}
