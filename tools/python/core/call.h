/* Call: a reduction without memory. One thread describes it, and then any may run it, on any arrays
 * that fit. */
#ifndef CALL_H
#define CALL_H

#include "core.h"

/* A tensor's place in a call. The inputs come first, and the results last. */
enum {
    SLOT_SEGMENTS = FOLDCL_INPUT_LIMIT,
    SLOT_LABELS,
    SLOT_WEIGHT,
    SLOT_BIAS,
    SLOT_VALUES,
    SLOT_INDICES,
    SLOT_APPLIED,
    SLOT_COUNT
};

enum { TEXT_MAP, TEXT_WHERE, TEXT_OF, TEXT_RESULT_MAP, TEXT_THEN, TEXT_COUNT };

/* The structs of a reduction. Each run gives memory to a copy. */
typedef struct {
    foldcl_reduction reduction;
    foldcl_output output, outputs[2]; /* as it is described, and as the reduction has them */
    foldcl_apply apply;
    foldcl_bins bins;
    foldcl_scan scan;
    foldcl_stream stream;
    bool has_bins, has_scan;
    bool adds_max;                     /* which it writes to the element after a single value */
    foldcl_tensor tensors[SLOT_COUNT]; /* those that are described have a type */
} parts_t;

typedef struct {
    PyObject base;
    context_t *context;
    parts_t parts;
    int axes[FOLDCL_MAX_RANK];
    int64_t shapes[SLOT_COUNT][FOLDCL_MAX_RANK], strides[SLOT_COUNT][FOLDCL_MAX_RANK];
    foldcl_parameter parameters[FOLDCL_MAX_PARAMETERS];

    /* Each is NULL until it is set. They own the texts and numbers that the structs point to. */
    PyObject *texts[TEXT_COUNT], *names[FOLDCL_MAX_PARAMETERS], *q, *edges;
} call_t;

/* Joins a call's parts, or a copy of them, into their reduction. False raises an exception. */
bool assemble(const call_t *call, parts_t *parts);

/* These methods take a list with an array for each slot that is described, in their order. */
PyObject *run_on_host(PyObject *self, PyObject *arrays);
PyObject *enqueue(PyObject *self, PyObject *arguments);

#endif
