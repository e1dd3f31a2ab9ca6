/* foldcl reduce, foldcl apply, foldcl histogram, foldcl scan and foldcl explain. */
#include "job.h"
#include "print.h"
#include "save.h"
#include "signals.h"
#include "surprises.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int allocate(const job_t *job, foldcl_tensor *tensor, mapping_t *mapping)
{
    double bytes = (double)foldcl_dtype_size(tensor->dtype);
    for (int axis = 0; axis < tensor->rank; axis++)
        bytes *= (double)tensor->shape[axis];
    if (!tensor->dtype)
        return EXIT_OK;
    if (bytes < (double)(SIZE_MAX / 2) && bytes > (double)job->most_held) {
        if (!mapping_open_temporary((size_t)bytes, mapping))
            return FAILED("no memory or temporary file for a result of %.0f bytes: %s", bytes,
                          strerror(errno));
        tensor->data = mapping->base;
    } else if (bytes >= (double)(SIZE_MAX / 2) || !(tensor->data = malloc((size_t)bytes + 1))) {
        return FAILED("no memory for a result of %.0f bytes", bytes);
    }
    return EXIT_OK;
}

/* What has passed through the device need not stay in memory. */
static void release_pages(void *user)
{
    const job_t *job = user;
    for (size_t i = 0; i < COUNT_OF(job->inputs); i++)
        mapping_shed(&job->inputs[i].mapping);
    for (int i = 0; i < 2 * job->reduction.output_count; i++)
        mapping_shed(&job->results[i / 2][i % 2]);
    mapping_shed(&job->applied);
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

static void print_results(const job_t *job)
{
    const int outputs = job->reduction.output_count;
    if (job->reduction.apply) {
        print_tensor(NULL, &job->apply.result);
        return;
    }
    for (int i = 0; i < outputs; i++) {
        const foldcl_output *o = &job->outputs[i];
        const bool both = o->op == FOLDCL_TOPK && !job->index_files.count;
        const char *label = outputs > 1 ? job->name[i] : both ? "values" : NULL;
        print_tensor(label, gives_indices(o->op) ? &o->indices : &o->values);
        if (both)
            print_tensor(outputs > 1 ? "topk indices" : "indices", &o->indices);
    }
}

static int deliver(const job_t *job)
{
    save_t files[FOLDCL_MAX_RESULTS];
    int count = 0, indexed = 0;
    const int outputs = job->reduction.output_count;
    if (job->apply_file)
        files[count++] = (save_t){job->apply_file, &job->apply.result, &job->applied};
    for (int i = 0; i < outputs; i++) {
        const foldcl_output *o = &job->outputs[i];
        if (job->files.count)
            files[count++] =
                (save_t){job->files.item[i], gives_indices(o->op) ? &o->indices : &o->values,
                         &job->results[i][gives_indices(o->op)]};
        if (job->index_files.count && offers_indices(o))
            files[count++] =
                (save_t){job->index_files.item[indexed++], &o->indices, &job->results[i][1]};
    }
    const int64_t edge_count = job->bins.count + 1;
    const foldcl_tensor edges = {NULL, job->edges, FOLDCL_F64, 1, &edge_count};
    const mapping_t unmapped = {0};
    if (job->edges_file)
        files[count++] = (save_t){job->edges_file, &edges, &unmapped};
    signals_reclaim();
    const int status = save_begin(files, count);
    if (status == EXIT_OK && !job->files.count && !job->apply_file)
        print_results(job);
    return save_end(files, count, status);
}

static int reduce(job_t *job)
{
    warn_of_surprises(job);
    for (int i = 0; i < job->reduction.output_count; i++) {
        TRY(allocate(job, &job->outputs[i].values, &job->results[i][0]));
        TRY(allocate(job, &job->outputs[i].indices, &job->results[i][1]));
    }
    TRY(allocate(job, &job->apply.result, &job->applied));
    foldcl_error error;
    job->stream.progress = report_progress;
    job->stream.release_pages = job->stream.max_memory ? release_pages : NULL;
    job->stream.progress_user = job;
    const foldcl_status status = foldcl_reduce_host(job->contexts[0], &job->reduction, &error);
    /* What is missing from a file's last page reads as zeros, with no bus error. */
    for (size_t i = 0; i < COUNT_OF(job->inputs); i++)
        TRY(npy_check_whole(&job->inputs[i], job->paths[i]));
    /* On Windows, a result cannot replace a file that is still mapped. */
    for (size_t i = 0; i < COUNT_OF(job->inputs); i++)
        npy_close(&job->inputs[i]);
    return status == FOLDCL_OK ? deliver(job) : job_fail(job, &error);
}

static int run_job(int argc, char **argv, job_command command)
{
    job_t job;
    signals_catch();
    int status = job_open(argc, argv, command, &job);
    if (status == EXIT_OK)
        status = reduce(&job);
    job_close(&job);
    return status;
}

int run_reduce(int argc, char **argv)
{
    return run_job(argc, argv, JOB_REDUCE);
}

int run_apply(int argc, char **argv)
{
    return run_job(argc, argv, JOB_APPLY);
}

int run_histogram(int argc, char **argv)
{
    return run_job(argc, argv, JOB_HISTOGRAM);
}

int run_scan(int argc, char **argv)
{
    return run_job(argc, argv, JOB_SCAN);
}

static int explain(job_t *job)
{
    warn_of_surprises(job);
    /* `reduce` puts the view's lowest element at the start of a buffer. */
    foldcl_tensor *input = &job->reduction.input;
    uint64_t back = 0;
    for (int axis = 0; input->strides && axis < input->rank; axis++)
        if (input->strides[axis] < 0 && input->shape[axis] > 0)
            back -= (uint64_t)input->strides[axis] * (uint64_t)(input->shape[axis] - 1);
    input->offset = (int64_t)back;

    foldcl_error error;
    foldcl_plan *plan = NULL;
    if (foldcl_plan_create(job->contexts[0], &job->reduction, &plan, &error))
        return job_fail(job, &error);
    size_t (*const describe)(const foldcl_plan *, char *, size_t) =
        job->source ? foldcl_plan_source : foldcl_plan_explain;
    const size_t length = describe(plan, NULL, 0);
    char *text = length ? malloc(length + 1) : NULL;
    const bool described = text && describe(plan, text, length + 1);
    if (described)
        fputs(text, stdout);
    free(text);
    foldcl_plan_destroy(plan);
    return described ? EXIT_OK : FAILED("out of memory");
}

int run_explain(int argc, char **argv)
{
    job_t job;
    int status = job_open(argc, argv, JOB_EXPLAIN, &job);
    if (status == EXIT_OK)
        status = explain(&job);
    job_close(&job);
    return status;
}
