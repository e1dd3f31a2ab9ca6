/* Limits the registers of some folds, where a compiler can be told. */
#ifndef FCL_FOLD_REGISTERS_H
#define FCL_FOLD_REGISTERS_H

#include "plan/planner.h"

/* Sets that in the recipe, which must be complete otherwise. */
void fcl_limit_registers(const fcl_planner *p);

#endif
