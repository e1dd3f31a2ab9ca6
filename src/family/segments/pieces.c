#include "family/segments/pieces.h"

#include "family/fold/fold.h"

#include <stdlib.h>
#include <string.h>

static int64_t offset_of(const fcl_hosted *hosted, int64_t segment)
{
    const fcl_request *request = &hosted->request;
    const fcl_view *view = &request->views[request->input_count];
    const int size = fcl_dtype_of(view->dtype)->size;
    foldcl_scalar offset;
    memcpy(&offset,
           hosted->data[request->input_count] +
               segment * view->strides[floor_log2(request->reduced)] * size,
           (size_t)size);
    return view->dtype == FOLDCL_I32 ? offset.i32 : offset.i64;
}

foldcl_status fcl_check_offsets(const fcl_hosted *hosted, foldcl_error *error)
{
    for (int64_t i = 0, previous = 0, touched = 0; i <= hosted->request.per_slice; i++) {
        fcl_count_touched(hosted->stream, sizeof(int64_t), &touched);
        const int64_t offset = offset_of(hosted, i);
        const bool beyond = offset > hosted->request.length;
        if (beyond || offset < previous)
            return INVALID(error,
                           "the segment offset at position %" PRId64 " is %" PRId64
                           ", which is %s %" PRId64,
                           i, offset,
                           beyond ? "beyond the axis's length,"
                           : i    ? "below the one before it,"
                                  : "below",
                           beyond ? hosted->request.length : previous);
        previous = offset;
    }
    return FOLDCL_OK;
}

/* Reduces whole segments, with offsets that count from the first. */
static foldcl_status reduce_whole(fcl_hosted *piece, fcl_piece_fn reduce, void *stream,
                                  foldcl_error *error)
{
    fcl_request *request = &piece->request;
    int64_t *offsets = malloc(((size_t)request->per_slice + 1) * sizeof *offsets);
    if (!offsets)
        return NO_MEMORY(error);
    for (int64_t i = 0, first = offset_of(piece, 0); i <= request->per_slice; i++)
        offsets[i] = offset_of(piece, i) - first;
    piece->data[request->input_count] = (char *)offsets;
    request->views[request->input_count].dtype = FOLDCL_I64;
    fcl_make_dense(request, &request->views[request->input_count], 1);
    const foldcl_status status = reduce(stream, piece);
    free(offsets);
    return status;
}

/* One segment is a fold of its part of the axis. */
static void drop_segments(fcl_hosted *piece)
{
    fcl_request *request = &piece->request;
    const int at = request->input_count;
    memmove(&request->views[at], &request->views[at + 1],
            (size_t)request->target_count * sizeof(fcl_view));
    memmove(&piece->data[at], &piece->data[at + 1], (size_t)request->target_count * sizeof(char *));
    request->family = &fcl_fold;
    request->aux_count = 0;
    request->per_slice = 1;
}

foldcl_status fcl_cut_segments(const fcl_hosted *slices, const fcl_box *box, fcl_piece_fn reduce,
                               void *stream, foldcl_error *error)
{
    const int axis = floor_log2(slices->request.reduced);
    for (int64_t first = 0, end = 1; first < slices->request.per_slice; first = end++) {
        const int64_t begin = offset_of(slices, first);
        const int64_t most = min64(first + box->size[BOX_SERIES], slices->request.per_slice);
        while (end < most && offset_of(slices, end + 1) - begin <= box->size[axis])
            end++;
        fcl_hosted piece = *slices;
        fcl_narrow_series(&piece, first, end - first);
        fcl_narrow(&piece, axis, begin, offset_of(slices, end) - begin);
        const bool too_long = piece.request.length > box->size[axis];
        if (too_long)
            drop_segments(&piece);
        TRY(too_long ? reduce(stream, &piece) : reduce_whole(&piece, reduce, stream, error));
    }
    return FOLDCL_OK;
}
