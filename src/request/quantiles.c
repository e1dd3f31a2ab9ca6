#include "request/quantiles.h"

#include <string.h>

static foldcl_status check_options(const foldcl_output *output, int number, foldcl_error *error)
{
    const fcl_operator *op = fcl_operator_of(output->op);
    const char *name = output->own ? "an own operator" : op->name;
    if (output->method && !op->takes_method)
        return INVALID(error, "method belongs to median and quantile, not to %s", name);
    if ((unsigned)output->method > FOLDCL_METHOD_MIDPOINT)
        return INVALID(error, "outputs[%d].method is %d, which is not a method", number,
                       output->method);
    if (!op->takes_q && (output->q || output->q_count))
        return INVALID(error, "q and q_count belong to quantile, not to %s", name);
    if (op->takes_q && (output->q_count < 1 || output->q_count > FOLDCL_MAX_QUANTILES))
        return INVALID(error, "outputs[%d].q_count is %d; the range is 1 to %d", number,
                       output->q_count, FOLDCL_MAX_QUANTILES);
    if (op->takes_q && !output->q)
        return INVALID(error, "outputs[%d].q_count is %d but q is NULL", number, output->q_count);
    for (int i = 0; i < output->q_count; i++) {
        const double q = output->q[i];
        if (!(q >= 0 && q <= 1))
            return INVALID(error, "outputs[%d].q[%d] is %.17g, but q runs from 0 to 1%s", number, i,
                           q, q >= 2 && q <= 100 ? ": divide a percentile by 100" : "");
    }
    return FOLDCL_OK;
}

foldcl_status fcl_read_quantiles(const foldcl_output *output, int number, fcl_request *request,
                                 foldcl_error *error)
{
    static const double half = 0.5;
    TRY(check_options(output, number, error));
    if (!fcl_operator_of(output->op)->takes_method)
        return FOLDCL_OK;
    const int count = output->q ? output->q_count : 1;
    if (count > FOLDCL_MAX_QUANTILES - request->q_count)
        return INVALID(error,
                       "a reduction has at most %d values of q, where a median counts as one",
                       FOLDCL_MAX_QUANTILES);
    /* The views that are not in use now count among the request's bytes. */
    if (request->q_count == 0)
        memset(request->views + request->input_count, 0,
               (size_t)(MAX_TENSORS - request->input_count) * sizeof(fcl_view));
    fcl_slot *slot = &request->slots[number];
    slot->depth = count;
    slot->method = (int16_t)output->method;
    slot->first_q = (int16_t)request->q_count;
    memcpy(request->q + request->q_count, output->q ? output->q : &half,
           (size_t)count * sizeof half);
    request->q_count += count;
    return FOLDCL_OK;
}
