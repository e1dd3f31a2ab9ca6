/* Seeded elements, on the host and in a buffer. */
#ifndef CHECK_TRIAL_INPUT_H
#define CHECK_TRIAL_INPUT_H

#include "trial_spec.h"

/* The input of trials. A benchmark shares one between cases. */
typedef struct {
    foldcl_dtype dtype;
    int64_t count;
    void *host;
    cl_mem buffer;
} trial_input;

/* `count` is at least the trial's span. Close even after a failure. */
foldcl_status trial_input_open(foldcl_context *context, const trial_t *trial, int64_t count,
                               trial_input *input, foldcl_error *error);
/* Copies the host's elements to a new buffer, unless the way is BY_HOST. */
foldcl_status trial_input_upload(foldcl_context *context, trial_way way, trial_input *input,
                                 foldcl_error *error);
void trial_input_close(trial_input *input);

/* Copies `count` elements from the start of a tensor's memory, into a block to be freed. With no
 * type or no elements, it leaves `copy` alone. */
foldcl_status trial_fetch(foldcl_context *context, const foldcl_tensor *tensor, int64_t count,
                          unsigned char **copy, foldcl_error *error);

#endif
