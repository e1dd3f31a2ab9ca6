/* foldcl_mpi_reduce: places each shard in the whole, and runs a state over it. */
#include "collective.h"

#include <string.h>

/* The whole reduction, which has shapes but no memory. */
typedef struct {
    foldcl_reduction reduction;
    foldcl_bins bins;
    foldcl_tensor inputs[FOLDCL_INPUT_LIMIT + 1]; /* with any labels last */
    int64_t shapes[FOLDCL_INPUT_LIMIT + 1][FOLDCL_MAX_RANK];
    int input_count, rank, axis;
    int64_t length; /* of this rank's shard along that axis */
} whole_t;

/* The rest of the shard is checked when it is fed. */
static foldcl_status measure(const foldcl_reduction *shard, int axis, whole_t *w,
                             foldcl_error *error)
{
    if (!shard || shard->map_input_count < 0 || shard->map_input_count >= FOLDCL_INPUT_LIMIT ||
        (shard->map_input_count && !shard->map_inputs) || (shard->axis_count > 0 && !shard->axes))
        return fmpi_fail(error, FOLDCL_ERROR_INVALID,
                         "the shard is NULL, or its map_inputs or axes do not match their counts");
    w->input_count = 1 + shard->map_input_count + (shard->bins && shard->bins->labels.dtype);
    for (int i = 0; i < w->input_count; i++) {
        const foldcl_tensor *input = i == 0                        ? &shard->input
                                     : i <= shard->map_input_count ? &shard->map_inputs[i - 1]
                                                                   : &shard->bins->labels;
        if (input->rank < 0 || input->rank > FOLDCL_MAX_RANK || (input->rank && !input->shape))
            return fmpi_fail(error, FOLDCL_ERROR_INVALID, "an input has rank %d, or no shape",
                             input->rank);
        w->inputs[i] =
            (foldcl_tensor){.dtype = input->dtype, .rank = input->rank, .shape = input->shape};
        w->rank = input->rank > w->rank ? input->rank : w->rank;
    }
    w->axis = axis < 0 ? axis + w->rank : axis;
    bool reduced = shard->axis_count == 0;
    for (int i = 0; i < shard->axis_count; i++)
        reduced |= shard->axes[i] == w->axis || shard->axes[i] == w->axis - w->rank;
    if (w->axis < 0 || w->axis >= w->rank || !reduced)
        return fmpi_fail(error, FOLDCL_ERROR_INVALID,
                         "shards are joined along axis %d, which is not a reduced axis", axis);

    w->length = 1;
    for (int i = 0; i < w->input_count; i++) {
        const int at = w->axis - (w->rank - w->inputs[i].rank);
        w->length = at >= 0 && w->inputs[i].shape[at] != 1 ? w->inputs[i].shape[at] : w->length;
    }
    if (w->length < 0 || w->length > INT64_C(1) << 48)
        return fmpi_fail(error, FOLDCL_ERROR_INVALID,
                         "the shard's size on axis %d is not from 0 to 2^48", axis);
    return FOLDCL_OK;
}

static void widen(const foldcl_reduction *shard, int64_t total, whole_t *w)
{
    for (int i = 0; i < w->input_count; i++) {
        foldcl_tensor *input = &w->inputs[i];
        const int at = w->axis - (w->rank - input->rank);
        if (at < 0)
            continue;
        input->shape = memcpy(w->shapes[i], input->shape, (size_t)input->rank * sizeof(int64_t));
        w->shapes[i][at] = total;
    }
    w->reduction = *shard;
    w->reduction.input = w->inputs[0];
    w->reduction.map_inputs = w->inputs + 1;
    if (w->input_count == 1 + shard->map_input_count)
        return;
    w->bins = *shard->bins;
    w->bins.labels = w->inputs[w->input_count - 1];
    w->reduction.bins = &w->bins;
}

static foldcl_status finish(foldcl_state *state, const foldcl_reduction *shard, foldcl_error *error)
{
    /* Only an event tells of work that has failed. Results in host memory have been waited for. */
    const foldcl_output *first = shard->outputs;
    cl_event done = NULL;
    const foldcl_submit submit = {.event = &done};
    if (foldcl_state_finish(state, shard,
                            first->values.buffer || first->indices.buffer ? &submit : NULL, error))
        return error->status;
    const cl_int code = done ? clWaitForEvents(1, &done) : CL_SUCCESS;
    if (done)
        clReleaseEvent(done);
    if (code == CL_SUCCESS)
        return FOLDCL_OK;
    fmpi_fail(error, FOLDCL_ERROR_OPENCL, "clWaitForEvents failed with OpenCL error %d", (int)code);
    error->cl_status = code;
    return FOLDCL_ERROR_OPENCL;
}

static foldcl_status reduce(foldcl_context *context, const foldcl_reduction *shard, int axis,
                            MPI_Comm comm, foldcl_error *error)
{
    whole_t w = {.rank = 0};
    const foldcl_status measured = measure(shard, axis, &w, error);
    if (fmpi_agree(measured, comm, error) || measured)
        return error->status;
    int64_t end = 0, total = 0, position[FOLDCL_MAX_RANK] = {0};
    const int scanned = MPI_Scan(&w.length, &end, 1, MPI_INT64_T, MPI_SUM, comm);
    const int summed = MPI_Allreduce(&w.length, &total, 1, MPI_INT64_T, MPI_SUM, comm);
    foldcl_status status =
        fmpi_check(scanned ? scanned : summed, "adding up the shards' sizes", error);
    position[w.axis] = end - w.length;
    widen(shard, total, &w);

    foldcl_state *state = NULL;
    if (status == FOLDCL_OK)
        status = foldcl_state_create(context, &w.reduction, &state, error);
    if (status == FOLDCL_OK)
        status = foldcl_state_feed(state, shard, position, NULL, error);
    status = fmpi_merge(state, status, comm, error);
    if (status == FOLDCL_OK)
        status = fmpi_agree(finish(state, shard, error), comm, error);
    foldcl_state_destroy(state);
    return status;
}

foldcl_status foldcl_mpi_reduce(foldcl_context *context, const foldcl_reduction *shard, int axis,
                                MPI_Comm comm, foldcl_error *error)
{
    foldcl_error why = {FOLDCL_OK};
    const foldcl_status status = reduce(context, shard, axis, comm, &why);
    if (status != FOLDCL_OK && error)
        *error = why;
    return status;
}
