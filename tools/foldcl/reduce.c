/* foldcl reduce, foldcl apply, foldcl histogram, foldcl scan and foldcl explain. */
#include "job.h"
#include "signals.h"
#include "surprises.h"

#include <stdlib.h>

static int run_once(job_t *job)
{
    TRY(job_describe(job));
    warn_of_surprises(job);
    TRY(job_run(job));
    /* On Windows, a result cannot replace a file that is still mapped. */
    job_close_files(job);
    return job_deliver(job, &job->record, 1);
}

static int run_job(int argc, char **argv, job_command command, int (*run)(job_t *))
{
    job_t job;
    if (command != JOB_EXPLAIN)
        signals_catch();
    int status = job_read_arguments(argc, argv, command, &job);
    if (status == EXIT_OK)
        status = job_open_files(&job);
    if (status == EXIT_OK)
        status = job.arguments.each ? job_run_each(&job) : run(&job);
    job_close(&job);
    return status;
}

int run_reduce(int argc, char **argv)
{
    return run_job(argc, argv, JOB_REDUCE, run_once);
}

int run_apply(int argc, char **argv)
{
    return run_job(argc, argv, JOB_APPLY, run_once);
}

int run_histogram(int argc, char **argv)
{
    return run_job(argc, argv, JOB_HISTOGRAM, run_once);
}

int run_scan(int argc, char **argv)
{
    return run_job(argc, argv, JOB_SCAN, run_once);
}

static int explain(job_t *job)
{
    TRY(job_describe(job));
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
    return run_job(argc, argv, JOB_EXPLAIN, explain);
}
