/* What top-k, median and quantile add to a job. */
#include "job.h"
#include "reference_quantile.h"

static int count_of(const job_t *job, foldcl_op op)
{
    int count = 0;
    for (int i = 0; i < job->reduction.output_count; i++)
        count += job->outputs[i].op == op;
    return count;
}

bool job_has_topk(const job_t *job)
{
    return count_of(job, FOLDCL_TOPK) > 0;
}

static int check_select(const job_t *job)
{
    const arguments_t *a = &job->arguments;
    const int topk = count_of(job, FOLDCL_TOPK), quantiles = count_of(job, FOLDCL_QUANTILE),
              medians = count_of(job, FOLDCL_MEDIAN);
    if ((topk || quantiles || medians) && job->reduction.scan)
        return USAGE("a scan cannot have %s, which has no running state", topk      ? "topk"
                                                                          : medians ? "median"
                                                                                    : "quantile");
    if (topk && job->reduction.apply)
        return USAGE("topk has no one value for each slice, so an apply cannot have it");
    if ((quantiles || medians) && job->reduction.apply)
        return USAGE("an apply cannot have %s: save it with `foldcl reduce --keepdims`, and give "
                     "that file as y",
                     medians ? "median" : "quantile");
    if (topk && topk == job->reduction.output_count && a->skip_nan)
        return USAGE("--skip-nan does not apply to topk, which ranks NaN above infinity: "
                     "use --where 'x == x'");
    if (topk && !a->k)
        return USAGE("topk needs -k N");
    if (!topk && (a->k || a->smallest))
        return USAGE("%s applies only to topk", a->k ? "-k" : "--smallest");
    if (quantiles && !a->q)
        return USAGE("quantile needs --q Q[,Q...], each from 0 to 1, as in --q 0.25,0.75");
    if (!quantiles && a->q)
        return USAGE("--q applies only to quantile");
    if (!quantiles && !medians && a->method)
        return USAGE("--method applies only to median and quantile");
    return EXIT_OK;
}

int job_read_select(job_t *job)
{
    const arguments_t *a = &job->arguments;
    int64_t k = 0;
    int q_count = 0;
    foldcl_method method = FOLDCL_METHOD_LINEAR;
    if (a->k)
        TRY(parse_integer("-k", a->k, 1, INT64_MAX, &k));
    if (a->q)
        TRY(parse_quantiles("--q", a->q, job->q, &q_count));
    if (a->method)
        TRY(parse_method("--method", a->method, &method));
    for (foldcl_output *o = job->outputs; o < job->outputs + job->reduction.output_count; o++) {
        if (o->op == FOLDCL_TOPK) {
            o->k = k;
            o->smallest = a->smallest;
        } else if (o->op == FOLDCL_QUANTILE) {
            o->q = job->q;
            o->q_count = q_count;
        }
        o->method = is_quantile(o->op) ? method : FOLDCL_METHOD_LINEAR;
    }
    return check_select(job);
}
