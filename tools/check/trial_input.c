#include "trial_input.h"

#include "trial_error.h"

#include <stdlib.h>
#include <string.h>

foldcl_status trial_input_open(foldcl_context *context, const trial_t *trial, int64_t count,
                               trial_input *input, foldcl_error *error)
{
    count = count ? count : 1;
    const size_t size = foldcl_dtype_size(trial->dtype), bytes = (size_t)count * size;
    *input = (trial_input){trial->dtype, count, calloc(bytes, 1)};
    if (!input->host)
        return trial_fail(error, FOLDCL_ERROR_MEMORY, "no host memory for %zu bytes of input",
                          bytes);
    if (trial->elements)
        memcpy(input->host, trial->elements, (size_t)trial_span(trial) * size);
    else
        data_fill(input->host, trial->dtype, count, trial->data, trial_slice_length(trial),
                  trial->seed);
    return trial_input_upload(context, trial->way, input, error);
}

foldcl_status trial_input_upload(foldcl_context *context, trial_way way, trial_input *input,
                                 foldcl_error *error)
{
    if (way == BY_HOST)
        return FOLDCL_OK;
    const size_t bytes = (size_t)input->count * foldcl_dtype_size(input->dtype);
    cl_int code = CL_SUCCESS;
    input->buffer =
        clCreateBuffer(foldcl_context_cl(context), CL_MEM_READ_ONLY, bytes, NULL, &code);
    if (code == CL_SUCCESS)
        code = clEnqueueWriteBuffer(foldcl_context_queue(context), input->buffer, CL_TRUE, 0, bytes,
                                    input->host, 0, NULL, NULL);
    return trial_check_cl(code, "uploading the input", error);
}

void trial_input_close(trial_input *input)
{
    if (input->buffer)
        clReleaseMemObject(input->buffer);
    free(input->host);
    *input = (trial_input){0};
}

foldcl_status trial_fetch(foldcl_context *context, const foldcl_tensor *tensor, int64_t count,
                          unsigned char **copy, foldcl_error *error)
{
    const size_t bytes = (size_t)count * foldcl_dtype_size(tensor->dtype);
    if (!bytes)
        return FOLDCL_OK;
    if (!(*copy = malloc(bytes)))
        return trial_fail(error, FOLDCL_ERROR_MEMORY, "no host memory for the results");
    if (tensor->data) {
        memcpy(*copy, tensor->data, bytes);
        return FOLDCL_OK;
    }
    return trial_check_cl(clEnqueueReadBuffer(foldcl_context_queue(context), tensor->buffer,
                                              CL_TRUE, 0, bytes, *copy, 0, NULL, NULL),
                          "reading the results", error);
}
