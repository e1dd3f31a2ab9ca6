/* Gives a job's results their names and their memory, and runs it. */
#include "job.h"
#include "reference_quantile.h"

#include <stdlib.h>
#include <string.h>

/* Results beyond the memory that may be held go to files, unless they are smaller than this. */
#define LEAST_FILED (1 << 20)

/* A stream has this much in flight anyway. */
#define LEAST_STREAMED (256 << 20)

/* A result that is yet to be made. */
typedef struct {
    result_t result;
    foldcl_tensor *tensor; /* the reduction's */
    const char *name, *suffix;
    int repeat; /* how many earlier operators have that name */
} wanted_t;

static bool is_histogram(const job_t *job)
{
    return job->reduction.bins && !job->arguments.by;
}

static int list_output(job_t *job, int number, int *indexed, wanted_t *list)
{
    foldcl_output *o = &job->outputs[number];
    const bool is_alone = job->reduction.output_count == 1;
    const bool shows_both = o->op == FOLDCL_TOPK && !job->index_files.count && !job->files.count;
    wanted_t main = {{.label = !is_alone    ? job->name[number]
                               : shows_both ? "values"
                                            : NULL,
                      .path = job->files.count ? job->files.item[number] : NULL,
                      .q = o->q_count > 1 ? o->q : NULL},
                     gives_indices(o->op) ? &o->indices : &o->values,
                     is_histogram(job) ? "counts" : job->name[number],
                     ""};
    for (int earlier = 0; earlier < number; earlier++)
        main.repeat += strcmp(job->name[earlier], job->name[number]) == 0;
    int count = 0;
    if (main.tensor->dtype)
        list[count++] = main;
    if (o->indices.dtype && !gives_indices(o->op))
        list[count++] =
            (wanted_t){{.label = is_alone ? "indices" : "topk indices",
                        .path = shows_both ? NULL : job->index_files.item[(*indexed)++]},
                       &o->indices,
                       main.name,
                       "_indices",
                       main.repeat};
    return count;
}

static int add_result(job_t *job, const wanted_t *wanted)
{
    result_t *result = &job->record.results[job->record.count++];
    *result = wanted->result;
    char repeat[16] = "";
    if (wanted->repeat)
        snprintf(repeat, sizeof repeat, "_%d", wanted->repeat + 1);
    const size_t size = strlen(wanted->name) + strlen(repeat) + strlen(wanted->suffix) + 1;
    if (!(result->key = malloc(size)))
        return FAILED("out of memory");
    snprintf(result->key, size, "%s%s%s", wanted->name, repeat, wanted->suffix);
    const bool is_full = job->held > job->most_held && job->most_held > LEAST_FILED;
    TRY(result_allocate(result, wanted->tensor, is_full ? LEAST_FILED : job->most_held));
    if (result->has_edges)
        memcpy(result->tensor.data, job->edges, result_bytes(result));
    wanted->tensor->data = result->tensor.data;
    return EXIT_OK;
}

static int make_results(job_t *job)
{
    wanted_t list[MOST_IN_RECORD];
    int count = 0, indexed = 0;
    const foldcl_form form = job->apply.form;
    if (job->reduction.apply)
        list[count++] = (wanted_t){{.path = job->apply_file},
                                   &job->apply.result,
                                   form ? foldcl_form_name(form) : "result",
                                   ""};
    for (int i = 0; i < job->reduction.output_count; i++)
        count += list_output(job, i, &indexed, list + count);
    const int64_t edge_count = job->bins.count + 1;
    foldcl_tensor edges = {.dtype = FOLDCL_F64, .rank = 1, .shape = &edge_count};
    if (is_histogram(job) && (job->edges_file || job->format || job->arguments.each))
        list[count++] =
            (wanted_t){{.path = job->edges_file, .has_edges = true, .bins_axis = job->axes[0]},
                       &edges,
                       "edges",
                       ""};

    if (!(job->record.results = calloc((size_t)count + 1, sizeof(result_t))))
        return FAILED("out of memory");
    /* Those that are shown come first. */
    for (int has_path = 0; has_path < 2; has_path++)
        for (int i = 0; i < count; i++)
            if ((list[i].result.path != NULL) == has_path)
                TRY(add_result(job, &list[i]));
    return EXIT_OK;
}

/* What has passed through the device need not stay in memory. */
static void release_pages(void *user)
{
    const job_t *job = user;
    for (size_t i = 0; i < COUNT_OF(job->inputs); i++)
        mapping_shed(&job->inputs[i].mapping);
    for (int i = 0; i < job->record.count; i++)
        mapping_shed(&job->record.results[i].mapping);
}

static void report_progress(void *user, int64_t done, int64_t total)
{
    const job_t *job = user;
    if (!job->stream.release_pages)
        release_pages(user);
    if (done < total)
        show_progress("streaming: %.1f%%", 100 * (double)done / (double)total);
    else
        clear_progress();
}

/* A CPU reads an input where it lies only if it is aligned, and NumPy does not align the arrays of
 * a .npz file. A stream spares a copy of it all, and is faster wherever it takes one plain pass. */
static bool should_stream(const job_t *job)
{
    const foldcl_reduction *r = &job->reduction;
    const array_t *first = &job->inputs[0];
    bool is_plain = !r->segments && !r->bins && !r->apply && !r->scan && !job_has_topk(job);
    for (int i = 0; i < r->output_count; i++)
        is_plain &= !is_quantile(job->outputs[i].op);
    const bool is_aligned = (uintptr_t)first->data % foldcl_dtype_size(r->input.dtype) == 0;
    return job->is_on_cpu && !is_aligned && is_plain &&
           header_data_bytes(&first->header) > LEAST_STREAMED;
}

int job_run(job_t *job)
{
    TRY(make_results(job));
    foldcl_error error;
    job->stream.progress = report_progress;
    job->stream.release_pages = job->stream.max_memory || should_stream(job) ? release_pages : NULL;
    job->stream.progress_user = job;
    const foldcl_status status = foldcl_reduce_host(job->contexts[0], &job->reduction, &error);
    /* What is missing from a file's last page reads as zeros, with no bus error. */
    for (size_t i = 0; i < COUNT_OF(job->inputs); i++)
        TRY(array_check_whole(&job->inputs[i]));
    return status == FOLDCL_OK ? EXIT_OK : job_fail(job, &error);
}
