/* Brings the records of a state that was saved in format 1 up to today's. Pure. */
#ifndef FCL_STATE_MIGRATE_H
#define FCL_STATE_MIGRATE_H

#include "device/traits.h"
#include "request/request.h"

/* Whether a slot's record has a last word that it lacked in format 1. */
bool fcl_record_grew(const fcl_request *whole, int slot);

/* Copies the records of every result, adds those words, and scales the others to suit. */
void fcl_migrate_records(const fcl_request *whole, const fcl_traits *traits, const void *old,
                         void *records);

#endif
