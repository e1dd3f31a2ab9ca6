/* A reduction in host memory, and pieces of it. Pure. */
#ifndef FCL_HOSTED_H
#define FCL_HOSTED_H

#include "request.h"

typedef struct {
    foldcl_scalar parameters[FOLDCL_MAX_PARAMETERS];
    char *data[MAX_TENSORS]; /* each tensor's element at its offset */
    fcl_request request;
} fcl_hosted;

/* Which of a reduction's tensors a call uses. */
typedef enum { USES_INPUTS = 1, USES_RESULTS, USES_ALL } fcl_uses;

static inline bool fcl_is_used(const fcl_request *request, int tensor, fcl_uses uses)
{
    return !request->views[tensor].empty &&
           (uses & (tensor < fcl_first_target(request) ? USES_INPUTS : USES_RESULTS));
}

/* Fills in all but the request, and checks where the tensors lie and what the
 * segments' offsets are. */
foldcl_status fcl_find_data(fcl_hosted *hosted, const foldcl_reduction *reduction, fcl_uses uses,
                            foldcl_error *error);

int64_t fcl_segment_offset(const fcl_hosted *hosted, int64_t segment);

/* Leaves only `size` elements along an axis, or `count` segments with all of their axis. */
void fcl_narrow(fcl_hosted *hosted, int axis, int64_t start, int64_t size);
void fcl_narrow_segments(fcl_hosted *hosted, int64_t first, int64_t count);

/* Gives a tensor a layout without gaps, in the order of its own strides. */
void fcl_make_packed(const fcl_request *request, fcl_view *view);

/* Copies a tensor's elements between two layouts, and leaves gaps alone. */
void fcl_copy_view(const fcl_request *request, const fcl_view *from_view, const char *from,
                   const fcl_view *to_view, char *to);

#endif
