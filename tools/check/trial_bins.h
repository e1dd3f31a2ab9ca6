/* Gives a trial its labels, or its histogram's edges. */
#ifndef CHECK_TRIAL_BINS_H
#define CHECK_TRIAL_BINS_H

#include "trial_run.h"

/* A histogram's bins are equal until its edges are opened. */
void trial_describe_bins(trial_run *run);
foldcl_status trial_open_edges(trial_run *run, foldcl_error *error);
foldcl_status trial_open_labels(trial_run *run, foldcl_error *error);

/* Edge i of numpy.histogram's equal bins, for elements of the type. */
double equal_edge(foldcl_dtype dtype, double low, double high, int64_t count, int64_t i);

#endif
