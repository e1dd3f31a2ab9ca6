#include "base/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *foldcl_version(void)
{
    return FCL_VERSION;
}

const char *foldcl_status_name(foldcl_status status)
{
    static const char *const names[] = {
        "success",       "invalid argument", "unsupported",    "no device",
        "out of memory", "build failure",    "OpenCL failure", "file error",
        "bad state",     "MPI failure",      "stopped",
    };
    return (size_t)status < COUNT_OF(names) ? names[status] : NULL;
}

void fcl_report(foldcl_error *error, foldcl_status status, const char *format, ...)
{
    if (!error)
        return;
    error->status = status;
    error->cl_status = CL_SUCCESS;
    va_list args;
    va_start(args, format);
    vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
}

static const char *cl_error_name(cl_int code)
{
#define NAMED(name)                                                                                \
    case name:                                                                                     \
        return #name
    switch (code) {
        NAMED(CL_DEVICE_NOT_AVAILABLE);
        NAMED(CL_COMPILER_NOT_AVAILABLE);
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAMED(CL_OUT_OF_RESOURCES);
        NAMED(CL_OUT_OF_HOST_MEMORY);
        NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET);
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAMED(CL_INVALID_VALUE);
        NAMED(CL_INVALID_DEVICE);
        NAMED(CL_INVALID_CONTEXT);
        NAMED(CL_INVALID_COMMAND_QUEUE);
        NAMED(CL_INVALID_MEM_OBJECT);
        NAMED(CL_INVALID_BUILD_OPTIONS);
        NAMED(CL_INVALID_WORK_GROUP_SIZE);
        NAMED(CL_INVALID_EVENT_WAIT_LIST);
        NAMED(CL_INVALID_OPERATION);
        NAMED(CL_INVALID_BUFFER_SIZE);
    default:
        return "OpenCL error";
    }
#undef NAMED
}

void fcl_report_cl(foldcl_error *error, foldcl_status status, cl_int code, const char *call)
{
    fcl_report(error, status, "%s failed with %s (%d)", call, cl_error_name(code), (int)code);
    if (error)
        error->cl_status = code;
}

static bool is_extended(const uint64_t *words, size_t count)
{
    uint64_t marked[2];
    foldcl_extend(marked, NULL, (uint32_t)words[0]);
    return count >= 2 && words[0] == marked[0];
}

static foldcl_status read_extension(const uint64_t *words, void *known, size_t known_size,
                                    const char *what, foldcl_error *error)
{
    const uint32_t size = (uint32_t)words[0];
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the word is all the room that there is. */
    const unsigned char *fields = (const unsigned char *)(uintptr_t)words[1];
    if (size && !fields)
        return INVALID(error, "the further fields of %s are NULL, but have size %" PRIu32, what,
                       size);
    if (size && known_size)
        memcpy(known, fields, size < known_size ? size : known_size);
    for (uint32_t at = (uint32_t)known_size; at < size; at++)
        if (fields[at])
            return INVALID(error,
                           "byte %" PRIu32
                           " of the further fields of %s is set: it is uninitialised, "
                           "or is an option newer than foldcl " FCL_VERSION,
                           at, what);
    return FOLDCL_OK;
}

foldcl_status fcl_read_reserved(const uint64_t *words, size_t count, void *known, size_t known_size,
                                const char *what, foldcl_error *error)
{
    const bool extended = is_extended(words, count);
    for (size_t i = extended ? 2 : 0; i < count; i++)
        if (words[i])
            return INVALID(error,
                           "%s has a reserved field set: it is uninitialised, or uses an option "
                           "newer than foldcl " FCL_VERSION,
                           what);
    return extended ? read_extension(words, known, known_size, what, error) : FOLDCL_OK;
}

foldcl_status fcl_check_reserved_bytes(const uint8_t *bytes, size_t count, const char *what,
                                       foldcl_error *error)
{
    uint64_t any = 0;
    for (size_t i = 0; i < count; i++)
        any |= bytes[i];
    return fcl_read_reserved(&any, 1, NULL, 0, what, error);
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

uint64_t fcl_hash(const void *data, size_t size, uint64_t seed)
{
    const unsigned char *bytes = data;
    uint64_t hash = mix(seed, size);
    size_t at = 0;
    for (; at + 8 <= size; at += 8) {
        uint64_t word;
        memcpy(&word, bytes + at, 8);
        hash = mix(hash, word);
    }
    for (; at < size; at++)
        hash = mix(hash, bytes[at]);
    return hash;
}
