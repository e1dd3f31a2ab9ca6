/* foldcl: reductions of N-d tensors on any OpenCL device.
 *
 * Structs. Write parameters with designated initialisers: a zero field is the
 * default. Where a struct has `reserved` fields, leave them zero, since later
 * options will live there; only foldcl_extend may set them. No struct changes its
 * size or moves a field.
 *
 * Lifetimes. What a pointer field points to need last only for the call that it
 * is passed to: shapes, strides, axes, outputs, q, edges, texts, parameters,
 * bindings, further fields, wait lists, paths, and host data. A plan or a state
 * copies what it needs. Only `log` and `log_user` must last as long as the context.
 * Buffers, queues and events may be released once the call has returned, since
 * OpenCL keeps them for enqueued work. Memory behind a CL_MEM_USE_HOST_PTR
 * buffer must last until that work completes.
 *
 * Errors. A call that can fail returns a status, and fills its last argument,
 * which may be NULL, with a message. A refused call leaves outputs untouched.
 *
 * Threads. Any thread may make any call at any time, except that nothing may
 * use a context or a plan while or after it is destroyed, and that a state
 * serves one call at a time. */
#ifndef FOLDCL_FOLDCL_H
#define FOLDCL_FOLDCL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#if defined(_WIN32) && defined(FOLDCL_BUILDING_DLL)
#define FOLDCL_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define FOLDCL_API __attribute__((visibility("default")))
#else
#define FOLDCL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define FOLDCL_VERSION_MAJOR 0
#define FOLDCL_VERSION_MINOR 2
#define FOLDCL_VERSION_PATCH 0

#define FOLDCL_MAX_RANK 32
/* Values and indices tensors of one reduction, together. */
#define FOLDCL_MAX_RESULTS 20
/* Tensors that maps can read, which are the input and its map_inputs, */
#define FOLDCL_INPUT_LIMIT 8
/* and those among them that have a letter: x, y, z and w. Size arrays by the first. */
#define FOLDCL_MAX_INPUTS 4
#define FOLDCL_MAX_PARAMETERS 8
/* Values of q in one reduction, in all its outputs. A median counts as one. */
#define FOLDCL_MAX_QUANTILES 256

/* An eps that is 0, since a zero field means the default. */
#define FOLDCL_NO_EPS (-1.0)

/* An axis_count that reduces no axis, so that each element is a slice. */
#define FOLDCL_NO_AXES (-0x7fffffff)

/* The version of the library in use, such as "0.1.0". */
FOLDCL_API const char *foldcl_version(void);

/* How a struct of fixed size takes ever more options. It gets a struct of further
 * fields, and later versions only ever add to the end of that:
 *
 *     foldcl_extend(bindings.reserved, &more, sizeof more);
 *
 * A field that lies beyond `size` has its default. Bytes beyond the fields that
 * the library knows must be zero, padding too, or the call is refused. This
 * version knows foldcl_more_bindings and foldcl_more_stream. It is for structs that the
 * library reads, not those that it fills in. Their first two reserved words are kept for it:
 * a mark with the size, and the address. Zero both to undo it. `fields` stays the caller's. */
static inline void foldcl_extend(uint64_t *reserved, const void *fields, uint32_t size)
{
    reserved[0] = UINT64_C(0xf01dc1e700000000) | size;
#ifdef __cplusplus
    reserved[1] = reinterpret_cast<uintptr_t>(fields);
#else
    reserved[1] = (uintptr_t)fields;
#endif
}

/* ---- Errors ---- */

typedef enum foldcl_status {
    FOLDCL_OK = 0,
    FOLDCL_ERROR_INVALID,     /* the arguments are wrong on any device */
    FOLDCL_ERROR_UNSUPPORTED, /* this device cannot do it, or not with the forced choices */
    FOLDCL_ERROR_NO_DEVICE,
    FOLDCL_ERROR_MEMORY, /* of the host or the device */
    FOLDCL_ERROR_BUILD,  /* the message carries the start of the build log */
    FOLDCL_ERROR_OPENCL, /* an OpenCL call failed; see cl_status */
    FOLDCL_ERROR_FILE,
    FOLDCL_ERROR_STATE,  /* saved bytes are damaged, or a state is of another reduction */
    FOLDCL_ERROR_MPI,    /* an MPI call failed */
    FOLDCL_ERROR_STOPPED /* a stream's should_stop said so */
} foldcl_status;

