/* The table of readers, and the choice of one for each input. */
#ifndef FCL_READERS_H
#define FCL_READERS_H

#include "plan/planner.h"

/* How one input's vectors lie. */
typedef struct {
    int number, element_bytes;
    bool dense;     /* its components are neighbours in memory */
    bool broadcast; /* they are all one element */
    bool can_align; /* the device gains from aligned loads, and the buffer allows them */
} fcl_input;

typedef struct fcl_reader_row {
    fcl_reader reader;
    /* Whether it serves the input. If so, it may note in the schedule what it relies on. */
    bool (*accepts)(fcl_planner *p, const fcl_input *input);
    /* The local memory that it needs for each work-item, once the unroll is known. NULL if it needs
     * none. Others are offered only to families that read in step. */
    int (*local_bytes)(const fcl_planner *p, int element_bytes);
} fcl_reader_row;

/* `dense` is of the lead input's vectors. Gives each input's row. */
void fcl_choose_readers(fcl_planner *p, bool dense, const fcl_reader_row *rows[FOLDCL_MAX_INPUTS]);

#endif
