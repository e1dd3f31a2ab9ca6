/* The maps on read and the masks of trials: in OpenCL C, and the same on the host. */
#ifndef CHECK_TRIAL_MAPS_H
#define CHECK_TRIAL_MAPS_H

#include "trial_run.h"

/* The parameter `threshold`. */
#define TRIAL_THRESHOLD 0.25F

/* The inputs after the first that its maps and mask read. */
int trial_operand_count(const trial_t *trial);

/* Sets the expressions and helpers of run->reduction and its outputs, and counts its map_inputs. */
void trial_describe_maps(trial_run *run);

/* The values of an output's map, and those of the mask as bool. Both are row-major and to be freed,
 * or NULL if memory ran out. */
void *trial_mapped(const trial_run *run, trial_map map);
void *trial_masked(const trial_run *run);

#endif
