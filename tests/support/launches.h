/* What every planned launch must satisfy. */
#ifndef LAUNCHES_H
#define LAUNCHES_H

#include "pure.h"

/* Fails unless the launch fits the device and covers its part of the input. */
void check_launch(const pure_t *p, const fcl_launch *l, const fcl_traits *traits);

#endif
