/* What an open trial holds. trial.h opens and closes it, and each part fills in its share. */
#ifndef CHECK_TRIAL_RUN_H
#define CHECK_TRIAL_RUN_H

#include "trial_input.h"

/* The byte that fills results, and the guards around them, before a run. */
#define POISON 0xa5

/* Elements on each side of a result. */
#define GUARD 64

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

    trial_input operands[FOLDCL_INPUT_LIMIT - 1], offsets;
    trial_tensor operand_layouts[FOLDCL_INPUT_LIMIT - 1];
    foldcl_tensor map_inputs[FOLDCL_INPUT_LIMIT - 1], segments;
    char places[96], mask[96]; /* expressions that depend on the trial */

    foldcl_apply apply;
    trial_tensor applied; /* the layout of its result */
    char then[96];
    bool fp64; /* of the device */
} trial_run;

#endif
