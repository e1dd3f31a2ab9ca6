/* A reduction in host memory, and pieces of it. Pure. */
#ifndef FCL_HOSTED_H
#define FCL_HOSTED_H

#include "request/request.h"

#define MAX_STREAM_DEVICES 64

typedef struct fcl_hosted {
    foldcl_scalar parameters[FOLDCL_MAX_PARAMETERS];
    char *data[MAX_TENSORS];        /* each tensor's element at its offset */
    int64_t start[FOLDCL_MAX_RANK]; /* of a piece, in the reduction that it was cut from */
    const foldcl_stream *stream;    /* the reduction's, or defaults; never NULL */
    foldcl_more_stream more;        /* its further fields */
    fcl_request request;
} fcl_hosted;

/* The most that a piece has along each axis, and of a slice's results. */
typedef struct fcl_box {
    int64_t size[FOLDCL_MAX_RANK + 1];
} fcl_box;
#define BOX_SERIES FOLDCL_MAX_RANK

/* Which of a reduction's tensors a call uses. */
typedef enum { USES_INPUTS = 1, USES_RESULTS, USES_ALL } fcl_uses;

static inline bool fcl_is_used(const fcl_request *request, int tensor, fcl_uses uses)
{
    return fcl_has_memory(&request->views[tensor]) &&
           (uses & (tensor < fcl_first_target(request) ? USES_INPUTS : USES_RESULTS));
}

/* Fills in all but the request, and checks the stream, where the tensors lie and what any
 * auxiliary one holds. */
foldcl_status fcl_find_data(fcl_hosted *hosted, const foldcl_reduction *reduction, fcl_uses uses,
                            foldcl_error *error);

/* Adds to the bytes of the caller's memory that a loop has `touched`, and lets the caller release
 * its pages when those are many. */
void fcl_count_touched(const foldcl_stream *stream, int64_t bytes, int64_t *touched);

/* Leaves only `size` elements along an axis, or `count` of each slice's results with all of its
 * elements. */
void fcl_narrow(fcl_hosted *hosted, int axis, int64_t start, int64_t size);
void fcl_narrow_series(fcl_hosted *hosted, int64_t first, int64_t count);

/* Takes out the auxiliary tensor, or some targets. */
void fcl_drop_tensors(fcl_hosted *hosted, int first, int count);

/* Gives a tensor a layout without gaps, in the order of its own strides. */
void fcl_make_packed(const fcl_request *request, fcl_view *view);

/* Copies a tensor's elements between two layouts, and leaves gaps alone. */
void fcl_copy_view(const fcl_hosted *hosted, const fcl_view *from_view, const char *from,
                   const fcl_view *to_view, char *to);

#endif