/* Written only on failure. */
typedef struct foldcl_error {
    foldcl_status status;
    cl_int cl_status; /* CL_SUCCESS unless an OpenCL call failed */
    char message[2040];
} foldcl_error;

/* Every name in this interface is a static string, or NULL for an unknown value. */
FOLDCL_API const char *foldcl_status_name(foldcl_status status);

/* ---- Types and operators ---- */

typedef enum foldcl_dtype {
    FOLDCL_DTYPE_NONE = 0, /* marks a tensor as absent */
    FOLDCL_BOOL,           /* one byte; any but 0 is true */
    FOLDCL_I8,
    FOLDCL_I16,
    FOLDCL_I32,
    FOLDCL_I64,
    FOLDCL_U8,
    FOLDCL_U16,
    FOLDCL_U32,
    FOLDCL_U64,
    FOLDCL_F16,
    FOLDCL_BF16,
    FOLDCL_F32,
    FOLDCL_F64,
    FOLDCL_F8E4M3, /* the `fn` kind: up to 448, with NaN but no infinity */
    FOLDCL_F8E5M2,
    FOLDCL_C64, /* two f32: the real part, and then the imaginary */
    FOLDCL_C128 /* two f64 */
} foldcl_dtype;

typedef enum foldcl_op {
    FOLDCL_SUM = 0,
    FOLDCL_PROD,
    FOLDCL_MEAN,
    FOLDCL_MIN,
    FOLDCL_MAX,
    FOLDCL_MAXABS,
    FOLDCL_ARGMIN,
    FOLDCL_ARGMAX,
    FOLDCL_TOPK,
    FOLDCL_ANY,
    FOLDCL_ALL,
    FOLDCL_COUNT, /* of non-zeros */
    FOLDCL_VAR,
    FOLDCL_STD,
    FOLDCL_SUMSQ,
    FOLDCL_NORM1,
    FOLDCL_NORM2,
    FOLDCL_LOGSUMEXP,
    FOLDCL_SIZE, /* how many elements take part */
    FOLDCL_MEDIAN,
    FOLDCL_QUANTILE
} foldcl_op;

/* What a median or a quantile gives where it falls between two elements, as in NumPy. */
typedef enum foldcl_method {
    FOLDCL_METHOD_LINEAR = 0, /* the value that lies as far between them */
    FOLDCL_METHOD_LOWER,
    FOLDCL_METHOD_HIGHER,
    FOLDCL_METHOD_NEAREST, /* if both are as near, the one of even rank */
    FOLDCL_METHOD_MIDPOINT
} foldcl_method;

/* What a foldcl_apply can compute by name. Their numbers are apart from the operators'. */
typedef enum foldcl_form {
    FOLDCL_FORM_NONE = 0,
    FOLDCL_SOFTMAX = 256,
    FOLDCL_LOG_SOFTMAX,
    FOLDCL_LAYER_NORM, /* (x - mean) / sqrt(var + eps) * weight + bias */
    FOLDCL_RMS_NORM,   /* x / sqrt(mean(x * x) + eps) * weight */
    FOLDCL_NORMALIZE   /* x / max(norm2, eps) */
} foldcl_form;

FOLDCL_API const char *foldcl_dtype_name(foldcl_dtype dtype); /* "f32" */
FOLDCL_API size_t foldcl_dtype_size(foldcl_dtype dtype);      /* bytes; 0 if unknown */
FOLDCL_API const char *foldcl_op_name(foldcl_op op);          /* "argmax" */
FOLDCL_API const char *foldcl_form_name(foldcl_form form);    /* "softmax" */

