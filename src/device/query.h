/* Asks a device or its platform questions, and remembers the first failure, so that a run of them
 * is checked once. */
#ifndef FCL_QUERY_H
#define FCL_QUERY_H

#include "base/base.h"

typedef struct {
    cl_device_id device;
    cl_platform_id platform;
    cl_int code;
} fcl_query;

/* After a failure, it leaves `value` as it is. */
void fcl_ask(fcl_query *q, cl_device_info what, void *value, size_t size);

/* These also take CL_PLATFORM_NAME. The string is to be freed, or NULL after a failure. */
char *fcl_ask_string(fcl_query *q, cl_uint what);
void fcl_ask_name(fcl_query *q, cl_uint what, char *name, size_t capacity);

foldcl_status fcl_query_outcome(const fcl_query *q, foldcl_error *error);

/* In a list with spaces between its words, such as that of extensions. */
bool fcl_has_word(const char *list, const char *word);

#endif
