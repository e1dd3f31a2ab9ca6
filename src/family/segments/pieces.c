#include "family/segments/pieces.h"

#include <stdlib.h>
#include <string.h>

static int64_t segment_offset(const fcl_hosted *hosted, int64_t segment)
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
        const int64_t offset = segment_offset(hosted, i);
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

/* Its input starts where its first segment does. */
static foldcl_status reduce_whole_segments(fcl_hosted *piece, const fcl_cutter *cutter)
{
    fcl_request *request = &piece->request;
    int64_t *offsets = malloc(((size_t)request->per_slice + 1) * sizeof *offsets);
    if (!offsets)
        return NO_MEMORY(cutter->error);
    for (int64_t i = 0, first = segment_offset(piece, 0); i <= request->per_slice; i++)
        offsets[i] = segment_offset(piece, i) - first;
    piece->data[request->input_count] = (char *)offsets;
    request->views[request->input_count].dtype = FOLDCL_I64;
    fcl_make_dense(request, &request->views[request->input_count], 1);
    const foldcl_status status = cutter->reduce(cutter->stream, piece);
    free(offsets);
    return status;
}

foldcl_status fcl_cut_segments(const fcl_hosted *slices, const fcl_family *of_one,
                               const fcl_cutter *cutter)
{
    const fcl_box *box = cutter->box;
    const int axis = floor_log2(slices->request.reduced);
    for (int64_t first = 0, end = 1; first < slices->request.per_slice; first = end++) {
        const int64_t begin = segment_offset(slices, first);
        const int64_t most = min64(first + box->size[BOX_SERIES], slices->request.per_slice);
        while (end < most && segment_offset(slices, end + 1) - begin <= box->size[axis])
            end++;
        fcl_hosted piece = *slices;
        fcl_narrow_series(&piece, first, end - first);
        fcl_narrow(&piece, axis, begin, segment_offset(slices, end) - begin);
        if (piece.request.length <= box->size[axis]) {
            TRY(reduce_whole_segments(&piece, cutter));
            continue;
        }
        fcl_drop_tensors(&piece, piece.request.input_count, 1);
        piece.request.family = of_one;
        TRY(cutter->reduce(cutter->stream, &piece));
    }
    return FOLDCL_OK;
}

/* The elements from `begin` to `end` are in no segment. Pieces that have none fill them in. */
static foldcl_status cut_margin(const fcl_hosted *slices, int64_t begin, int64_t end,
                                const fcl_cutter *cutter)
{
    const int axis = floor_log2(slices->request.reduced);
    for (const int64_t most = cutter->box->size[axis]; begin < end; begin += most) {
        fcl_hosted piece = *slices;
        fcl_narrow_series(&piece, 0, 0);
        fcl_narrow(&piece, axis, begin, min64(most, end - begin));
        TRY(reduce_whole_segments(&piece, cutter));
    }
    return FOLDCL_OK;
}

foldcl_status fcl_cut_whole_axis(const fcl_hosted *slices, const fcl_family *of_one,
                                 const fcl_cutter *cutter)
{
    const fcl_request *request = &slices->request;
    TRY(cut_margin(slices, 0, segment_offset(slices, 0), cutter));
    TRY(fcl_cut_segments(slices, of_one, cutter));
    return cut_margin(slices, segment_offset(slices, request->per_slice), request->length, cutter);
}
