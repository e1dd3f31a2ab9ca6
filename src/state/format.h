/* The bytes of a saved state. docs/states.md gives the format. Pure. */
#ifndef FCL_STATE_FORMAT_H
#define FCL_STATE_FORMAT_H

#include "device/traits.h"
#include "request/request.h"

#define STATE_FORMAT 2 /* that is written; every earlier one is read */

/* The words that tell which reduction a state belongs to. */
typedef struct {
    int format, count;
    uint64_t word[7 + FOLDCL_MAX_RANK + 4 * FOLDCL_MAX_RESULTS];
    const char *meaning[7 + FOLDCL_MAX_RANK + 4 * FOLDCL_MAX_RESULTS];
    size_t records_at, size; /* in the saved bytes */
    int64_t most;            /* elements in a slice */
} fcl_signature;

void fcl_sign(const fcl_request *whole, const fcl_traits *traits, int format,
              fcl_signature *signature);

foldcl_status fcl_check_signatures(const fcl_signature *ours, const fcl_signature *other,
                                   foldcl_error *error);

/* Writes all that lies around the records, which are already in place. */
void fcl_seal(const fcl_signature *signature, int64_t length, unsigned char *bytes);

/* The format that saved bytes claim, if it is one that can be read, and otherwise today's. */
int fcl_format_of(const unsigned char *bytes, size_t size);

/* Checks saved bytes against the signature of their format, and gives the elements of each slice
 * that they stand for. */
foldcl_status fcl_unseal(const fcl_signature *signature, const unsigned char *bytes, size_t size,
                         int64_t *length, foldcl_error *error);

#endif
