/* What --by and `foldcl histogram` add to a job. */
#include "job.h"
#include "system.h"
#include "trial_bins.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* As in NumPy. */
#define USUAL_BINS "10"

/* The library's limits, so that no result is allocated for more. */
#define MOST_GROUPS (1 << 30)
#define MOST_BINS (1 << 24)

static int read_histogram(job_t *job)
{
    arguments_t *a = &job->arguments;
    if (a->by)
        return USAGE("--by belongs to `foldcl reduce`, not to a histogram");
    if (a->edges && (a->bins || a->range))
        return USAGE("--edges leaves nothing for %s to say", a->bins ? "--bins" : "--range");
    if (a->bins && strpbrk(a->bins, ",."))
        return USAGE(
            "--bins is their number: for a list of edges, save it and give --edges FILE.npy");
    TRY(parse_integer("--bins", a->bins ? a->bins : USUAL_BINS, 1, INT64_MAX, &job->bins.count));
    if (job->bins.count > MOST_BINS)
        return USAGE("--bins: a histogram has at most %d", MOST_BINS);
    if (a->range)
        TRY(parse_range("--range", a->range, &job->bins.low, &job->bins.high));
    if (job->files.count > 2)
        return USAGE(
            "-o must be given once for the counts, and may then be given once for the edges");
    job->edges_file = job->files.item[1];
    job->files.count = job->files.count > 0;
    a->operands.item[0] = a->weights ? "sum" : "size";
    if (a->weights) {
        snprintf(job->weight_name, sizeof job->weight_name, "x%d", a->operands.count - 1);
        job->outputs[0].of = job->weight_name;
        a->operands.item[a->operands.count++] = a->weights;
    }
    return EXIT_OK;
}

int job_read_bins(job_command command, job_t *job)
{
    const arguments_t *a = &job->arguments;
    if (command != JOB_HISTOGRAM && (a->bins || a->range || a->edges || a->weights))
        return USAGE("--bins, --range, --edges and --weights belong to `foldcl histogram`%s",
                     a->by ? "; --by has --groups"
                           : "; to reduce in bins, give their numbers to --by");
    if (a->groups && !a->by)
        return USAGE("--groups needs --by");
    if (command != JOB_HISTOGRAM && !a->by)
        return EXIT_OK;
    if (a->segments || command == JOB_APPLY)
        return USAGE("%s cannot go with %s", a->by ? "--by" : "a histogram",
                     a->segments ? "--segments" : "an apply");
    job->reduction.bins = &job->bins;
    if (a->groups)
        TRY(parse_integer("--groups", a->groups, 0, INT64_MAX, &job->bins.count));
    if (job->bins.count > MOST_GROUPS)
        return USAGE("--groups: there can be at most %d", MOST_GROUPS);
    return command == JOB_HISTOGRAM ? read_histogram(job) : EXIT_OK;
}

typedef struct {
    foldcl_dtype dtype;
    double low, high;
    int64_t size;
} extent_t;

/* The job's reduction without its outputs, and so without any weights that only those read. */
static foldcl_reduction binned_values(const job_t *job)
{
    foldcl_reduction r = job->reduction;
    r.bins = NULL;
    r.map_input_count = r.map || r.where ? r.map_input_count : 0;
    r.map_inputs = r.map_input_count ? r.map_inputs : NULL;
    return r;
}

/* Reduces all of `r` to its least and greatest value but NaN, and how many there are. */
static int measure(job_t *job, foldcl_reduction r, extent_t *extent)
{
    foldcl_scalar ends[2];
    foldcl_output outputs[] = {
        {FOLDCL_MIN, {.data = &ends[0]}, .skip_nan = true},
        {FOLDCL_MAX, {.data = &ends[1]}, .skip_nan = true},
        {FOLDCL_SIZE, {.data = &extent->size, .dtype = FOLDCL_I64}, .skip_nan = true}};
    foldcl_error error;
    r.choices = (foldcl_choices){0};
    r.axis_count = 0;
    r.outputs = outputs;
    r.output_count = COUNT_OF(outputs);
    if (foldcl_output_dtype(job->contexts[0], &r, 0, &extent->dtype, &error))
        return job_fail(job, &error);
    outputs[0].values.dtype = outputs[1].values.dtype = extent->dtype;
    extent->size = 0;
    for (int axis = 0; axis < job->shape.count; axis++)
        if (job->shape.item[axis] == 0 && !job->arguments.by)
            return EXIT_OK;
    if (foldcl_reduce_host(job->contexts[0], &r, &error))
        return job_fail(job, &error);
    extent->low = number_get(&ends[0], extent->dtype, 0);
    extent->high = number_get(&ends[1], extent->dtype, 0);
    return EXIT_OK;
}

static int describe_labels(job_t *job)
{
    const char *path = job->inputs[FILE_LABELS].name;
    job->bins.labels = job->tensors[FILE_LABELS];
    if (is_real(part_of(job->bins.labels.dtype)) || job->inputs[FILE_LABELS].header.type.untyped)
        return FAILED("%s must hold integers to serve as labels: convert it with astype(int)",
                      path);
    if (job->arguments.groups || job->inputs[FILE_LABELS].header.count == 0)
        return EXIT_OK;
    extent_t extent = {0};
    TRY(measure(job, (foldcl_reduction){job->bins.labels, .stream = &job->stream}, &extent));
    if (extent.high >= MOST_GROUPS)
        return FAILED("the largest label in %s is %.0f, but there can be at most %d groups: number "
                      "them from 0, or leave the larger ones out with --groups",
                      path, extent.high, MOST_GROUPS);
    job->bins.count = extent.high < 0 ? 0 : (int64_t)extent.high + 1;
    return EXIT_OK;
}