/* The type that NumPy gives the values of `op`; f32 for bf16 and the 8-bit floats.
 * FOLDCL_DTYPE_NONE if `op` does not take that input. */
FOLDCL_API foldcl_dtype foldcl_op_default_dtype(foldcl_op op, foldcl_dtype input);

/* ---- Devices ---- */

/* How the work-items of a subgroup pass values to each other. */
typedef enum foldcl_exchange {
    FOLDCL_EXCHANGE_AUTO = 0,
    FOLDCL_EXCHANGE_LOCAL,    /* local memory: every device */
    FOLDCL_EXCHANGE_PTX,      /* inline PTX: NVIDIA */
    FOLDCL_EXCHANGE_SUBGROUPS /* cl_khr_subgroups or cl_intel_subgroups */
} foldcl_exchange;

typedef struct foldcl_device_info {
    char name[256], vendor[256], platform[256], version[256], driver[256];
    cl_device_type type;
    uint64_t global_bytes, max_alloc_bytes, local_bytes, cache_bytes;
    int compute_units, max_group_size;
    int subgroup_width;       /* that plans assume */
    foldcl_exchange exchange; /* that plans use */
    bool fp16, fp64;          /* f16 data needs neither; f64 needs fp64 */
    uint64_t reserved[16];
} foldcl_device_info;

/* Counts the devices of all platforms, and stores the first `capacity`.
 * Having none is FOLDCL_ERROR_NO_DEVICE. */
FOLDCL_API foldcl_status foldcl_device_list(cl_device_id *devices, size_t capacity, size_t *count,
                                            foldcl_error *error);

/* `selector` is an index into the list, "gpu", "cpu", or part of a device's or
 * platform's name in any case. NULL means $FOLDCL_DEVICE if it is set, else
 * the largest discrete GPU, else the largest GPU, else the first device. */
FOLDCL_API foldcl_status foldcl_device_find(const char *selector, cl_device_id *device,
                                            foldcl_error *error);

FOLDCL_API foldcl_status foldcl_device_describe(cl_device_id device, foldcl_device_info *info,
                                                foldcl_error *error);

/* ---- Contexts ---- */

/* Owns the built kernels, recent plans and pooled scratch of one device. */
typedef struct foldcl_context foldcl_context;

typedef enum foldcl_switch { FOLDCL_AUTO = 0, FOLDCL_ON, FOLDCL_OFF } foldcl_switch;

typedef enum foldcl_log_level {
    FOLDCL_LOG_WARNING = 1, /* an ignored file, a failed build's whole log */
    FOLDCL_LOG_INFO,        /* new plans, builds, hits in the disk cache */
    FOLDCL_LOG_DEBUG,       /* reuse of plans and programs, allocations */
    FOLDCL_LOG_SOURCE       /* OpenCL C that is about to be built; only with log_sources */
} foldcl_log_level;

/* Runs on the calling thread, so perhaps on several at once. It must not call
 * foldcl. The message has no final newline and lasts for the call. */
typedef void (*foldcl_log_fn)(void *user, foldcl_log_level level, const char *message);

typedef struct foldcl_context_params {
    cl_context context;          /* retained; NULL: make one */
    cl_device_id device;         /* retained; NULL: the context's first, or as selected */
    const char *device_selector; /* as for foldcl_device_find, if both are NULL */
    foldcl_log_fn log;
    void *log_user;
    const char *cache_dir;   /* NULL: $FOLDCL_CACHE_DIR, or the user's cache folder */
    const char *tuning_file; /* NULL: $FOLDCL_TUNING_FILE, or the user's for this device */
    foldcl_switch cache;     /* programs on disk; auto: $FOLDCL_CACHE, or where it pays */
    foldcl_switch tuning;    /* load the tuning file; auto: $FOLDCL_TUNING, or on */
    uint64_t reserved[7];
    bool log_sources; /* `log` also gets messages of FOLDCL_LOG_SOURCE */
    uint8_t reserved_bytes[7];
} foldcl_context_params;

