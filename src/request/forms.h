/* The table of named forms, and the options of a foldcl_apply. Pure. */
#ifndef FCL_FORMS_H
#define FCL_FORMS_H

#include "request/request.h"

typedef struct {
    const char *name;
    const char *file; /* of cl/ */
    double eps;       /* by default; 0 if it takes none */
    foldcl_op op;     /* whose state it is made from */
    bool counts;      /* it needs the number of elements, which that state lacks */
    bool takes_weight, takes_bias;
} fcl_form;

/* The form must be one that foldcl_form_name knows. */
const fcl_form *fcl_form_of(foldcl_form form);

/* Checks reduction->apply. A named form adds its slots, and an input for a weight or a bias. It
 * comes after the inputs and the outputs' operators have been read. */
foldcl_status fcl_read_apply(const foldcl_reduction *reduction, fcl_request *request,
                             foldcl_error *error);

/* Which input is the weight or the bias, by its number; or -1. */
int fcl_input_numbered(const fcl_request *request, int number);

/* Once the elements' types are known, this chooses the type that a named form works in, and those
 * of the values that `then` reads but that are not stored. */
void fcl_choose_working_types(fcl_request *request, bool fp64);

/* The real type in which a slot's values are worked out, for an apply. */
foldcl_dtype fcl_working_real(const fcl_request *request, const fcl_slot *slot, bool fp64);

/* Whether `then` gets a slot's integer values as reals, so that a division by them does not
 * truncate. Not if that would lose bits that the result can hold. */
bool fcl_feeds_reals(const fcl_request *request, const fcl_slot *slot, bool fp64);

#endif
