/* Describes plans, for people and for programs. */
#ifndef FCL_EXPLAIN_H
#define FCL_EXPLAIN_H

#include "plan.h"

/* One line for the log. */
typedef struct {
    char text[256];
} fcl_summary;
fcl_summary fcl_summarise(const fcl_request *request, const fcl_schedule *schedule);

#endif
