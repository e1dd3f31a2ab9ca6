/* Plans the method in which each work-item has a table of states. */
#ifndef FCL_BINS_TABLES_H
#define FCL_BINS_TABLES_H

#include "family/bins/common.h"

/* Chooses its team, once the input is read singly. False if too few work-items could have tables
 * to keep a GPU busy. */
bool fcl_choose_tables(fcl_binner *b);

foldcl_status fcl_plan_tables(fcl_binner *b);
void fcl_add_tables(const fcl_outline *o);

#endif
