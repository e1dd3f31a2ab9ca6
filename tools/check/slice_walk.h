/* Reads a slice in logical order, in chunks. */
#ifndef CHECK_SLICE_WALK_H
#define CHECK_SLICE_WALK_H

#include "reference.h"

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
