/* Benchmark cases, from tab-separated text or from options. */
#ifndef CASES_H
#define CASES_H

#include "options.h"
#include "trial.h"

#define CASES_MAX_BYTES (4 << 20)

/* The columns of a case file. NULL or "-" means none. */
enum {
    CASE_NAME,
    CASE_CLASS,
    CASE_OP,
    CASE_K,
    CASE_DTYPE,
    CASE_GPU_SHAPE,
    CASE_CPU_SHAPE,
    CASE_STRIDES,
    CASE_AXES,
    CASE_OFFSET,
    CASE_DATA,
    CASE_EXACT,
    CASE_OWN,
    CASE_MAP,
    CASE_SEGMENTS,
    CASE_OF,
    CASE_WHERE,
    CASE_LONGER,
    CASE_THEN,
    CASE_WEIGHT,
    CASE_RESULT,
    CASE_Q,
    CASE_METHOD,
    CASE_BINS,
    CASE_SCAN,
    CASE_COLUMNS
};

typedef struct {
    const char *field[CASE_COLUMNS];
    int line;
} case_t;

typedef struct {
    char *text; /* that the fields point into */
    case_t *item;
    int count;
} cases_t;

/* Takes over the text. Close the cases even after a failure. */
int cases_parse(const char *source, char *text, cases_t *cases);

/* NULL means the built-in cases. */
int cases_load(const char *path, cases_t *cases);
void cases_close(cases_t *cases);

/* `source` names the file in messages, or is NULL for options. The trial's values of q last until
 * the next call. */
int case_to_trial(const char *source, const case_t *row, bool gpu, trial_t *trial);

const char *case_column_name(int column);

#endif
