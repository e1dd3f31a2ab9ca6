/* Describes schedules for people. */
#ifndef FCL_EXPLAIN_H
#define FCL_EXPLAIN_H

#include "base/text.h"
#include "plan/schedule.h"

/* One line for the log. */
typedef struct {
    char text[256];
} fcl_summary;
fcl_summary fcl_summarise(const fcl_request *request, const fcl_schedule *schedule);

void fcl_explain(const fcl_request *request, const fcl_schedule *schedule, fcl_text *text);

/* Lines for a family's `explain`. */
void fcl_explain_outputs(const fcl_schedule *schedule, fcl_text *text);
void fcl_explain_merge(const fcl_schedule *schedule, fcl_text *text);

#endif
