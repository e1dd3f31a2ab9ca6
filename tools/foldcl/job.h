/* Turns the arguments of `reduce`, `apply`, `histogram`, `scan` and `explain` into a reduction. */
#ifndef JOB_H
#define JOB_H

#include "formats/input.h"
#include "operators.h"
#include "options.h"
#include "results.h"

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
    item_type_t raw;
    bool keepdims, smallest, skip_nan, each;
    operands_t operands; /* the operators, and then the inputs */
    operands_t turns;    /* with --each: the files whose arrays are the first input in turn */
    strings_t devices, parameters;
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
    text_format format;           /* --format; */
    const char *text_file;        /* an -o for all that would be printed, and not among those */
    bool source;                  /* --source */
    bool fp64;                    /* all the devices have it */
    bool is_on_cpu;               /* the first of them is one */
    foldcl_apply apply;           /* if the reduction has one; */
    const char *apply_file;       /* its -o, which is not among the others */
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

    array_t inputs[JOB_FILES]; /* those that are in use have a name */
    foldcl_tensor tensors[JOB_FILES];
    numbers_t strides[JOB_FILES];
    numbers_t result_shapes[FOLDCL_MAX_RESULTS];
    numbers_t view_shape, shape; /* `shape` is that of all the inputs */
    int64_t offset;              /* of that view */
    int axes[FOLDCL_MAX_RANK];
    uint32_t reduced; /* a bit for each of those */
    record_t record;  /* the results, once it runs */
    uint64_t held;    /* with --each: the bytes of earlier results */
} job_t;

/* A job takes the next four steps in order. Close it even after a failure of the first, which needs
 * no data and no device. */
int job_read_arguments(int argc, char **argv, job_command command, job_t *job);

/* Opens the files. With --each, it leaves the first input to the caller. */
int job_open_files(job_t *job);

/* Completes the reduction. It opens the devices, unless job_open_devices has. */
int job_describe(job_t *job);
int job_open_devices(job_t *job);

/* Runs it, and fills the record. */
int job_run(job_t *job);

/* Prints or writes the results of one run, or with --each of many. */
int job_deliver(const job_t *job, const record_t *records, size_t count);

/* Does all that follows job_open_files for --each. */
int job_run_each(job_t *job);

/* How it has files read. */
input_options job_input_options(const job_t *job);

/* Reports the library's error, and gives the exit status. */
int job_fail(const job_t *job, const foldcl_error *error);

void job_close_files(job_t *job);
void job_close(job_t *job);

/* The first part of job_describe: gives each file its tensor, and finds the shape of all. */
int job_view_files(job_t *job);

/* Parts of job_read_arguments: --format, and once the operators are known, -o and --indices. */
int job_read_format(const char *format, job_t *job);
int job_check_outputs(const job_t *job);

/* Another part, for an apply: its name, its options, and the first -o and --dtype, which are its
 * result's. */
int job_read_apply(job_t *job);

/* Another part: -k, --smallest, --q and --method, for the operators that take them. */
int job_read_select(job_t *job);
bool job_has_topk(const job_t *job);

/* Another: --by and --groups, or all that makes a histogram, which is given its operator. */
int job_read_bins(job_command command, job_t *job);

/* Once the devices are open, this finds any number of groups or range that was left out. */
int job_describe_bins(job_t *job);

/* Once the devices are open and the shape is known, this describes the apply's tensors. */
int job_describe_apply(job_t *job);

/* A later step. `real` is the type of a number that has none and is not whole. */
int job_read_parameters(job_t *job, foldcl_dtype real);

/* Whether the operator's main result is its indices. */
bool gives_indices(foldcl_op op);

/* Whether --indices applies to it. */
bool offers_indices(const foldcl_output *output);

#endif
