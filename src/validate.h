/* Step 1: checks a reduction and copies it into a request. Pure. */
#ifndef FCL_VALIDATE_H
#define FCL_VALIDATE_H

#include "operators.h"

/* No count or offset may pass this, which keeps all later arithmetic in range. */
#define MAX_ELEMENTS (INT64_C(1) << 56)

typedef struct {
    /* One for each axis of the input. A result's is 0 on a reduced axis, except top-k's. */
    int64_t strides[FOLDCL_MAX_RANK];
    int64_t low, high; /* the lowest and highest element, relative to the offset */
    foldcl_dtype dtype;
    int output;      /* of a result: which output it belongs to, */
    bool is_indices; /* and which of its tensors it is */
    bool empty;
} fcl_view;

typedef struct {
    foldcl_op op;
    int values, indices; /* numbers of targets, or -1 */
    bool smallest, skip_nan;
    double correction;
} fcl_slot;

/* It has no pointers and zeroed padding, so it can be compared as bytes. */
typedef struct {
    foldcl_choices choices;
    int64_t shape[FOLDCL_MAX_RANK];
    int64_t length;   /* elements in each slice */
    int64_t outputs;  /* slices */
    int64_t k;        /* 0 unless it is top-k */
    uint32_t reduced; /* a bit for each axis */
    int rank, slot_count, target_count;
    fcl_view input;
    fcl_slot slots[FOLDCL_MAX_RESULTS];
    fcl_view targets[FOLDCL_MAX_RESULTS]; /* the result tensors; only those in use are set */
} fcl_request;

foldcl_status fcl_validate(const foldcl_reduction *reduction, fcl_request *request,
                           foldcl_error *error);

/* The bytes of a request that are set. */
static inline size_t fcl_request_size(const fcl_request *request)
{
    return offsetof(fcl_request, targets) + (size_t)request->target_count * sizeof(fcl_view);
}

static inline bool fcl_is_reduced(const fcl_request *request, int axis)
{
    return request->reduced >> axis & 1U;
}

/* The length of the results along an axis of the input. */
static inline int64_t fcl_result_size(const fcl_request *request, int axis)
{
    return fcl_is_reduced(request, axis) ? max64(request->k, 1) : request->shape[axis];
}

static inline const foldcl_tensor *fcl_target_tensor(const foldcl_reduction *reduction,
                                                     const fcl_view *target)
{
    const foldcl_output *output = &reduction->outputs[target->output];
    return target->is_indices ? &output->indices : &output->values;
}

/* "the input" or "outputs[1].indices", for messages. */
typedef struct {
    char text[32];
} fcl_label;
fcl_label fcl_label_of(const fcl_view *view);

/* Whether two results in the same memory, whose offsets lie `bytes` apart, may
 * share an element. Interleaved results of one layout are told apart. */
bool fcl_results_collide(const fcl_request *request, const fcl_view *a, const fcl_view *b,
                         int64_t bytes);

#endif
