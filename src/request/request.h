/* A request: a reduction that has been checked, without its memory. */
#ifndef FCL_REQUEST_H
#define FCL_REQUEST_H

#include "request/family.h"
#include "request/slot.h"

/* No count or offset may pass this, which keeps all later arithmetic in range. */
#define MAX_ELEMENTS (INT64_C(1) << 56)

/* A plan reports no more than this either, so that its choices can be forced on another. */
#define MAX_FORCED_UNROLL 16

/* The caller's inputs are followed by one for each axis whose position an expression reads. Such an
 * input has no memory: it has stride 1 along its axis, and each element is its own offset. */
#define MAX_POSITIONS 8
#define MAX_INPUTS (FOLDCL_INPUT_LIMIT + MAX_POSITIONS)

/* Tensors are numbered: the inputs, any auxiliary one, and then the targets. */
#define MAX_TENSORS (MAX_INPUTS + 1 + FOLDCL_MAX_RESULTS)

typedef enum {
    ROLE_INPUT,
    ROLE_POSITION,
    ROLE_AUX,
    ROLE_APPLIED, /* an apply's result */
    ROLE_VALUES,
    ROLE_INDICES,
    ROLE_RECORDS
} fcl_role;

/* A weight, a bias and labels are inputs that follow those of maps, and have these numbers. */
enum { WEIGHT_NUMBER = FOLDCL_INPUT_LIMIT, BIAS_NUMBER, LABELS_NUMBER };

/* What sends an element to a bin. */
typedef enum { BINS_NONE, BINS_LABELS, BINS_RANGE, BINS_EDGES } fcl_bins_kind;

typedef struct {
    /* One for each axis of the request, and then one for any depth. A result's is 0 on an axis that
     * it drops. */
    int64_t strides[FOLDCL_MAX_RANK + 1];
    /* A result may have an axis that the input lacks, for its values of q or its k ranks. It is
     * numbered last, but in the caller's tensor it stands before the axis `depth_before`. */
    int64_t depth;      /* its size, or 0 if there is none */
    int64_t low, high;  /* the lowest and highest element, relative to the offset */
    const fcl_aux *aux; /* ROLE_AUX */
    foldcl_dtype dtype;
    fcl_role role;
    int number; /* of the input, of the position's axis, or of the output that it belongs to */
    int16_t depth_before;
    bool empty;
} fcl_view;

/* Its padding is zeroed, and the context's memo gives equal texts equal addresses, so it can
 * be compared as bytes from `family` on. */
typedef struct fcl_request {
    const double *edges; /* of BINS_EDGES. They are borrowed: see fcl_keep_edges. */
    const fcl_family *family;
    foldcl_choices choices;
    int64_t shape[FOLDCL_MAX_RANK];
    int64_t whole[FOLDCL_MAX_RANK]; /* the shape that indices count in; 0 where that is `shape` */
    int64_t length;                 /* elements in each slice */
    int64_t outputs;                /* slices */
    int64_t per_slice;              /* results: 1, unless the family gives a series */
    int64_t scratch_limit;          /* on what splitting takes, unless 0 */
    double eps;                     /* of a named form */
    double low, high;               /* of BINS_RANGE */
    const char *map, *where, *helpers, *then;
    fcl_bins_kind bins; /* there are `per_slice` of them */
    foldcl_form form;
    foldcl_dtype then_dtype; /* of the expression's own value */
    const char *parameter_names[FOLDCL_MAX_PARAMETERS];
    foldcl_dtype parameter_dtypes[FOLDCL_MAX_PARAMETERS];
    /* A bit for each axis that is reduced, and that an expression may read the position on. */
    uint32_t reduced, positions;
    /* And for each that is planned as if it were long, in a general request: see resize.h. */
    uint32_t long_axes;
    int lead;        /* the input that a general request is planned for */
    int given_count; /* of the inputs, those that are the caller's, */
    int named_count; /* and of those, the ones that expressions can read */
    int rank, slot_count, input_count, aux_count, target_count, parameter_count, q_count;
    int most_targets;   /* that the folded outputs of one part may have, unless 0: see parts.h */
    struct {            /* all 0, unless this is a piece of a slice that is streamed in passes */
        int16_t number; /* from 1 */
        bool opens, closes; /* it is the first piece of the pass, or the last */
    } pass;
    bool from_records, to_records; /* the inputs, and the one target, are records of states */
    bool from_state; /* an apply or a scan takes its states from the last target, of records */
    bool exclusive, reverse; /* of a scan */
    bool general;            /* its program must serve every shorter shape */
    bool has_code;           /* of the caller's */
    bool narrow_literals;    /* 0.1 is a float in that code */
    /* With bins, one more follows. It has no operator, and takes in the labels or binned values. */
    fcl_slot slots[FOLDCL_MAX_RESULTS + 1];
    fcl_view views[MAX_TENSORS]; /* only those in use are set, unless there is a q */
    double q[FOLDCL_MAX_QUANTILES];
} fcl_request;

/* What the first operator takes in, which stands for all where they may differ. */
static inline foldcl_dtype fcl_element(const fcl_request *request)
{
    return request->slots[0].element;
}