/* `params` may be NULL. */
FOLDCL_API foldcl_status foldcl_context_create(const foldcl_context_params *params,
                                               foldcl_context **context, foldcl_error *error);

/* Destroy the context's plans first. Enqueued work still completes. Takes NULL. */
FOLDCL_API void foldcl_context_destroy(foldcl_context *context);

/* Borrowed: valid until the context is destroyed. The queue is in-order. */
FOLDCL_API cl_context foldcl_context_cl(const foldcl_context *context);
FOLDCL_API cl_device_id foldcl_context_device(const foldcl_context *context);
FOLDCL_API cl_command_queue foldcl_context_queue(const foldcl_context *context);

/* Totals since the context was made. */
typedef struct foldcl_stats {
    uint64_t programs_built;     /* from source */
    uint64_t programs_from_disk; /* from the disk cache */
    uint64_t device_allocations;
    uint64_t pooled_bytes; /* of device memory held now */
    uint64_t reserved[8];
} foldcl_stats;

FOLDCL_API void foldcl_context_stats(foldcl_context *context, foldcl_stats *stats);

/* ---- Describing a reduction ---- */

/* Element (i, j, ...) lies at offset + i * strides[0] + j * strides[1] + ...,
 * counted in elements from the start of `buffer`, or from `data`. */
typedef struct foldcl_tensor {
    cl_mem buffer; /* for foldcl_reduce */
    void *data;    /* for foldcl_reduce_host, which never writes to the input's */
    foldcl_dtype dtype;
    int rank;
    const int64_t *shape;
    const int64_t *strides; /* NULL: row-major. An input's may be zero or negative. */
    int64_t offset;
    uint64_t reserved[2];
} foldcl_tensor;

/* One operator and its results. Their shape is the input's, with the reduced
 * axes all dropped or all kept as 1. Top-k's axis becomes k long, and a
 * segmented one has an element for each segment. With both, an axis of k follows
 * that of the segments. Quantiles have a new first axis, with a place for each q.
 * For a single q, it may be left out. */
typedef struct foldcl_output {
    foldcl_op op;
    foldcl_tensor values;  /* any type */
    foldcl_tensor indices; /* i32 or i64; min, max, maxabs, argmin, argmax and top-k */
    int64_t k;             /* top-k */
    double correction;     /* var and std divide by n - correction */
    bool smallest;         /* top-k */
    bool skip_nan;         /* all but top-k */
    uint64_t reserved[6 - 4 * sizeof(void *) / 8];
    foldcl_method method; /* median and quantile */
    int q_count;
    const double *q; /* quantile: each from 0 to 1, in any order. New values build nothing. */
    const char *of;  /* this output's map on read, in place of the reduction's */
    const char *own; /* the OpenCL C of your own operator; `op` is then left zero */
    const char *map; /* an OpenCL C expression over each value `x`, stored in its place */
    bool exact;      /* sum and mean of reals: the true value, rounded once */
    bool last_index; /* of equal elements, the one with the highest index wins */
    uint8_t reserved_bytes[6];
} foldcl_output;

typedef enum foldcl_strategy {
    FOLDCL_STRATEGY_AUTO = 0,
    FOLDCL_STRATEGY_WORK_ITEM,
    FOLDCL_STRATEGY_SUBGROUP,
    FOLDCL_STRATEGY_WORK_GROUP
} foldcl_strategy;

typedef enum foldcl_layout {
    FOLDCL_LAYOUT_AUTO = 0,
    FOLDCL_LAYOUT_ROWS,    /* a reduced axis has stride 1 */
    FOLDCL_LAYOUT_COLUMNS, /* a kept axis has stride 1 */
    FOLDCL_LAYOUT_STRIDED  /* neither is relied on */
} foldcl_layout;

typedef enum foldcl_merge {
    FOLDCL_MERGE_AUTO = 0,
    FOLDCL_MERGE_AT_END,    /* subgroup strategy */
    FOLDCL_MERGE_EACH_STEP, /* subgroup strategy */
    FOLDCL_MERGE_SUBGROUPS, /* work-group strategy: within subgroups, then between them */
    FOLDCL_MERGE_TREE       /* work-group strategy: a tree in local memory */
} foldcl_merge;

