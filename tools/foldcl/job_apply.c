/* What `foldcl apply` adds to a job. */
#include "job.h"

#include <stdlib.h>
#include <string.h>

#define FORMS "softmax, log_softmax, layer_norm, rms_norm or normalize"

static int read_eps(const char *text, foldcl_apply *apply)
{
    char *end = NULL;
    const double eps = strtod(text, &end);
    if (apply->form < FOLDCL_LAYER_NORM)
        return USAGE("--eps applies only to layer_norm, rms_norm and normalize");
    if (end == text || *end || !(eps >= 0 && eps <= 1e30))
        return USAGE("--eps: \"%s\" is not a number from 0 to 1e30", text);
    apply->eps = eps == 0 ? FOLDCL_NO_EPS : eps;
    return EXIT_OK;
}

/* Leaves the operators with an -o and a --dtype each, or with none. */
static int take_first_options(job_t *job)
{
    arguments_t *a = &job->arguments;
    const int operators = job->reduction.output_count;
    const bool has_more_files = job->files.count > 1, has_more_types = a->dtype_count > 1;
    if (has_more_files && job->files.count != 1 + operators)
        return USAGE("-o must be given once for the result%s, not %d times",
                     operators ? ", and may then be given once for each operator" : "",
                     job->files.count);
    if (has_more_types && (a->dtype_count != 1 + operators || !has_more_files))
        return USAGE("--dtype: %d types, but only the result%s can have one", a->dtype_count,
                     operators ? ", and then each operator that has an -o," : "");
    job->apply_file = job->files.item[0];
    job->files.count = has_more_files ? operators : 0;
    memmove(job->files.item, job->files.item + 1, (size_t)job->files.count * sizeof(char *));
    job->apply.result.dtype = a->dtypes[0];
    a->dtype_count = has_more_types ? operators : 0;
    memmove(a->dtypes, a->dtypes + 1, (size_t)a->dtype_count * sizeof *a->dtypes);
    a->dtypes[a->dtype_count] = FOLDCL_DTYPE_NONE;
    return EXIT_OK;
}

int job_read_apply(job_t *job)
{
    const arguments_t *a = &job->arguments;
    foldcl_apply *apply = &job->apply;
    if (apply->form && apply->then)
        return USAGE("--then follows operators such as mean,std, but %s is complete in itself",
                     foldcl_form_name(apply->form));
    if (!apply->form && !apply->then) {
        guess_t guess = {a->operands.item[0]};
        guess_forms(&guess);
        return USAGE("\"%s\" is not " FORMS "%s", guess.typed,
                     guess_hint(&guess, "; operators need --then, as in `foldcl apply mean "
                                        "data.npy --then 'x - r0'`")
                         .text);
    }
    if (a->weight && apply->form != FOLDCL_LAYER_NORM && apply->form != FOLDCL_RMS_NORM)
        return USAGE("--weight applies only to layer_norm and rms_norm");
    if (a->bias && apply->form != FOLDCL_LAYER_NORM)
        return USAGE("--bias applies only to layer_norm");
    if (a->eps)
        TRY(read_eps(a->eps, apply));
    job->reduction.apply = apply;
    return take_first_options(job);
}

static int check_broadcast(const job_t *job, int file)
{
    const foldcl_tensor *tensor = &job->tensors[file];
    const int added = job->shape.count - tensor->rank;
    if (added < 0)
        return FAILED("%s has %d axes, but the input has only %d", job->inputs[file].name,
                      tensor->rank, job->shape.count);
    for (int axis = 0; axis < tensor->rank; axis++)
        if (tensor->shape[axis] != 1 && tensor->shape[axis] != job->shape.item[added + axis])
            return FAILED("%s cannot be broadcast to the input: it has size %" PRId64
                          " where the input's axis %d has %" PRId64
                          ". Axes are matched from the last, so one for each channel of NCHW "
                          "has the shape (C, 1, 1)",
                          job->inputs[file].name, tensor->shape[axis], added + axis,
                          job->shape.item[added + axis]);
    return EXIT_OK;
}

int job_describe_apply(job_t *job)
{
    foldcl_apply *apply = &job->apply;
    TRY(check_broadcast(job, FILE_WEIGHT));
    TRY(check_broadcast(job, FILE_BIAS));
    apply->weight = job->tensors[FILE_WEIGHT];
    apply->bias = job->tensors[FILE_BIAS];
    apply->result.rank = job->shape.count;
    apply->result.shape = job->shape.item;
    foldcl_error error;
    if (!apply->result.dtype &&
        foldcl_output_dtype(job->contexts[0], &job->reduction, FOLDCL_APPLY_RESULT,
                            &apply->result.dtype, &error))
        return job_fail(job, &error);
    return EXIT_OK;
}
