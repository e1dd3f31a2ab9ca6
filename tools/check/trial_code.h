/* The OpenCL C of trials, and the inputs that it reads. */
#ifndef CHECK_TRIAL_CODE_H
#define CHECK_TRIAL_CODE_H

#include "trial_run.h"

/* Adds the maps, parameters and own operators to run->reduction. */
void trial_describe_code(trial_run *run);

/* Fills run->operands, the map's further inputs. The caller closes them, even after a failure. */
foldcl_status trial_open_operands(trial_run *run, foldcl_error *error);

/* Fills in one of run->map_inputs, and its layout. */
void trial_describe_operand(trial_run *run, int number);

/* Fills in the layout of any tensor that is broadcast against the input, and gives it with no
 * memory. */
foldcl_tensor trial_lay_out_operand(const trial_run *run, const trial_operand *operand,
                                    trial_tensor *t);

#endif
