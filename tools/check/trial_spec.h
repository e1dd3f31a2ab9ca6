/* What a trial asks for, as plain values, and what follows from those alone. Pure. */
#ifndef CHECK_TRIAL_SPEC_H
#define CHECK_TRIAL_SPEC_H

#include "data.h"

/* sum and argmax can be run as own operators. */
typedef enum { OWN_NONE, OWN_PLAIN, OWN_WITH_HELPERS } trial_own;

/* trial_maps.c has their expressions. Only MAP_CDOT takes complex inputs. */
typedef enum {
    MAP_NONE,
    MAP_DOT,
    MAP_DISTANCE,
    MAP_OVER,
    MAP_MASKED,
    MAP_SQUARE,
    MAP_PLACES,
    MAP_EIGHT,
    MAP_CDOT,
    MAP_WEIGHT, /* the second input */
    MAP_ROW,    /* the position on the first axis, as i64 */
    MAP_COLUMN, /* and on the last */
    MAP_KINDS
} trial_map;

typedef enum {
    MASK_NONE,
    MASK_INPUT,  /* the last input, which follows those of the maps unless they read eight */
    MASK_VALUE,  /* the element, or its real part, is above a threshold */
    MASK_CAUSAL, /* it is no further along the last axis than a few times its place on the first */
    MASK_KINDS
} trial_mask;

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
    bool last_index;
    trial_map of; /* none: the trial's */
    foldcl_method method;
    int q_count;
    const double *q; /* in static storage, since trials are copied */
    bool q_axis;     /* keep the first axis for a single q */
} trial_output;

typedef enum { RESULTS_DENSE, RESULTS_GAPPED, RESULTS_REVERSED, RESULTS_TRANSPOSED } trial_results;
/* BY_STATES feeds chunks to two states, and merges one through its saved bytes. */
typedef enum { BY_PLAN, BY_CALL, BY_HOST, BY_STATES } trial_way;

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

/* How elements are sent to bins. */
typedef enum {
    GROUPING_NONE,
    LABELS_RANDOM,
    LABELS_BLOBS,    /* compact, on the last two axes that the labels have */
    LABELS_STRAY,    /* in short runs; half are 0, and some are outside, as far as the type goes */
    HISTOGRAM_EQUAL, /* from `low` to `high` */
    HISTOGRAM_EDGES, /* the same, but ever wider, and some are empty */
    GROUPING_KINDS
} trial_grouping;

typedef struct {
    trial_grouping grouping;
    int64_t count;
    double low, high;
    trial_operand labels; /* i32 unless it has a type */
} trial_bins;

/* trial_apply.c has their expressions. They read the first output and the last. */
typedef enum { THEN_NONE, THEN_STANDARDISE, THEN_QUANTISE, THEN_OFFSET, THEN_KINDS } trial_then;

/* The operands that serve as an apply's weight and bias. No map may read them then. */
enum { OPERAND_WEIGHT = FOLDCL_INPUT_LIMIT - 3, OPERAND_BIAS };

typedef struct {
    foldcl_form form; /* the trial then has no outputs */
    trial_then then;
    foldcl_dtype dtype; /* none: the input's, or f32 for integers */
    bool weight, bias, skip_nan;
    bool in_place; /* the types must be equally wide, and no stride 0 */
    double eps;
} trial_apply;

typedef struct {
    bool is_set, exclusive, reverse;
    bool in_place; /* for the first output, which has only values, as wide as the input's. No stride
                      may be 0. */
} trial_scan;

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
    trial_operand operands[FOLDCL_INPUT_LIMIT - 1];
    trial_lengths lengths;
    int64_t segments;
    bool wide_offsets;
    foldcl_stream stream; /* BY_HOST */
    trial_mask where;
    bool no_axes;
    bool varies;                    /* BY_PLAN: the plan's shape does, */
    int64_t spare[FOLDCL_MAX_RANK]; /* and is this much longer */
    trial_apply apply;
    trial_bins bins;
    trial_scan scan;
} trial_t;

static inline bool trial_has_labels(const trial_t *trial)
{
    return trial->bins.grouping && trial->bins.grouping < HISTOGRAM_EQUAL;
}

static inline bool trial_applies(const trial_t *trial)
{
    return trial->apply.form || trial->apply.then;
}

/* Whether it writes a result for each element. */
static inline bool trial_copies(const trial_t *trial)
{
    return trial_applies(trial) || trial->scan.is_set;
}

bool trial_reduces(const trial_t *trial, int axis);
int64_t trial_slice_length(const trial_t *trial);
int64_t trial_slices(const trial_t *trial); /* each segment counts as one */
int64_t trial_span(const trial_t *trial);   /* elements of input, with the padding */

/* An output's map on read, and the type that it reduces: the input's, or that of the map's values.
 */
trial_map trial_map_of(const trial_t *trial, int output);
foldcl_dtype trial_element(const trial_t *trial, int output);

foldcl_dtype trial_map_dtype(const trial_t *trial, trial_map map);

/* How many results an output has for each slice: k, the number of q, or 1. */
int64_t trial_ranks(const trial_output *output);

/* How many elements the strides reach beyond the view's offset: upwards for a `sign` of 1, and
 * downwards for -1. */
int64_t trial_reach(const trial_t *trial, int sign);

/* Fills the strides of a layout. Gives the elements that it takes,
 * and where element 0 lies among those. */
int64_t trial_lay_out(int rank, const int64_t *sizes, trial_results layout, int64_t *strides,
                      int64_t *offset);

const char *trial_method_name(foldcl_method method); /* NULL if unknown */
const char *trial_map_name(trial_map map);
const char *trial_mask_name(trial_mask mask);
const char *trial_then_name(trial_then then);
const char *trial_grouping_name(trial_grouping grouping);
const char *trial_lengths_name(trial_lengths lengths);

/* One line that tells trials apart. */
typedef struct {
    char text[1024];
} trial_text;
trial_text trial_describe(const trial_t *trial);

#endif
