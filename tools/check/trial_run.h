/* What an open trial holds. trial.h opens and closes it, and each part fills in its share. */
#ifndef CHECK_TRIAL_RUN_H
#define CHECK_TRIAL_RUN_H

#include "trial_input.h"

/* The byte that fills results, and the guards around them, before a run. */
#define POISON 0xa5

/* Elements on each side of a result. */
#define GUARD 64

/* The input's, and one for q or k. */
#define RESULT_AXES (FOLDCL_MAX_RANK + 1)

/* One result tensor. */
typedef struct {
    int64_t shape[RESULT_AXES], strides[RESULT_AXES];
    int64_t by_axis[FOLDCL_MAX_RANK]; /* strides by the input's axes */
    int64_t rank_stride; /* between the results of one slice: top-k's, or those of each q */
    int64_t bin_stride;
    int64_t count; /* elements, with gaps and guards */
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
    union {
        trial_tensor layouts[FOLDCL_MAX_RESULTS]; /* of each output's values and indices */
        trial_tensor tensor;                      /* the first of those */
    };
    foldcl_plan *plan;

    trial_input operands[FOLDCL_INPUT_LIMIT - 1], offsets;
    trial_tensor operand_layouts[FOLDCL_INPUT_LIMIT - 1];
    foldcl_tensor map_inputs[FOLDCL_INPUT_LIMIT - 1], segments;
    char places[96], column[16], mask[96]; /* expressions that depend on the trial */

    foldcl_bins bins;
    trial_input labels, edges; /* the second has no buffer */
    trial_tensor label_layout;

    foldcl_scan scan;

    foldcl_apply apply;
    trial_tensor applied; /* the layout of its result */
    char then[96];
    bool fp64; /* of the device */
} trial_run;

#endif
