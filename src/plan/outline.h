/* An outline is a program in short: its defines, and the names of its files in cl/. Equal
 * outlines mean equal programs. A name may be defined again, for each input, slot or target. */
#ifndef FCL_OUTLINE_H
#define FCL_OUTLINE_H

#include "base/text.h"
#include "device/traits.h"
#include "plan/schedule.h"

typedef struct fcl_outline {
    const fcl_request *request;
    const fcl_schedule *schedule;
    const fcl_traits *traits;
    fcl_text *text;
} fcl_outline;

void fcl_include(const fcl_outline *o, const char *file);

/* A NULL value, or a negative number, leaves the name undefined. */
void fcl_define(const fcl_outline *o, const char *name, const char *value);
void fcl_define_number(const fcl_outline *o, const char *name, int value);

/* Defines name(X) as X(0) X(1) and so on. */
void fcl_define_list(const fcl_outline *o, const char *name, int count);

#endif
