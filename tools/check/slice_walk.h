/* Reads a slice in logical order, in chunks. */
#ifndef CHECK_SLICE_WALK_H
#define CHECK_SLICE_WALK_H

#include "number.h"

/* The elements of one output. It has at least one axis. */
typedef struct {
    const void *data;
    foldcl_dtype dtype;
    int rank;
    int64_t shape[FOLDCL_MAX_RANK], strides[FOLDCL_MAX_RANK];
    int64_t offset, length;
} slice_t;

#define WALK_CHUNK 256

/* for (walk_start(&w, slice); walk_more(&w);) use w.x[0 .. w.count). */
typedef struct {
    const slice_t *slice;
    int64_t first; /* the logical index of x[0] */
    int count;
    number_t x[WALK_CHUNK];
} slice_walk;

void walk_start(slice_walk *w, const slice_t *slice);
bool walk_more(slice_walk *w);

#endif
