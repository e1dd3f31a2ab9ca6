#include "trial_states.h"

#include "trial_error.h"

#include <stdlib.h>
#include <string.h>

#define CHUNKS 4

/* Feeds the elements from `begin` to `end` of an axis. */
static foldcl_status feed(const trial_run *run, foldcl_state *state, int axis, int64_t begin,
                          int64_t end, const foldcl_submit *submit, foldcl_error *error)
{
    const trial_t *trial = &run->trial;
    foldcl_reduction chunk = run->reduction;
    foldcl_bins bins = run->bins;
    foldcl_tensor inputs[FOLDCL_INPUT_LIMIT];
    int64_t shapes[FOLDCL_INPUT_LIMIT + 1][FOLDCL_MAX_RANK], position[FOLDCL_MAX_RANK] = {0};
    chunk.input.strides = trial->strides;
    for (int i = 0; i <= chunk.map_input_count + trial_has_labels(trial); i++) {
        foldcl_tensor *input = i <= chunk.map_input_count ? &inputs[i] : &bins.labels;
        if (i <= chunk.map_input_count)
            *input = i ? chunk.map_inputs[i - 1] : chunk.input;
        input->shape = memcpy(shapes[i], input->shape, (size_t)input->rank * sizeof(int64_t));
        const int input_axis = axis - (trial->rank - input->rank);
        if (input_axis >= 0 && (i == 0 || input->shape[input_axis] != 1)) {
            shapes[i][input_axis] = end - begin;
            input->offset += begin * input->strides[input_axis];
        }
    }
    chunk.input = inputs[0];
    chunk.map_inputs = inputs + 1;
    chunk.bins = chunk.bins ? &bins : NULL;
    position[axis] = begin;
    return foldcl_state_feed(state, &chunk, position, submit, error);
}

static foldcl_status run_states(trial_run *run, foldcl_state *const *states, void *bytes,
                                const foldcl_submit *submit, foldcl_error *error)
{
    const trial_t *trial = &run->trial;
    uint64_t seed = trial->seed;
    int axis = random_below(&seed, trial->rank);
    while (!trial_reduces(trial, axis))
        axis = (axis + 1) % trial->rank;
    int64_t cuts[CHUNKS + 1] = {[CHUNKS] = trial->shape[axis]};
    for (int i = 1; i < CHUNKS; i++)
        cuts[i] = cuts[i - 1] +
                  (int64_t)(random_next(&seed) % (uint64_t)((cuts[CHUNKS] - cuts[i - 1]) / 2 + 1));
    const foldcl_submit on_queue = {.queue = submit ? submit->queue : NULL};
    /* Out of order, so that no rule can lean on the order of arrival. */
    for (int i = CHUNKS; i-- > 0;)
        TRIAL_TRY(feed(run, states[i % 2], axis, cuts[i], cuts[i + 1], &on_queue, error));
    const size_t size = foldcl_state_size(states[0]);
    TRIAL_TRY(foldcl_state_save(states[0], bytes, size, error));
    foldcl_state_reset(states[0]);
    TRIAL_TRY(foldcl_state_load(states[0], bytes, size, error));
    TRIAL_TRY(foldcl_state_merge(states[1], states[0], error));
    return foldcl_state_finish(states[1], &run->reduction, submit, error);
}

foldcl_status trial_by_states(trial_run *run, const foldcl_submit *submit, foldcl_error *error)
{
    foldcl_state *states[2] = {NULL, NULL};
    foldcl_status status = FOLDCL_OK;
    for (int i = 0; i < 2 && status == FOLDCL_OK; i++)
        status = foldcl_state_create(run->context, &run->reduction, &states[i], error);
    void *bytes = malloc(foldcl_state_size(states[0]) + 1);
    if (status == FOLDCL_OK)
        status = bytes
                     ? run_states(run, states, bytes, submit, error)
                     : trial_fail(error, FOLDCL_ERROR_MEMORY, "no host memory for the saved state");
    free(bytes);
    foldcl_state_destroy(states[0]);
    foldcl_state_destroy(states[1]);
    return status;
}
