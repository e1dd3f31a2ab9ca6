/* The public calls that take a reduction whole. */
#include "family/families.h"
#include "host/host.h"
#include "request/repeats.h"
#include "request/validate.h"
#include "runtime/accept.h"
#include "runtime/parts.h"

foldcl_status foldcl_reduce(foldcl_context *context, const foldcl_reduction *reduction,
                            const foldcl_submit *submit, foldcl_error *error)
{
    fcl_request request;
    fcl_call call;
    TRY(fcl_accept(context, reduction, false, &request, error));
    TRY(fcl_bind(reduction, &request, 0, fcl_tensor_count(&request), &call, error));
    fcl_drop_repeats(&request);
    return fcl_run_parts(context, &request, &call, submit, error);
}

foldcl_status foldcl_reduce_host(foldcl_context *context, const foldcl_reduction *reduction,
                                 foldcl_error *error)
{
    fcl_hosted hosted;
    TRY(fcl_accept(context, reduction, false, &hosted.request, error));
    TRY(fcl_find_data(&hosted, reduction, USES_ALL, error));
    fcl_drop_repeats(&hosted.request);
    return fcl_host_reduce(context, &hosted, error);
}

foldcl_status foldcl_output_dtype(foldcl_context *context, const foldcl_reduction *reduction,
                                  int output, foldcl_dtype *dtype, foldcl_error *error)
{
    if (!context || !dtype)
        return INVALID(error, "%s is NULL", context ? "dtype" : "the context");
    return fcl_output_dtype(context, reduction, output, dtype, error);
}

foldcl_status foldcl_output_shape(const foldcl_reduction *reduction, int output, bool keep_axes,
                                  int *rank, int64_t *shape, foldcl_error *error)
{
    if (!rank || !shape)
        return INVALID(error, "%s is NULL", rank ? "shape" : "rank");
    fcl_request request;
    TRY(fcl_choose_family(reduction, &request, error));
    return fcl_output_shape(reduction, &request, output, keep_axes, rank, shape, error);
}
