#include "runtime/disk_cache.h"

#include "base/os.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "foldcl\0\1"
#define PREFIX "foldcl-program-"
#define LARGEST_ENTRY (32 << 20)

fcl_cache_key fcl_cache_key_of(const foldcl_device_info *info, const char *source,
                               const char *options)
{
    const char *const parts[] = {source,        options,      info->name,
                                 info->version, info->driver, info->platform};
    fcl_cache_key key = {{1, 2}};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (int w = 0; w < 2; w++)
            key.word[w] = fcl_hash(parts[i], strlen(parts[i]), key.word[w]);
    return key;
}

const char *fcl_cache_entry_fault(const void *data, size_t size, fcl_cache_key key)
{
    fcl_cache_header header;
    if (size <= sizeof header)
        return "it is cut short";
    memcpy(&header, data, sizeof header);
    if (memcmp(header.magic, MAGIC, sizeof header.magic) != 0)
        return "it is of another format";
    if (memcmp(&header.key, &key, sizeof key) != 0)
        return "it holds another program";
    if (header.size != size - sizeof header)
        return "its length is wrong";
    if (header.checksum != fcl_hash((const char *)data + sizeof header, size - sizeof header, 0))
        return "its checksum is wrong";
    return NULL;
}

static char *entry_path(const char *folder, fcl_cache_key key)
{
    return fcl_format("%s/" PREFIX "%016" PRIx64 "%016" PRIx64, folder, key.word[0], key.word[1]);
}

static cl_program build_binary(const fcl_driver *driver, const unsigned char *binary, size_t size,
                               const char *options)
{
    cl_program program =
        clCreateProgramWithBinary(driver->cl, 1, &driver->device, &size, &binary, NULL, NULL);
    if (program && clBuildProgram(program, 1, &driver->device, options, NULL, NULL)) {
        clReleaseProgram(program);
        return NULL;
    }
    return program;
}

cl_program fcl_disk_cache_load(const fcl_driver *driver, const char *folder, fcl_cache_key key,
                               const char *options)
{
    char *path = entry_path(folder, key);
    if (!path)
        return NULL;
    size_t size = 0;
    /* A binary is code, so another user's is never run. */
    char *data = fcl_read_file(path, LARGEST_ENTRY, true, &size);
    const char *fault = data              ? fcl_cache_entry_fault(data, size, key)
                        : errno == ENOENT ? NULL
                        : errno == EPERM  ? "another user could have written it"
                                          : "it cannot be read";
    cl_program program = NULL;
    if (data && !fault) {
        program = build_binary(driver, (unsigned char *)data + sizeof(fcl_cache_header),
                               size - sizeof(fcl_cache_header), options);
        fault = program ? NULL : "the driver refuses it";
    }
    if (fault)
        fcl_log(&driver->log, FOLDCL_LOG_WARNING, "ignoring the cache entry %s: %s", path, fault);
    if (program)
        fcl_touch(path);
    free(data);
    free(path);
    return program;
}

/* The binary for the driver's device, to be freed, or NULL. A program has a
 * place for each device of its cl_context. */
static unsigned char *fetch_binary(const fcl_driver *driver, cl_program program, size_t *size)
{
    enum { MOST = 64 };
    cl_device_id devices[MOST];
    size_t sizes[MOST] = {0}, bytes = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, &bytes))
        return NULL;
    const size_t count = bytes / sizeof(cl_device_id);
    size_t ours = 0;
    while (ours < count && devices[ours] != driver->device)
        ours++;
    if (ours == count ||
        clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL) ||
        sizes[ours] == 0 || sizes[ours] > LARGEST_ENTRY - sizeof(fcl_cache_header))
        return NULL;
    unsigned char *binaries[MOST] = {0};
    unsigned char *binary = binaries[ours] = malloc(sizes[ours]);
    if (binary &&
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries, NULL)) {
        free(binary);
        return NULL;
    }
    *size = sizes[ours];
    return binary;
}

void fcl_disk_cache_store(const fcl_driver *driver, const char *folder, fcl_cache_key key,
                          cl_program program)
{
    size_t size = 0;
    unsigned char *binary = fetch_binary(driver, program, &size);
    char *path = binary ? entry_path(folder, key) : NULL;
    if (path) {
        fcl_cache_header header = {.key = key, .size = size, .checksum = fcl_hash(binary, size, 0)};
        memcpy(header.magic, MAGIC, sizeof header.magic);
        if (!fcl_write_file(path, &header, sizeof header, binary, size))
            fcl_log(&driver->log, FOLDCL_LOG_WARNING, "cannot write the cache entry %s: %s", path,
                    strerror(errno));
        fcl_trim_folder(folder, PREFIX, DISK_CACHE_BYTES);
    }
    free(path);
    free(binary);
}
