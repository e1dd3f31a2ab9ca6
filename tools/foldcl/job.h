/* Turns the arguments of `reduce`, `apply`, `histogram`, `scan` and `explain` into a reduction. */
#ifndef JOB_H
#define JOB_H

#include "npy.h"
#include "options.h"

typedef enum { JOB_REDUCE, JOB_APPLY, JOB_HISTOGRAM, JOB_SCAN, JOB_EXPLAIN } job_command;

/* The files that follow the inputs. */
enum {
    FILE_OFFSETS = FOLDCL_INPUT_LIMIT,
    FILE_LABELS,
    FILE_EDGES,
    FILE_WEIGHT,
    FILE_BIAS,
    JOB_FILES
};

/* The options that later steps read. */
typedef struct {
    const char *axis, *shape, *strides, *segments, *weight, *bias, *eps, *k, *q, *method;
    const char *by, *groups, *bins, *range, *edges, *weights;
    foldcl_dtype as;
    bool keepdims, smallest, skip_nan;
    strings_t operands, devices, parameters;
    foldcl_dtype dtypes[FOLDCL_MAX_RESULTS];
    int dtype_count;
} arguments_t;

/* It must not move while it is open. */
typedef struct {
    arguments_t arguments;
    foldcl_context *contexts[FOLDCL_MAX_RESULTS]; /* the first is the main one */
    foldcl_reduction reduction;                   /* its results have no memory yet */
    foldcl_stream stream;
    foldcl_output outputs[FOLDCL_MAX_RESULTS];
    strings_t files, index_files; /* from -o and --indices */
    bool source;                  /* --source */
    foldcl_apply apply;           /* if the reduction has one; */
    const char *apply_file;       /* its -o, which is not among the others */
    mapping_t applied;            /* and its result, where that is large */
    foldcl_bins bins;             /* if the reduction has them */
    double *edges;                /* of a histogram */
    const char *edges_file;       /* its second -o */
    foldcl_scan scan;             /* if the reduction is one */
    char weight_name[16];
    uint64_t most_held; /* bytes of one array, beyond which it lies in a file */

    foldcl_parameter parameters[FOLDCL_MAX_PARAMETERS];
    char parameter_names[FOLDCL_MAX_PARAMETERS][64];
    double q[FOLDCL_MAX_QUANTILES];
    char *names; /* of the operators, each with a 0 after it */
    const char *name[FOLDCL_MAX_RESULTS];
    char *own[FOLDCL_MAX_RESULTS], *helpers;

    const char *paths[JOB_FILES];
    npy_file inputs[JOB_FILES];
    foldcl_tensor tensors[JOB_FILES];
    numbers_t strides[JOB_FILES];
    numbers_t result_shapes[FOLDCL_MAX_RESULTS];
    numbers_t view_shape, shape; /* `shape` is that of all the inputs */
    int64_t offset;              /* of that view */
    int axes[FOLDCL_MAX_RANK];
    uint32_t reduced;                         /* a bit for each of those */
    mapping_t results[FOLDCL_MAX_RESULTS][2]; /* of values and indices, where they are large */
} job_t;

/* Close it even after a failure. */
int job_open(int argc, char **argv, job_command command, job_t *job);
/* Reports the library's error, and gives the exit status. */
int job_fail(const job_t *job, const foldcl_error *error);

void job_close(job_t *job);

/* The first step of job_open, which needs no data and no device. */
int job_read_arguments(int argc, char **argv, job_command command, job_t *job);

/* Part of that, for an apply: its name, its options, and the first -o and --dtype, which are its
 * result's. */
int job_read_apply(job_t *job);

/* Another part: -k, --smallest, --q and --method, for the operators that take them. */
int job_read_select(job_t *job);
bool job_has_topk(const job_t *job);

/* Another: --by and --groups, or all that makes a histogram, which is given its operator. */
int job_read_bins(job_command command, job_t *job);

/* Once the devices are open, this finds any number of groups or range that was left out. */
int job_describe_bins(job_t *job);

/* Once the files are open and the shape is known, this describes the apply's tensors. */
int job_describe_apply(job_t *job);

/* A later step. `real` is the type of a number that has none and is not whole. */
int job_read_parameters(job_t *job, foldcl_dtype real);

/* Whether the operator's main result is its indices. */
bool gives_indices(foldcl_op op);

/* Whether --indices applies to it. */
bool offers_indices(const foldcl_output *output);

#endif