/* Overrides the planner, which decides every field left zero. An impossible
 * choice is refused with the reason. */
typedef struct foldcl_choices {
    foldcl_strategy strategy;
    foldcl_layout layout;
    foldcl_merge merge;
    foldcl_exchange exchange;
    foldcl_switch output_vectors; /* a worker makes several outputs */
    int vector;                   /* elements per load: 1, 2, 4, 8 or 16 */
    int unroll;                   /* loads in flight: 1 to 16 */
    int group_size;               /* a power of two */
    int lanes;                    /* work-items per output: a power of two */
    int splits;                   /* groups per output */
    uint64_t reserved[4];
} foldcl_choices;

typedef union foldcl_scalar {
    uint64_t u64;
    int64_t i64;
    uint32_t u32;
    int32_t i32;
    double f64;
    float f32;
} foldcl_scalar;

/* A variable of a reduction's maps. A new value builds nothing. */
typedef struct foldcl_parameter {
    const char *name;
    foldcl_dtype dtype; /* names the member of `value` that is set */
    foldcl_scalar value;
} foldcl_parameter;

/* Runs on the calling thread after each piece of a stream. It counts elements. */
typedef void (*foldcl_progress_fn)(void *user, int64_t done, int64_t total);

/* How host memory passes through devices, in pieces. */
typedef struct foldcl_stream {
    uint64_t max_memory;             /* bytes on each device; 0: what suits the device */
    foldcl_context *const *contexts; /* further devices, which take pieces in turn */
    int context_count;
    foldcl_progress_fn progress;
    void *progress_user; /* for all its callbacks */
    uint64_t reserved[3];
    /* Lets you drop the pages of tensors that lie in read-only or shared file mappings. It runs on
     * the calling thread, after each piece and often within one. Setting it always streams. */
    void (*release_pages)(void *user);
} foldcl_stream;

/* The further fields of foldcl_stream: see foldcl_extend. */
typedef struct foldcl_more_stream {
    /* Runs on the calling thread after each piece, with progress_user. If it gives true, the call
     * ends with FOLDCL_ERROR_STOPPED, and its results may be partly written. */
    bool (*should_stop)(void *user);
} foldcl_more_stream;

/* Has a reduction write a result for each element. Set either `form` or `then`. */
typedef struct foldcl_apply {
    /* Of the input, or of the map's values. The reduction then has no outputs. An element that
     * the mask leaves out gives 0, or -inf in log_softmax. */
    foldcl_form form;
    bool skip_nan; /* for a form: NaN stays NaN, but takes no part in the other results */
    uint8_t reserved_bytes[3];

    /* An expression over a map's variables and r0, r1 and so on, which are the values of the
     * reduction's outputs for the element's slice. Those outputs need no tensors. */
    const char *then;

    /* Of the input's shape and any type. It may be the very elements of an input. */
    foldcl_tensor result;

    /* Optional, and broadcast to the input's shape. They count towards FOLDCL_INPUT_LIMIT. */
    foldcl_tensor weight, bias;
    double eps; /* 0: 1e-5, or 1e-12 for normalize; or FOLDCL_NO_EPS. A new value builds anew. */
    uint64_t reserved[6];
} foldcl_apply;

/* Sends each element of a slice to one of `count` bins, and reduces every bin. In the results, the
 * reduced axes become one axis of `count`, where the first of them stood. Set one of `labels`,
 * `edges`, and `low` with `high`. The last two make a histogram of the input, or of the reduction's
 * map: FOLDCL_SIZE gives its counts, and FOLDCL_SUM with `of` adds up weights. */
typedef struct foldcl_bins {
    int64_t count; /* up to 2^30 by label, and 2^24 in a histogram */

    /* Integers that are broadcast against the input. One outside 0 to count - 1 leaves its element
     * out. The tensor counts towards FOLDCL_INPUT_LIMIT. */
    foldcl_tensor labels;

    /* count + 1 of them, which never fall. A bin has the values from its edge up to the next, and
     * only the last bin includes that. NaN and values outside are left out. */
    const double *edges;

    double low, high; /* of equal bins, whose edges are those of numpy.histogram */
    uint64_t reserved[4];
} foldcl_bins;

