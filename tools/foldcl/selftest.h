/* What selftest.c, which runs trials, shares with the files that list them. */
#ifndef SELFTEST_H
#define SELFTEST_H

#include "random_trial.h"
#include "report.h"

typedef struct {
    foldcl_context *context;
    foldcl_device_info info;
    report_t report;
    char section[32], replay[48]; /* of the trials under way; the options that run them */
    int in_section;               /* trials so far */
    int passed, failed, skipped;
} selftest_t;

static inline trial_t matrix(foldcl_dtype dtype, int64_t rows, int64_t columns, uint32_t axes)
{
    return (trial_t){.dtype = dtype, .rank = 2, .shape = {rows, columns}, .axes = axes};
}

/* False if it fails. A device may lack a type, or the room for a forced plan. It must do the rest.
 */
bool selftest_try(selftest_t *t, trial_t trial, bool may_skip);

/* `only` is a list of sections, or NULL for all. */
int selftest_check_sections(const char *only);
void selftest_sections(selftest_t *t, const char *only);

/* Each operator and form once. */
void selftest_quickly(selftest_t *t);

/* Each form once, and the whole section of applies. */
void selftest_forms(selftest_t *t);
void selftest_applies(selftest_t *t);

/* Median and quantile once each, and the whole section of those and of top-k in shared calls. */
void selftest_quantiles(selftest_t *t);
void selftest_select(selftest_t *t);

/* One sum by label and one histogram, and the whole section of bins. */
void selftest_some_bins(selftest_t *t);
void selftest_bins(selftest_t *t);

/* One cumulative sum, and the whole section of scans. */
void selftest_some_scans(selftest_t *t);
void selftest_scans(selftest_t *t);

#endif
