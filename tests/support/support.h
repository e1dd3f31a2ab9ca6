/* What the cmocka suites share. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include "random_trial.h"
#include "runtime/context.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Group fixtures: *state is a context on the default device. */
int open_context(void **state);
int close_context(void **state);

foldcl_context *new_context(foldcl_context_params params);

/* A context that plans as for a small GPU, whatever its device is. */
foldcl_context *new_gpu_context(void);
int open_as_gpu(void **state);

foldcl_stats stats_of(foldcl_context *context);

/* Fails the test, with the trial and the cause, unless it matches the reference. */
void expect(foldcl_context *context, trial_t trial);

void expect_ok(foldcl_status status, const foldcl_error *error);

/* The message must contain `words`. */
void expect_refusal(foldcl_status status, const foldcl_error *error, foldcl_status wanted,
                    const char *words);

trial_t matrix(foldcl_dtype dtype, int64_t rows, int64_t columns, uint32_t axes);
#define ALONG_ROWS 2U
#define DOWN_COLUMNS 1U

/* with(trial, {FOLDCL_SUM}, {FOLDCL_TOPK, .k = 3}) sets the outputs. */
#define with(trial, ...)                                                                           \
    with_outputs(trial, (trial_output[]){__VA_ARGS__},                                             \
                 (int)(sizeof((trial_output[]){__VA_ARGS__}) / sizeof(trial_output)))
trial_t with_outputs(trial_t trial, const trial_output *outputs, int count);

/* applying(trial, FOLDCL_LAYER_NORM, .weight = true) sets the apply. A weight and a bias vary along
 * the reduced axes. */
#define applying(trial, ...) with_apply(trial, (trial_apply){__VA_ARGS__})
trial_t with_apply(trial_t trial, trial_apply apply);

/* in_bins(trial, LABELS_RANDOM, 100) sets the bins. */
#define in_bins(trial, ...) with_bins(trial, (trial_bins){__VA_ARGS__})
trial_t with_bins(trial_t trial, trial_bins bins);

/* scanning(trial, .reverse = true) makes it a scan. */
#define scanning(trial, ...) with_scan(trial, (trial_scan){true, __VA_ARGS__})
trial_t with_scan(trial_t trial, trial_scan scan);

#define skip_because(why)                                                                          \
    do {                                                                                           \
        print_message("skipped: %s\n", why);                                                       \
        skip();                                                                                    \
    } while (0)

/* A number from the environment. */
int64_t setting(const char *name, int64_t otherwise);

/* Collects a context's log. */
typedef struct {
    char text[16384];
} log_t;
void collect_log(void *user, foldcl_log_level level, const char *message);

/* A new empty folder, which remove_folder deletes with what it holds. */
typedef struct {
    char text[512];
} path_t;
path_t make_folder(void);
path_t path_in(const path_t *folder, const char *name);
void remove_folder(const path_t *folder);

/* So many that plain summation stalls. Sanitizers see no kernel, and only slow the reference. */
#ifdef __SANITIZE_ADDRESS__
#define MANY_ELEMENTS (INT64_C(1) << 23)
#else
#define MANY_ELEMENTS (INT64_C(1) << 28)
#endif

#endif
