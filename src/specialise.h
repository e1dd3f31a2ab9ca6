/* Step 4: turns a recipe into defines around the files of cl/. Pure. */
#ifndef FCL_SPECIALISE_H
#define FCL_SPECIALISE_H

#include "plan.h"
#include "text.h"

/* Appends the whole program, or only its outline: the defines, and the names of
 * the files. Equal outlines mean equal programs. */
void fcl_specialise(const fcl_request *request, const fcl_recipe *recipe, const fcl_traits *traits,
                    bool whole, fcl_text *text);

/* Appends a whole program around cl/probe.cl. See fcl_write_probe. */
void fcl_specialise_probe(const fcl_request *request, int slot, const fcl_traits *traits,
                          fcl_text *text);

/* For clBuildProgram. A probe has no recipe. */
typedef struct {
    char text[192];
} fcl_options;
fcl_options fcl_build_options(const fcl_request *request, const fcl_recipe *recipe,
                              const fcl_traits *traits);

#endif