/* The slots that take in values, which are the outputs' and any for bins. */
static inline int fcl_reading_slots(const fcl_request *request)
{
    return request->slot_count + (request->bins != BINS_NONE);
}

/* Whether its operators are told which elements take part. */
static inline bool fcl_masks(const fcl_request *request)
{
    return request->where || request->bins;
}

/* Whether min, max and the like have a stated result for a slice of no elements. */
static inline bool fcl_selects_from_empty(const fcl_request *request)
{
    return request->family->selects_from_empty ||
           (request->where && request->family->result == RESULT_ONE);
}

/* Whether a tensor has elements in memory. */
static inline bool fcl_has_memory(const fcl_view *view)
{
    return !view->empty && view->role != ROLE_POSITION;
}

static inline bool fcl_is_absent(const foldcl_tensor *tensor)
{
    return tensor->dtype == FOLDCL_DTYPE_NONE && !tensor->buffer && !tensor->data;
}

static inline int fcl_first_target(const fcl_request *request)
{
    return request->input_count + request->aux_count;
}

static inline int fcl_tensor_count(const fcl_request *request)
{
    return fcl_first_target(request) + request->target_count;
}

static inline const fcl_view *fcl_target(const fcl_request *request, int target)
{
    return &request->views[fcl_first_target(request) + target];
}

/* The bytes of a request that are set. */
static inline size_t fcl_request_size(const fcl_request *request)
{
    if (request->q_count)
        return offsetof(fcl_request, q) + (size_t)request->q_count * sizeof(double);
    return offsetof(fcl_request, views) + (size_t)fcl_tensor_count(request) * sizeof(fcl_view);
}

/* A tensor's axes: those of the request, and its depth. */
static inline int fcl_view_rank(const fcl_request *request, const fcl_view *view)
{
    return request->rank + (view->depth > 0);
}

/* The axis that has a place in their row-major order. */
static inline int fcl_axis_at(const fcl_request *request, const fcl_view *view, int place)
{
    return !view->depth || place < view->depth_before ? place
           : place == view->depth_before              ? request->rank
                                                      : place - 1;
}

static inline bool fcl_is_reduced(const fcl_request *request, int axis)
{
    return request->reduced >> axis & 1U;
}

int fcl_reduced_count(const fcl_request *request);

/* The targets that have a place for each element of the input. They come first. */
#define MAX_FULL_TARGETS 4
static inline int fcl_full_targets(const fcl_request *request)
{
    return request->family->result == RESULT_FULL ? request->target_count - request->from_state
                                                  : request->family->applies;
}

/* Whether an axis is the first reduced one, along which a slice's series of results lies. */
static inline bool fcl_holds_series(const fcl_request *request, int axis)
{
    return (request->reduced & (0U - request->reduced)) == UINT32_C(1) << axis;
}

/* The length of the outputs' results along an axis. */
static inline int64_t fcl_result_size(const fcl_request *request, int axis)
{
    const bool stays = !fcl_is_reduced(request, axis) || request->family->result == RESULT_FULL;
    return stays ? request->shape[axis] : fcl_holds_series(request, axis) ? request->per_slice : 1;
}

/* The elements of each of those. */
static inline int64_t fcl_result_count(const fcl_request *request)
{
    return request->outputs *
           (request->family->result == RESULT_FULL ? request->length : request->per_slice);
}

/* Whether there is any element to write. */
bool fcl_has_results(const fcl_request *request);

/* The bytes of one result in all the targets. */
int64_t fcl_result_bytes(const fcl_request *request);

/* Whether a choice is forced, or the request is general. Either rules out the methods that suit
 * only some shapes. */
bool fcl_forces_any(const fcl_request *request);

/* Whether its kernels evaluate a map on read or a mask. */
bool fcl_maps(const fcl_request *request);

bool fcl_has_complex_input(const fcl_request *request);

/* The length of any tensor along an axis. */
int64_t fcl_view_size(const fcl_request *request, const fcl_view *view, int axis);

/* The bytes from a tensor's lowest element to its highest, and those of its
 * elements, counting broadcast ones once. */
int64_t fcl_view_span(const fcl_view *view);
int64_t fcl_view_bytes(const fcl_request *request, const fcl_view *view);

/* Works out the counts and extents again, after a change of shape or strides. */
void fcl_measure(fcl_request *request);

/* Gives a tensor row-major strides, with `step` between its elements. */
void fcl_make_dense(const fcl_request *request, fcl_view *view, int64_t step);

const foldcl_tensor *fcl_tensor_of(const foldcl_reduction *reduction, const fcl_view *view);

void fcl_read_parameters(const foldcl_reduction *reduction, foldcl_scalar *values);

/* "the input" or "outputs[1].indices", for messages. */
typedef struct {
    char text[32];
} fcl_label;
fcl_label fcl_label_of(const fcl_view *view);

/* The first slot that takes in the same values as this one. A block holds those once. */
int fcl_channel_of(const fcl_request *request, int slot);

/* The words in a record of a saved state that the slots before `slot` take. */
int fcl_record_words(const fcl_request *request, int slot);

#endif
