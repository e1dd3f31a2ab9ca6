/* Built programs in a folder, which threads and processes may share. Nothing here can fail a call:
 * trouble is logged, and costs a rebuild. */
#ifndef FCL_DISK_CACHE_H
#define FCL_DISK_CACHE_H

#include "runtime/driver.h"

#define DISK_CACHE_BYTES (INT64_C(256) << 20)

typedef struct {
    uint64_t word[2];
} fcl_cache_key;

/* An entry is this header, in the host's byte order, and the driver's binary. */
typedef struct {
    char magic[8];
    fcl_cache_key key;
    uint64_t size, checksum;
} fcl_cache_header;

fcl_cache_key fcl_cache_key_of(const foldcl_device_info *info, const char *source,
                               const char *options);

/* Why the bytes of a file are not a sound entry for `key`, or NULL if they are. */
const char *fcl_cache_entry_fault(const void *data, size_t size, fcl_cache_key key);

/* A built program, or NULL. */
cl_program fcl_disk_cache_load(const fcl_driver *driver, const char *folder, fcl_cache_key key,
                               const char *options);

void fcl_disk_cache_store(const fcl_driver *driver, const char *folder, fcl_cache_key key,
                          cl_program program);

#endif
