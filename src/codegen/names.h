/* Keeps the names that one of the caller's texts defines from meeting any others: the library's,
 * the built-in ones, and those of another own operator. Each gets a prefix. Pure.
 *
 * A macro does that, and so leaves the columns in the compiler's messages right. But a macro also
 * renames members, which breaks those that are declared outside its reach: the components of
 * vectors, and for an own operator the fields in the helpers. Such names are rewritten instead. */
#ifndef FCL_NAMES_H
#define FCL_NAMES_H

#include "base/text.h"
#include "request/request.h"
#include "request/tokens.h"

#define MOST_REWRITTEN 64

typedef struct fcl_names {
    const fcl_request *request;
    const struct fcl_names *outer; /* whose names the text can use too, or NULL */
    const char *sources[2];        /* that define the names; either may be NULL */
    char prefix[24];

    int count; /* of those that are rewritten */
    fcl_name rewritten[MOST_REWRITTEN];
} fcl_names;

/* The names have their prefix between these two, which nest. Fill in the first four fields. */
void fcl_open_names(fcl_names *names, fcl_text *text);
void fcl_close_names(const fcl_names *names, fcl_text *text);

/* Whether any of the caller's texts has the name. */
bool fcl_is_mentioned(const fcl_request *request, const char *name);

/* Adds code in which those names may be used. */
void fcl_add_code(const fcl_names *names, const char *code, fcl_text *text);

#endif
