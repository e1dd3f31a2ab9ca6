/* Stands between the library and both OpenCL and malloc, through the linker's
 * --wrap. It counts what is live, fails a chosen call, and enforces limits. */
#ifndef SHIM_H
#define SHIM_H

#include <stdatomic.h>
#include <stddef.h>

typedef struct {
    atomic_long objects; /* references to OpenCL objects */
    atomic_long host_bytes, device_bytes;
    long peak_device_bytes, launches;

    long countdown;     /* the call that takes this to 0 fails */
    const char *failed; /* its name */

    /* As on a smaller device; 0 is no limit. */
    size_t kernel_group, local_bytes, buffer_bytes;

    void (*on_source)(const char *source);
} shim_t;

extern shim_t shim;

#endif