/* Has a reduction keep the result of every prefix along its one axis, as a cumulative sum does. Its
 * outputs then have the input's shape, and up to four tensors. One may be the very elements of an
 * input. With segments, it starts again at each. */
typedef struct foldcl_scan {
    bool exclusive; /* a result leaves out its own element, so the first is the identity */
    bool reverse;   /* it starts at the end of the axis */
    uint8_t reserved_bytes[6];
    uint64_t reserved[7];
} foldcl_scan;

/* All outputs come from one read of the input, except that each top-k, median and quantile reads it
 * for itself, and that bins and scans may take more. */
typedef struct foldcl_reduction {
    foldcl_tensor input;
    const int *axes; /* negative ones count from the end */
    int axis_count;  /* 0: all axes; or FOLDCL_NO_AXES */
    int output_count;
    const foldcl_output *outputs;
    foldcl_choices choices;
    uint64_t reserved[3];
    const foldcl_scan *scan; /* NULL: one result for a slice. Not with bins, an apply or states. */
    const foldcl_bins *bins; /* NULL: each slice is reduced whole. Not with segments or an apply. */
    const foldcl_apply *apply; /* NULL: only the outputs are written. Not for states. */
    uint8_t reserved_bytes[39 - 4 * sizeof(void *)];

    /* For foldcl_plan_create: the shape is the longest, and each enqueue may give a shorter. */
    bool variable_shape;

    /* An expression over a map's variables. Elements for which it is false take no part. */
    const char *where;

    /* An OpenCL C expression, whose values are reduced in place of the input's.
     * It reads `input` as x and `map_inputs` as y, z and w, or all of them as x0
     * to x7. They are broadcast as in NumPy, and `axes` are those of the shape that
     * results. i0, i1 and so on are the element's position on each axis of that. */
    const char *map;
    const foldcl_tensor *map_inputs;
    int map_input_count;
    foldcl_dtype map_dtype; /* of the values of `map`; none: the expression's own type */
    const char *helpers;    /* OpenCL C that maps and own operators may call */
    const foldcl_parameter *parameters;
    int parameter_count;

    /* n + 1 offsets along the one reduced axis, i32 or i64, which never fall.
     * Each of the n ranges between them is reduced. */
    const foldcl_tensor *segments;

    const foldcl_stream *stream; /* for host memory; NULL: stream only what does not fit */
} foldcl_reduction;

/* For the next two calls, in place of an output's number: the result of the reduction's apply. */
#define FOLDCL_APPLY_RESULT (-1)

/* As foldcl_op_default_dtype for outputs[output], but it allows for maps and
 * an own operator, which it may compile. No tensor needs a shape or memory. An apply's
 * result gets the input's type, or f32 for integers; a form of complex numbers gets their parts'.
 */
FOLDCL_API foldcl_status foldcl_output_dtype(foldcl_context *context,
                                             const foldcl_reduction *reduction, int output,
                                             foldcl_dtype *dtype, foldcl_error *error);

/* Gives the shape of the values and indices of outputs[output]. `shape` is yours, with room for
 * FOLDCL_MAX_RANK sizes. With `keep_axes`, reduced axes stay with size 1, as with NumPy's keepdims.
 * A single q has no axis. The results need not be described yet, and no tensor needs memory. */
FOLDCL_API foldcl_status foldcl_output_shape(const foldcl_reduction *reduction, int output,
                                             bool keep_axes, int *rank, int64_t *shape,
                                             foldcl_error *error);

/* Where and when work runs. The queue may be out-of-order. */
typedef struct foldcl_submit {
    cl_command_queue queue; /* NULL: the context's */
    const cl_event *wait_list;
    cl_uint wait_count;
    cl_event *event; /* if not NULL, receives an event for the caller to release */
    cl_mem scratch;  /* NULL: pooled. Else the call's own until it completes. */
    uint64_t reserved[4];
} foldcl_submit;

