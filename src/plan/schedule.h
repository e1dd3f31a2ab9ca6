/* A schedule is what planning makes of a request: a recipe for a program, and launches of it. */
#ifndef FCL_SCHEDULE_H
#define FCL_SCHEDULE_H

#include "core/arguments.h"
#include "core/stage.h"
#include "request/request.h"

/* A way of loading vectors. See cl/read/input.cl, and the table in readers.c. */
typedef struct {
    const char *file;
    const char *description;
    bool dense; /* a vector's components are neighbours in memory; if it is one element, a run's are
                 */
    bool gathers;   /* it loads component by component */
    bool words;     /* it fetches narrow elements as 32-bit words */
    bool peels;     /* it needs runs to be cut where they are aligned */
    bool counts;    /* it loads nothing: the input is a position */
    bool overreads; /* it loads two vectors for each, which takes registers and reaches further */
    int covers;     /* it reads repeated elements, and up to so many for a vector; or 0 */
} fcl_reader;

/* The kit's decisions that are compiled in. cl/core/types.cl explains the first four. */
typedef struct {
    int vector, columns, rows, width;
    int unroll;
    int sure;   /* vectors that every block has, if that is more than one */
    int fringe; /* elements in a last vector that gathers the ends of a run; or 0 if there is none
                 */
    const fcl_reader *reader[MAX_INPUTS];
    int lead;
    int index_bits, offset_bits;
    int state_bytes;
    int registers; /* the most for a work-item, where a compiler can be told; 0 for any number */
    foldcl_strategy strategy;
    foldcl_merge merge;
    foldcl_exchange exchange;
    bool reads_alone;     /* no work-item shares a tile */
    bool fills_blocks;    /* a block's missing vectors repeat its first */
    bool peels;           /* runs are cut where the lead input is aligned */
    bool ragged;          /* the last vector has idle columns, which must not be mapped or stored */
    bool packed;          /* a block is `vector` whole rows of `unroll` elements */
    bool transposed;      /* each component has a row of stride 1 to itself */
    int pack;             /* the length of those rows if they lie inside the run, or 0 */
    int pack_bytes;       /* of one, if that is 2 or 4 and they lie end to end; or 0 */
    int grouped;          /* columns, if a vector has several groups of them; or 0 */
    bool streams;         /* a block's vectors may be spread far apart along the run */
    bool loads_lines;     /* scattered loads should bring in whole lines of memory */
    bool splits_first;    /* groups that start together have neighbouring splits, not workers */
    bool one_run;         /* one reduced axis is left */
    bool backward;        /* indices fall along a run */
    bool padded;          /* the state has fields of both 32 and 64 bits */
    bool shifts_states;   /* a scan moves them between components */
    bool whole_slices;    /* a block holds all of its slices */
    bool spans_runs;      /* such a block has several runs */
    bool flat_targets;    /* a worker's place in each target is a multiple of its number */
    struct {              /* all 0, unless the input is staged */
        int items, loads; /* in a group, and of each */
        int piece_elements;
        int walk;  /* a WALK_ of cl/core/stage.h */
        bool flat; /* a box is one stretch of memory */
    } stage;
} fcl_recipe;

static inline void fcl_set_vector(fcl_recipe *recipe, int64_t vector, int64_t columns)
{
    recipe->vector = (int)vector;
    recipe->columns = (int)columns;
    recipe->rows = (int)(vector / columns);
    recipe->width = (int)ceil_pow2(columns);
}

/* The steps along the run that a block makes. */
static inline int fcl_block_steps(const fcl_recipe *recipe)
{
    return recipe->pack ? recipe->unroll / recipe->pack : recipe->unroll;
}

/* Whether a vector covers several rows of several columns. */
static inline bool fcl_spans_rows(const fcl_recipe *recipe)
{
    return recipe->columns > 1 && recipe->rows > 1;
}

typedef struct {
    const char *kernel; /* static */
    int group_size;
    int64_t batches, splits;           /* groups in each dimension */
    int64_t most_batches, most_splits; /* in one enqueue */
    int64_t local_bytes;
    grid_t grid;
} fcl_launch;

#define MAX_LAUNCHES 64
/* The table has a row for each axis, and then any values of q. */
#define MAX_TABLE_WORDS                                                                            \
    ((FOLDCL_MAX_RANK + 2) * (AXIS_WORDS + MAX_INPUTS + FOLDCL_MAX_RESULTS) + FOLDCL_MAX_QUANTILES)

#define TABLE_BYTES (MAX_TABLE_WORDS * sizeof(int64_t))

/* Tickets are words of global memory that are 0 before and after a call. Only pooled scratch
 * comes with them. */
#define TICKETS 1024

typedef struct fcl_schedule {
    fcl_recipe recipe;
    geometry_t geometry;                  /* offsets are relative to the tensors' offsets */
    target_t targets[FOLDCL_MAX_RESULTS]; /* here too */
    stage_t stage;
    int64_t table[MAX_TABLE_WORDS];
    int table_words; /* 0 if all axes are inline, and there is no q */
    /* The elements that each input's origin must be a multiple of; 0 if any address will do. */
    int alignment[MAX_INPUTS];
    int64_t scratch_bytes;
    bool takes_tickets; /* given them, the first launch does the work of all */
    foldcl_choices chosen;
    int shape_class;
    const char *why_layout, *why_strategy, *why_splits;
    struct { /* the launches from `first` to before `end` run so many times; all 0 if none do */
        int first, end;
        int64_t turns;
    } loop;
    /* The family's decisions, in a struct that it defines. */
    _Alignas(int64_t) unsigned char detail[8192];
    int launch_count; /* 0 if there is no output */
    fcl_launch launches[MAX_LAUNCHES];
} fcl_schedule;

/* A family declares that its struct fits with this, and finds it with the next. */
#define ASSERT_DETAIL_FITS(type)                                                                   \
    _Static_assert(sizeof(type) <= sizeof((fcl_schedule *)0)->detail, #type " is too large")
#define DETAIL_OF(type, schedule) ((type *)(void *)(schedule)->detail)

/* The inputs, and the targets that have their shape. Kernels walk all of these together. */
static inline int fcl_places(const fcl_request *request)
{
    return request->input_count + fcl_full_targets(request);
}

/* The bytes of geometry_t that a kernel takes. */
static inline size_t fcl_geometry_size(const fcl_request *request)
{
    return offsetof(geometry_t, source) + (size_t)fcl_places(request) * sizeof(source_t) +
           (size_t)request->parameter_count * sizeof(uint64_t);
}

/* And those of stage_t. */
static inline size_t fcl_stage_size(const fcl_request *request)
{
    return offsetof(stage_t, input) + (size_t)request->input_count * sizeof(staged_t);
}

#endif
