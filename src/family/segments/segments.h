/* Segments reduces each of many ranges along one axis, whose bounds lie on the device. */
#ifndef FCL_SEGMENTS_SEGMENTS_H
#define FCL_SEGMENTS_SEGMENTS_H

#include "plan/call.h"
#include "plan/outline.h"

extern const fcl_family fcl_segments;

/* The parts of its descriptor that serve any family with segments. */
foldcl_status fcl_check_segments(const foldcl_reduction *reduction, bool chunk,
                                 fcl_request *request, foldcl_error *error);
size_t fcl_segments_argument_size(const fcl_request *request);
void fcl_bind_segments(const fcl_binder *b);
void fcl_explain_segments(const fcl_request *request, const fcl_schedule *schedule, fcl_text *text);

/* Adds its kernels after the kit. `file`, unless NULL, comes between path.cl and fold.cl. */
void fcl_add_segments(const fcl_outline *o, const char *file);

#endif
