/* A trial runs one reduction on seeded data, into poisoned outputs between
 * guard bytes, and compares every result with the reference. */
#ifndef CHECK_TRIAL_H
#define CHECK_TRIAL_H

#include "data.h"

/* sum and argmax can be run as own operators. */
typedef enum { OWN_NONE, OWN_PLAIN, OWN_WITH_HELPERS } trial_own;

typedef struct {
    foldcl_op op;
    foldcl_dtype dtype;   /* none: the default */
    foldcl_dtype indices; /* none: i64 for argmin, argmax and top-k, else no indices */
    bool no_values, no_indices;
    bool smallest, skip_nan;
    int64_t k;
    double correction;
    trial_own own;
    bool exact;
    bool doubled; /* by a map on write */
} trial_output;

typedef enum { RESULTS_DENSE, RESULTS_GAPPED, RESULTS_REVERSED, RESULTS_TRANSPOSED } trial_results;
/* BY_STATES feeds chunks to two states, and merges one through its saved bytes. */
typedef enum { BY_PLAN, BY_CALL, BY_HOST, BY_STATES } trial_way;

typedef enum { MAP_NONE, MAP_DOT, MAP_DISTANCE, MAP_OVER, MAP_MASKED, MAP_KINDS } trial_map;

/* A further input of a map. */
typedef struct {
    foldcl_dtype dtype; /* none: the input's */
    uint32_t broadcast; /* a bit for each axis of size 1 */
    bool own_layout;    /* else it has the input's strides */
    trial_results layout;
    int64_t padding;
} trial_operand;

/* How the lengths of segments are drawn. */
typedef enum {
    LENGTHS_NONE,
    LENGTHS_UNIFORM,   /* from 0 to twice the mean */
    LENGTHS_POWER_LAW, /* the chance of exceeding a length falls as its -1.2th power */
    LENGTHS_ONE_HUGE,  /* one has half of the axis, and both ends are left out */
    LENGTHS_KINDS
} trial_lengths;

typedef struct {
    foldcl_dtype dtype;
    int rank;
    int64_t shape[FOLDCL_MAX_RANK], strides[FOLDCL_MAX_RANK];
    bool strided;    /* else row-major */
    int64_t padding; /* elements before the view's lowest */
    uint32_t axes;   /* a bit for each reduced axis; 0: all */
    bool keepdims;
    int output_count;
    trial_output outputs[FOLDCL_MAX_RESULTS];
    foldcl_choices choices;
    trial_results results;
    trial_way way;
    data_kind data;
    uint64_t seed;
    const void *elements; /* if not NULL, the data from element 0 on */
    trial_map map;
    trial_operand operands[FOLDCL_MAX_INPUTS - 1];
    trial_lengths lengths;
    int64_t segments;
    bool wide_offsets;
    foldcl_stream stream; /* BY_HOST */
} trial_t;

/* The input of trials. A benchmark shares one between cases. */
typedef struct {
    foldcl_dtype dtype;
    int64_t count;
    void *host;
    cl_mem buffer;
} trial_input;

/* One result tensor. */
typedef struct {
    int64_t shape[FOLDCL_MAX_RANK], strides[FOLDCL_MAX_RANK];
    int64_t by_axis[FOLDCL_MAX_RANK]; /* strides by the input's axes */
    int64_t count;                    /* elements, with gaps and guards */
} trial_tensor;

/* A trial with its buffers. It must not move while it is open. */
typedef struct {
    trial_t trial;
    foldcl_context *context;
    const trial_input *input;
    foldcl_reduction reduction;
    int axes[FOLDCL_MAX_RANK];
    foldcl_output outputs[FOLDCL_MAX_RESULTS];
    foldcl_output_binding bindings[FOLDCL_MAX_RESULTS];
    trial_tensor tensor; /* the layout that all results share */
    foldcl_plan *plan;

    trial_input operands[FOLDCL_MAX_INPUTS - 1], offsets;
    trial_tensor operand_layouts[FOLDCL_MAX_INPUTS - 1];
    foldcl_tensor map_inputs[FOLDCL_MAX_INPUTS - 1], segments;
} trial_run;

/* A mismatch has this status, which the library does not give for a reduction. */
#define TRIAL_MISMATCH FOLDCL_ERROR_FILE

foldcl_status trial_fail(foldcl_error *error, foldcl_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
foldcl_status trial_check_cl(cl_int code, const char *what, foldcl_error *error);

/* All of the steps below. */
foldcl_status trial_try(foldcl_context *context, const trial_t *trial, foldcl_error *error);

bool trial_reduces(const trial_t *trial, int axis);
int64_t trial_slice_length(const trial_t *trial);
int64_t trial_slices(const trial_t *trial); /* each segment counts as one */
int64_t trial_span(const trial_t *trial);   /* elements of input, with the padding */

const char *trial_map_name(trial_map map);
const char *trial_lengths_name(trial_lengths lengths);

/* One line that tells trials apart. */
typedef struct {
    char text[1024];
} trial_text;
trial_text trial_describe(const trial_t *trial);

/* `count` is at least the trial's span. Close even after a failure. */
foldcl_status trial_input_open(foldcl_context *context, const trial_t *trial, int64_t count,
                               trial_input *input, foldcl_error *error);
/* Copies the host's elements to a new buffer, unless the way is BY_HOST. */
foldcl_status trial_input_upload(foldcl_context *context, trial_way way, trial_input *input,
                                 foldcl_error *error);
void trial_input_close(trial_input *input);

/* Fills in run->reduction, with no memory behind its tensors. */
void trial_describe_reduction(const trial_t *trial, bool fp64, trial_run *run);

/* Close even after a failure. With an all-zero input it makes only the plan. */
foldcl_status trial_open(foldcl_context *context, const trial_t *trial, const trial_input *input,
                         trial_run *run, foldcl_error *error);
foldcl_status trial_execute(trial_run *run, const foldcl_submit *submit, foldcl_error *error);
void trial_close(trial_run *run);

/* Reads the results through the context's queue. With `most_slices` above 0,
 * it checks only so many, evenly spread from the first to the last. */
foldcl_status trial_verify(trial_run *run, int64_t most_slices, foldcl_error *error);

/* Returns early on failure. */
#define TRIAL_TRY(call)                                                                            \
    do {                                                                                           \
        const foldcl_status tried = (call);                                                        \
        if (tried != FOLDCL_OK)                                                                    \
            return tried;                                                                          \
    } while (0)

#define POISON 0xa5

#endif
