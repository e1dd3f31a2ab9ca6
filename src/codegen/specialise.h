/* Writes a schedule's program: the caller's code, and the family's outline with its files. Pure. */
#ifndef FCL_SPECIALISE_H
#define FCL_SPECIALISE_H

#include "base/text.h"
#include "codegen/caller.h"
#include "device/traits.h"
#include "plan/schedule.h"

/* Appends the whole program, or the same with only the names of the files. */
void fcl_specialise(const fcl_request *request, const fcl_schedule *schedule,
                    const fcl_traits *traits, bool whole, fcl_text *text);

/* Appends a whole program around cl/core/probe.cl. See fcl_write_probe. */
void fcl_specialise_probe(const fcl_request *request, int slot, fcl_topic topic,
                          const fcl_traits *traits, fcl_text *text);

/* For clBuildProgram. A probe has no recipe. */
typedef struct {
    char text[192];
} fcl_options;
fcl_options fcl_build_options(const fcl_request *request, const fcl_recipe *recipe,
                              const fcl_traits *traits);

#endif
