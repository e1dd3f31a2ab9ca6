/* The file of `foldcl selftest --report`. A trial and its sources reach the disk before the driver
 * sees them, and are taken out again if it passes. So the file is of use even after a hang. */
#ifndef REPORT_H
#define REPORT_H

#include "cli.h"

/* All zero is no report, to which nothing is written. */
typedef struct {
    FILE *file;
    const char *path;
    uint64_t kept; /* the bytes before the trial under way */
    int cause;     /* of the first failure to write, as in errno */
} report_t;

int report_open(const char *path, report_t *report);

/* Writes a part that stays. */
void report_device(report_t *report, const foldcl_device_info *info);

/* `replay` is the options with which selftest runs it again. */
void report_begin_trial(report_t *report, const char *trial, const char *replay);

/* A context's log function, whose `user` is the report. It also does what print_log does. */
void report_log(void *user, foldcl_log_level level, const char *message);

/* `failure` is NULL unless the trial failed. */
void report_end_trial(report_t *report, const char *failure);

/* Ends it with a line. Fails, with a message, if anything could not be written. */
int report_close(report_t *report, const char *summary);

#endif
