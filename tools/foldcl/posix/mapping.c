#include "mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

bool mapping_open(FILE *file, size_t size, bool writable, mapping_t *mapping)
{
    void *base = mmap(NULL, size, PROT_READ | (writable ? PROT_WRITE : 0),
                      writable ? MAP_SHARED : MAP_PRIVATE, fileno(file), 0);
    if (base != MAP_FAILED)
        *mapping = (mapping_t){base, size};
    return base != MAP_FAILED;
}

FILE *open_temporary(void)
{
    const char *folder = getenv("TMPDIR");
    char path[4096];
    snprintf(path, sizeof path, "%s/foldcl-XXXXXX", folder && *folder ? folder : "/tmp");
    const int descriptor = mkstemp(path);
    if (descriptor < 0)
        return NULL;
    unlink(path);
    FILE *file = fdopen(descriptor, "w+b");
    if (!file)
        close(descriptor);
    return file;
}

bool mapping_open_temporary(size_t size, mapping_t *mapping)
{
    FILE *file = open_temporary();
    if (!file)
        return false;
        /* The blocks are claimed now, since a full disk would later be a signal. */
#ifdef __APPLE__
    int cause = ftruncate(fileno(file), (off_t)size) ? errno : 0;
#else
    int cause = posix_fallocate(fileno(file), 0, (off_t)size);
#endif
    if (!cause && !mapping_open(file, size, true, mapping))
        cause = errno;
    fclose(file);
    errno = cause;
    return !cause;
}

void mapping_shed(const mapping_t *mapping)
{
    if (mapping->base)
        madvise(mapping->base, mapping->size, MADV_DONTNEED);
}

void mapping_close(mapping_t *mapping)
{
    if (mapping->base)
        munmap(mapping->base, mapping->size);
    *mapping = (mapping_t){0};
}
