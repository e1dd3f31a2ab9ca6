/* The caller's log. */
#ifndef FCL_LOG_H
#define FCL_LOG_H

#include "base/base.h"

typedef struct {
    foldcl_log_fn write; /* or NULL */
    void *user;
    bool wants_sources;
} fcl_logger;

/* Any thread may call it, with no lock held. */
void fcl_log(const fcl_logger *log, foldcl_log_level level, const char *format, ...)
    FCL_PRINTF(3, 4);

#endif
