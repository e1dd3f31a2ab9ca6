/* Tells whether a call's tensors are clear of each other. Pure. */
#ifndef FCL_OVERLAP_H
#define FCL_OVERLAP_H

#include "request/request.h"

/* A tensor's place in a buffer or, with no `space`, in host memory. */
typedef struct {
    const void *space;
    uint64_t origin; /* the byte at its offset */
} fcl_place;

/* Places are numbered as the request's tensors. */
foldcl_status fcl_check_apart(const fcl_request *request, const fcl_place *places,
                              foldcl_error *error);

bool fcl_overlaps_itself(const fcl_request *request, const fcl_view *result);

/* Whether a tensor has a byte from `first` to before `end` of a space. */
bool fcl_meets(const fcl_view *view, fcl_place place, const void *space, uint64_t first,
               uint64_t end);

#endif