/* ---- Running it ---- */

/* Reduces tensors in host memory, of any size, and returns when the results are there. */
FOLDCL_API foldcl_status foldcl_reduce_host(foldcl_context *context,
                                            const foldcl_reduction *reduction, foldcl_error *error);

/* Enqueues a reduction of tensors in buffers. It may build a kernel, but never
 * waits for the device, and does not flush the queue. `submit` may be NULL. */
FOLDCL_API foldcl_status foldcl_reduce(foldcl_context *context, const foldcl_reduction *reduction,
                                       const foldcl_submit *submit, foldcl_error *error);

/* A reduction that is checked, planned and built, but tied to no buffers. */
typedef struct foldcl_plan foldcl_plan;

typedef struct foldcl_binding {
    cl_mem buffer;
    int64_t offset; /* in elements */
} foldcl_binding;

typedef struct foldcl_output_binding {
    foldcl_binding values, indices;
} foldcl_output_binding;

typedef struct foldcl_apply_binding {
    foldcl_binding result, weight, bias;
} foldcl_apply_binding;

typedef struct foldcl_bindings {
    foldcl_binding input;
    const foldcl_output_binding *outputs; /* one for each of the plan's, unless none is stored */
    uint64_t reserved[4 - 2 * sizeof(void *) / 8];
    const foldcl_apply_binding *apply; /* if the plan has an apply */
    /* For a plan of variable_shape: the size of each axis this time; NULL: the longest. A tensor
     * keeps the strides that the plan was given, or if those were NULL is row-major in this. */
    const int64_t *shape;
    const foldcl_binding *map_inputs; /* one for each of the plan's */
    const foldcl_scalar *parameters;  /* in the plan's order; NULL: those it was made with */
    foldcl_binding segments;
} foldcl_bindings;

/* The further fields of foldcl_bindings: see foldcl_extend. */
typedef struct foldcl_more_bindings {
    foldcl_binding labels; /* if the plan's bins have them */
} foldcl_more_bindings;

/* Buffers and data are ignored. The input's offset is taken as typical: on a
 * GPU, the first enqueue at a less aligned one may build another kernel. */
FOLDCL_API foldcl_status foldcl_plan_create(foldcl_context *context,
                                            const foldcl_reduction *reduction, foldcl_plan **plan,
                                            foldcl_error *error);

/* As foldcl_reduce. */
FOLDCL_API foldcl_status foldcl_plan_enqueue(foldcl_plan *plan, const foldcl_bindings *bindings,
                                             const foldcl_submit *submit, foldcl_error *error);

/* Some drivers, such as POCL, finish compiling a kernel only when it first runs. This runs each of
 * the plan's with nothing to do, and waits. `queue` is the one that you will use, or NULL for the
 * context's. It also gets the scratch that the plan will borrow. */
FOLDCL_API foldcl_status foldcl_plan_warm(foldcl_plan *plan, cl_command_queue queue,
                                          foldcl_error *error);

/* Enqueued work still completes. Takes NULL. */
FOLDCL_API void foldcl_plan_destroy(foldcl_plan *plan);

/* Bytes that foldcl_submit.scratch needs, at any offsets and for any shape. May be 0. */
FOLDCL_API size_t foldcl_plan_scratch_size(const foldcl_plan *plan);

/* ---- Reducing in parts ---- */

/* A reduction under way, in device memory. It takes chunks of the input in any
 * order, each element at most once. Its calls run in the order they are made,
 * on any queues, and flush those. Destroy it before its context. */
typedef struct foldcl_state foldcl_state;

/* `whole` describes all the input, and needs no memory. It can have no segments, median or
 * quantile, and top-k only as its one output. */
FOLDCL_API foldcl_status foldcl_state_create(foldcl_context *context, const foldcl_reduction *whole,
                                             foldcl_state **state, foldcl_error *error);

