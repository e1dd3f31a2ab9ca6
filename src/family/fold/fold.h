/* Fold reduces each slice to one result for each operator. */
#ifndef FCL_FOLD_FOLD_H
#define FCL_FOLD_FOLD_H

#include "request/family.h"

extern const fcl_family fcl_fold;

/* Merges and finishes the records of any operators that can be folded. */
extern const fcl_family fcl_fold_records;

#endif
