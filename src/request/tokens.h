/* Steps through the caller's OpenCL C, as it stands before preprocessing. Pure. */
#ifndef FCL_TOKENS_H
#define FCL_TOKENS_H

#include "base/base.h"

/* A name within a text. */
typedef struct {
    const char *start;
    int length;
} fcl_name;

/* The name that `at` starts with, whose length may be 0. */
fcl_name fcl_name_at(const char *at);

bool fcl_same_name(fcl_name a, fcl_name b);

/* Whether the name at `at` is one of these, which are separated by spaces. */
bool fcl_is_one_of(const char *at, const char *words);

/* Past spaces and comments, and unless it is `in_line` past the ends of lines. */
const char *fcl_skip_space(const char *at, bool in_line);

/* Past a name, a number, a quoted text, or else one character. */
const char *fcl_skip_token(const char *at);

/* The token after this one. */
const char *fcl_next_token(const char *at);

/* The token after the bracket that closes this one. */
const char *fcl_after_brackets(const char *at);

#endif
