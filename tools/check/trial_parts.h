/* What the files behind trial.h share. */
#ifndef CHECK_TRIAL_PARTS_H
#define CHECK_TRIAL_PARTS_H

#include "trial.h"

/* Fills the strides of a layout. Gives the elements that it takes,
 * and where element 0 lies among those. */
int64_t trial_lay_out(int rank, const int64_t *sizes, trial_results layout, int64_t *strides,
                      int64_t *offset);

/* trial_code.c: adds the maps, parameters and own operators to run->reduction. */
void trial_describe_code(trial_run *run);
foldcl_status trial_open_operands(trial_run *run, foldcl_error *error);

/* The map's values, worked out on the host and row-major, to be freed; NULL if memory ran out. */
void *trial_mapped(const trial_run *run);
foldcl_dtype trial_element(const trial_t *trial);

/* trial_segments.c */
foldcl_status trial_open_segments(trial_run *run, foldcl_error *error);

/* trial_states.c */
foldcl_status trial_by_states(trial_run *run, const foldcl_submit *submit, foldcl_error *error);

#endif
