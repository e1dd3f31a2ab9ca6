/* One small trial for each path through the families of kernels. */
#ifndef FAMILIES_H
#define FAMILIES_H

#include "support.h"

typedef struct {
    const char *name;
    /* Words that must all be true of the kernels that it runs, or after a "!" false:
     *   read/shifted.cl   one is built from that file
     *   PACKED=1          one is built with that define
     *   fold()            that kernel is launched
     *   odd-group         a group's size is not a power of two
     *   table             one is given a table of axes */
    const char *path;
    trial_t trial;
    bool on_cpu;  /* only a CPU's plans reach it */
    bool staged;  /* only those of a GPU with one compute unit do */
    bool samples; /* and of one whose groups are of 32, since that samples shorter slices */
} family_t;

#define MOST_FAMILIES 128

/* The list ends with a NULL name. No trial needs fp64, or a group of over 32. */
const family_t *families(void);

#endif
