/* Tuning files. docs/performance.md gives the format. */
#ifndef FCL_TUNING_H
#define FCL_TUNING_H

#include "context.h"

/* To be freed; NULL if the user has no folder for it. */
char *fcl_tuning_default_path(const foldcl_device_info *info);

/* Reads a file's text, which it cuts up. On success it fills `tuned` and
 * returns NULL; else it returns the fault and the number of its line. */
const char *fcl_tuning_parse(char *text, const foldcl_device_info *info,
                             fcl_aims tuned[SHAPE_CLASSES], int *number);

/* A missing file is no event; a bad one is logged and ignored. */
void fcl_tuning_load(foldcl_context *context);

#endif
