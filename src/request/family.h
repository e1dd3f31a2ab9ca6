/* A family is one kind of kernel. Its descriptor says all that differs between kinds, so that no
 * other code asks which one a request has. The types of higher layers are only named here. */
#ifndef FCL_FAMILY_H
#define FCL_FAMILY_H

#include "base/base.h"

struct fcl_request;
struct fcl_hosted;
struct fcl_box;
struct fcl_planner;
struct fcl_schedule;
struct fcl_outline;
struct fcl_binder;
struct fcl_text;
struct fcl_traits;

/* What becomes of the reduced axes in the results. */
typedef enum {
    RESULT_ONE,    /* they are dropped, or kept as 1 */
    RESULT_SERIES, /* the first holds the request's `per_slice` results, and others are as above */
    RESULT_FULL    /* they stay as they are */
} fcl_result_shape;

/* A tensor that steers a family's work and is not reduced, such as the offsets of segments. */
typedef struct {
    const char *name;
    const foldcl_tensor *(*tensor)(const foldcl_reduction *reduction);
    foldcl_binding (*binding)(const foldcl_bindings *bindings);
    int64_t (*size)(const struct fcl_request *request, int axis);
    /* Checks its values, when they are in host memory. */
    foldcl_status (*check)(const struct fcl_hosted *hosted, foldcl_error *error);
} fcl_aux;

/* What a family needs, to cut slices into the pieces of a stream. */
typedef struct {
    const struct fcl_box *box;
    /* The piece need not outlast the call. */
    foldcl_status (*reduce)(void *stream, const struct fcl_hosted *piece);
    void *stream;
    foldcl_error *error;
} fcl_cutter;

/* How a family reads a slice that is longer than a piece, if it does so several times. */
typedef struct {
    int count;
    int64_t scratch_bytes; /* which must last through them all */
} fcl_passes;

/* Only `name`, `plan` and `write_outline` must be set. All the functions are pure. */
typedef struct fcl_family {
    const char *name;

    /* Validation. `claims` sees a reduction whose options are sound; NULL claims all. Every family
     * that claims it checks its options, and the first gets it. `check_shape` runs when the
     * inputs and axes are known, and before the results are read: it sets `per_slice`, and adds
     * any auxiliary tensor. A `chunk` is part of a state's input. */
    bool (*claims)(const foldcl_reduction *reduction);
    foldcl_status (*check_options)(const struct fcl_request *request, foldcl_error *error);
    foldcl_status (*check_shape)(const foldcl_reduction *reduction, bool chunk,
                                 struct fcl_request *request, foldcl_error *error);
    fcl_result_shape result;
    bool scans;   /* it gives the results of prefixes, and a stream carries its states from piece to
                     piece */
    bool applies; /* its first target is an apply's result, of the input's shape */
    bool selects_from_empty; /* min, max and the like have a stated result for no elements */

    /* A family with this has no kernels. Its requests are cut into parts, as in parts.h, and it
     * gives the family of the part that has a slot. */
    const struct fcl_family *(*family_of_slot)(const struct fcl_request *request, int slot);

    /* With this, outputs that would overflow a kernel's parameters go to further parts. It says how
     * many targets a part should have. */
    int (*most_targets)(const struct fcl_request *request, size_t parameter_budget);

    /* What may not be done to the reduced axes. */
    bool keeps_indices;   /* merge them in a way that loses an element's index */
    bool keeps_direction; /* walk one backwards, to follow memory */

    /* Kernels. They take the parameters of cl/core/parameters.cl, then the buffer of any
     * auxiliary tensor, then that of any `constants`, and then one struct of `argument_size` bytes,
     * which `bind` fills. If `constants` has any bytes to give, the caller frees them. */
    foldcl_status (*plan)(struct fcl_planner *planner);
    void (*write_outline)(const struct fcl_outline *outline);
    foldcl_status (*constants)(const struct fcl_request *request, const struct fcl_traits *traits,
                               void **constants, size_t *bytes, foldcl_error *error);
    size_t (*argument_size)(const struct fcl_request *request);
    void (*bind)(const struct fcl_binder *binder);
    /* Its lines in foldcl_plan_explain, in place of those on outputs and on merging. */
    void (*explain)(const struct fcl_request *request, const struct fcl_schedule *schedule,
                    struct fcl_text *text);

    /* Streaming. A slice that is longer than a piece goes through a state, whose records the
     * family `records` merges and finishes; without one, there can be no state. A family with
     * `cut` first cuts slices between their results, into pieces that fit the box or have a
     * family with records. One that applies has the family `first_pass` fill the state, and then
     * goes through the slice again with a request that is `from_state`. One that scans has no such
     * pass: its state is laid out for that family, and each piece moves it on. */
    const struct fcl_family *records, *first_pass;
    foldcl_status (*cut)(const struct fcl_hosted *slices, const fcl_cutter *cutter);
    int scratch_per_result; /* bytes, beyond what splitting takes */
    bool states_in_scratch; /* it takes a state for each result too */
    /* A family with `passes` needs no state. It gets the pieces again for each, with the request's
     * `pass` set. Their scratch is the `scratch_limit`, or `least_pass_bytes` for each result. */
    fcl_passes (*passes)(const struct fcl_request *slices, const struct fcl_traits *traits);
    int least_pass_bytes;
} fcl_family;

#endif
