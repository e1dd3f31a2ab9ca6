#include "jobs.h"

void open_job(foldcl_context *context, trial_t trial, job_t *job)
{
    expect_ok(trial_input_open(context, &trial, trial_span(&trial) + 16, &job->input, &job->error),
              &job->error);
    expect_ok(trial_open(context, &trial, &job->input, &job->run, &job->error), &job->error);
}

void submit(job_t *job, foldcl_submit how)
{
    expect_ok(trial_execute(&job->run, &how, &job->error), &job->error);
}

void close_job(job_t *job)
{
    trial_close(&job->run);
    trial_input_close(&job->input);
}

cl_command_queue new_queue(foldcl_context *context, bool out_of_order)
{
    cl_command_queue queue =
        clCreateCommandQueue(context->cl, context->device,
                             out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, NULL);
    if (!queue && out_of_order)
        skip_because("the device has no out-of-order queues");
    assert_non_null(queue);
    return queue;
}
