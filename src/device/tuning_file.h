/* Tuning files. docs/performance.md gives the format. */
#ifndef FCL_TUNING_FILE_H
#define FCL_TUNING_FILE_H

#include "base/log.h"
#include "device/traits.h"

/* -1 if no class of shapes has the name, which may be NULL. */
int fcl_find_class(const char *name);

/* NULL if they are in range. */
const char *fcl_fault_in_aims(const fcl_aims *aims);

/* To be freed; NULL if the user has no folder for it. */
char *fcl_tuning_default_path(const foldcl_device_info *info);

/* Reads a file's text, which it cuts up. On success it fills `tuned` and
 * returns NULL; else it returns the fault and the number of its line. */
const char *fcl_tuning_parse(char *text, const foldcl_device_info *info,
                             fcl_aims tuned[SHAPE_CLASSES], int *number);

/* A missing file is no event; a bad one is logged and ignored. */
void fcl_tuning_load(const char *path, const foldcl_device_info *info, const fcl_logger *log,
                     fcl_aims tuned[SHAPE_CLASSES]);

foldcl_status fcl_tuning_store(const char *path, const foldcl_device_info *info,
                               const fcl_aims tuned[SHAPE_CLASSES], foldcl_error *error);

#endif