/* Infinities are rare, so the mask that leaves them out is built only if there are some. */
static int measure_finite(job_t *job, extent_t *extent)
{
    foldcl_reduction r = binned_values(job);
    TRY(measure(job, r, extent));
    if (!extent->size || (isfinite(extent->low) && isfinite(extent->high)))
        return EXIT_OK;
    const char *mask = r.where ? r.where : "1", *value = r.map ? r.map : "x";
    const size_t size = strlen(mask) + strlen(value) + 64;
    char *where = malloc(size);
    if (!where)
        return FAILED("out of memory");
    snprintf(where, size, "(%s\n) && isfinite((%s)(%s\n))", mask,
             extent->dtype == FOLDCL_F64 ? "double" : "float", value);
    r.where = where;
    const int status = measure(job, r, extent);
    free(where);
    return status;
}

static int allocate_edges(job_t *job)
{
    job->edges = malloc((size_t)(job->bins.count + 1) * sizeof *job->edges);
    return job->edges ? EXIT_OK : FAILED("out of memory");
}

static int read_edges(job_t *job)
{
    const foldcl_tensor *t = &job->tensors[FILE_EDGES];
    if (t->rank != 1 || t->shape[0] < 2 || t->shape[0] > MOST_BINS + 1 || is_complex(t->dtype) ||
        job->inputs[FILE_EDGES].header.type.untyped)
        return FAILED("%s must hold from 2 to %d edges on one axis, as integers or reals",
                      job->inputs[FILE_EDGES].name, MOST_BINS + 1);
    job->bins.count = t->shape[0] - 1;
    TRY(allocate_edges(job));
    for (int64_t i = 0; i <= job->bins.count; i++)
        job->edges[i] = array_number(&job->inputs[FILE_EDGES], i);
    job->bins.edges = job->edges;
    if (!is_real(t->dtype) && fmax(-job->edges[0], job->edges[job->bins.count]) > 0x1p53)
        caution("the edges in %s are rounded to f64: for exact ones, subtract the first from them, "
                "and from the data with --map",
                job->inputs[FILE_EDGES].name);
    return EXIT_OK;
}

/* Where NumPy 2 finds the range itself, it does each step towards the edges in the data's type. */
static int space_in_type(job_t *job, foldcl_dtype type)
{
    foldcl_bins *bins = &job->bins;
    const double low = number_round(type, bins->low), high = number_round(type, bins->high);
    const double step = number_round(type, number_round(type, high - low) /
                                               number_round(type, (double)bins->count));
    if (!(step > 0 && isfinite(step)))
        return EXIT_OK;
    TRY(allocate_edges(job));
    for (int64_t i = 0; i < bins->count; i++)
        job->edges[i] =
            fmin(number_round(type, number_round(type, number_round(type, (double)i) * step) + low),
                 high);
    job->edges[bins->count] = high;
    *bins = (foldcl_bins){bins->count, .edges = job->edges};
    return EXIT_OK;
}

static int list_equal_edges(job_t *job)
{
    const foldcl_bins *bins = &job->bins;
    foldcl_reduction r = binned_values(job);
    foldcl_dtype dtype = FOLDCL_DTYPE_NONE;
    foldcl_error error;
    r.outputs = &(foldcl_output){FOLDCL_MIN};
    if (foldcl_output_dtype(job->contexts[0], &r, 0, &dtype, &error))
        return job_fail(job, &error);
    TRY(allocate_edges(job));
    for (int64_t i = 0; i <= bins->count; i++)
        job->edges[i] = equal_edge(dtype, bins->low, bins->high, bins->count, i);
    return EXIT_OK;
}

static bool has_equal_edges(const job_t *job)
{
    for (int64_t i = 0; i < job->bins.count; i++)
        if (job->edges[i] == job->edges[i + 1])
            return true;
    return false;
}

static int describe_histogram(job_t *job)
{
    foldcl_bins *bins = &job->bins;
    extent_t extent = {0};
    if (job->arguments.edges)
        return read_edges(job);
    if (!job->arguments.range) {
        TRY(measure_finite(job, &extent));
        bins->low = extent.size ? extent.low : 0;
        bins->high = extent.size ? extent.high : 1;
    }
    if (bins->low == bins->high) {
        bins->low = fmin(bins->low - 0.5, nextafter(bins->low, -INFINITY));
        bins->high += 0.5;
    }
    if (!job->arguments.range && !job->arguments.each && system_has_terminal())
        fprintf(stderr, "the bins run from %.9g to %.9g\n", bins->low, bins->high);
    if (extent.size && (extent.dtype == FOLDCL_F16 || extent.dtype == FOLDCL_F32))
        TRY(space_in_type(job, extent.dtype));
    if (!bins->edges)
        TRY(list_equal_edges(job));
    if (has_equal_edges(job))
        caution("%" PRId64 " bins are too many for this range in the data's type, so some have no "
                "width: give another --range, fewer --bins, or a --map to a wider type",
                bins->count);
    return EXIT_OK;
}

int job_describe_bins(job_t *job)
{
    if (job->arguments.by)
        return describe_labels(job);
    if (is_complex(job->reduction.input.dtype) && !job->reduction.map)
        return FAILED("a histogram cannot take %s: give it a real --map, such as 'cabs(x)'",
                      foldcl_dtype_name(job->reduction.input.dtype));
    return describe_histogram(job);
}