/* Enqueued work still completes. Takes NULL. */
FOLDCL_API void foldcl_state_destroy(foldcl_state *state);

/* Forgets all that it has taken in. */
FOLDCL_API void foldcl_state_reset(foldcl_state *state);

/* `chunk` is the whole reduction with inputs that are shorter along reduced
 * axes. `position` is where it starts on each axis; NULL means at 0. With
 * inputs in buffers this is enqueued, as by foldcl_reduce. With inputs in host
 * memory it waits, as foldcl_reduce_host does, and `submit` must be NULL. */
FOLDCL_API foldcl_status foldcl_state_feed(foldcl_state *state, const foldcl_reduction *chunk,
                                           const int64_t *position, const foldcl_submit *submit,
                                           foldcl_error *error);

/* Takes in what `other` holds, which may be on another device. It waits for `other`. */
FOLDCL_API foldcl_status foldcl_state_merge(foldcl_state *state, foldcl_state *other,
                                            foldcl_error *error);

/* Writes the results so far to the outputs of `reduction`, the whole one or a
 * chunk, in buffers or in host memory as above. The state can take more after. */
FOLDCL_API foldcl_status foldcl_state_finish(foldcl_state *state, const foldcl_reduction *reduction,
                                             const foldcl_submit *submit, foldcl_error *error);

/* The bytes of the saved state, which do not depend on what it holds. */
FOLDCL_API size_t foldcl_state_size(const foldcl_state *state);

/* Waits, and writes the state in a format that any device and later version can load. */
FOLDCL_API foldcl_status foldcl_state_save(foldcl_state *state, void *bytes, size_t capacity,
                                           foldcl_error *error);

/* Replaces what the state holds. Damaged bytes, and those of another reduction,
 * are FOLDCL_ERROR_STATE and change nothing. */
FOLDCL_API foldcl_status foldcl_state_load(foldcl_state *state, const void *bytes, size_t size,
                                           foldcl_error *error);

/* As foldcl_state_load, but it adds to what the state holds. */
FOLDCL_API foldcl_status foldcl_state_merge_saved(foldcl_state *state, const void *bytes,
                                                  size_t size, foldcl_error *error);

/* ---- Looking inside ---- */

typedef struct foldcl_plan_info {
    foldcl_choices chosen;
    const char *shape_class; /* static; see foldcl_tuning */
    int launches;
    uint64_t reserved[8];
} foldcl_plan_info;

FOLDCL_API void foldcl_plan_describe(const foldcl_plan *plan, foldcl_plan_info *info);

/* The plan, its reasons and its defines as text for people, and the whole
 * OpenCL C program. Both work like snprintf: they return the full length, or 0
 * if memory ran out. */
FOLDCL_API size_t foldcl_plan_explain(const foldcl_plan *plan, char *text, size_t capacity);
FOLDCL_API size_t foldcl_plan_source(const foldcl_plan *plan, char *text, size_t capacity);

/* ---- Tuning ---- */

/* What the planner aims for in one class of shapes. Unlike a choice, it gives
 * way where it does not fit. A zero field means the built-in value. */
typedef struct foldcl_tuning {
    const char *shape_class; /* from foldcl_plan_describe */
    int group_size;          /* a power of two */
    int unroll;              /* 1 to 16 */
    int steps;               /* tiles per work-item before more share an output */
    int occupancy;           /* groups per compute unit that splitting aims for */
    uint64_t reserved[4];
} foldcl_tuning;

/* Applies to plans made from now on. */
FOLDCL_API foldcl_status foldcl_tuning_set(foldcl_context *context, const foldcl_tuning *tuning,
                                           foldcl_error *error);

/* Replaces the context's tuning file with its present tuning, whole or not at all. */
FOLDCL_API foldcl_status foldcl_tuning_save(foldcl_context *context, foldcl_error *error);

/* The path of that file, or NULL if there is none. It lasts as long as the context. */
FOLDCL_API const char *foldcl_tuning_path(const foldcl_context *context);

#ifdef __cplusplus
}
#endif

#endif
