/* The results of a job, which outlast it. */
#ifndef RESULTS_H
#define RESULTS_H

#include "mapping.h"

typedef enum { FORMAT_NONE, FORMAT_JSON, FORMAT_CSV } text_format;

typedef struct {
    char *key;            /* its name in JSON, CSV and tables, which no other in its record has */
    const char *label;    /* the shorter one that is printed without --each, or NULL */
    const char *path;     /* of a file to itself, or NULL if it is shown with the others */
    foldcl_tensor tensor; /* row-major, in host memory */
    int64_t shape[FOLDCL_MAX_RANK];
    mapping_t mapping; /* that its data lies in, if it is large */
    const double *q;   /* if not NULL, a value for each place on its first axis */
    bool has_edges;    /* it has those of the bins of the result before it, */
    int bins_axis;     /* which lie along this axis of that */
} result_t;

/* Each operator has values and perhaps indices. */
#define MOST_IN_RECORD (2 * FOLDCL_MAX_RESULTS)

/* The results of one input. Those of all a job's inputs have the same keys in the same order. */
typedef struct {
    char *name; /* with --each; otherwise NULL */
    result_t *results;
    int count;
} record_t;

int64_t count_elements(const foldcl_tensor *tensor);

size_t result_bytes(const result_t *result);

/* Gives a result the type and shape of `like`, and memory: in a temporary file, if it has over
 * `most_held` bytes. */
int result_allocate(result_t *result, const foldcl_tensor *like, uint64_t most_held);

void record_close(record_t *record);

#endif
