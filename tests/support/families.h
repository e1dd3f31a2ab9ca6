/* One small trial for each family of kernels. */
#ifndef FAMILIES_H
#define FAMILIES_H

#include "support.h"

typedef struct {
    const char *name;
    trial_t trial;
    bool on_cpu; /* only a CPU's plans reach it */
} family_t;

/* The list ends with a NULL name. No trial needs fp64, or a group of over 32. */
const family_t *families(void);

#endif
