#include "win32.h"

#include "mapping.h"

/* A writable mapping that is larger than its file makes the file grow, and claims its blocks. */
bool mapping_open(FILE *file, size_t size, bool writable, mapping_t *mapping)
{
    HANDLE section =
        CreateFileMappingA(handle_of(file), NULL, writable ? PAGE_READWRITE : PAGE_READONLY,
                           (DWORD)((uint64_t)size >> 32), (DWORD)size, NULL);
    if (!succeeded(section != NULL))
        return false;
    void *base = MapViewOfFile(section, writable ? FILE_MAP_WRITE : FILE_MAP_READ, 0, 0, size);
    if (succeeded(base != NULL))
        *mapping = (mapping_t){base, size};
    CloseHandle(section);
    return base != NULL;
}

FILE *open_temporary(void)
{
    char folder[MAX_PATH + 1], path[MAX_PATH];
    if (!succeeded(GetTempPathA(sizeof folder, folder) && GetTempFileNameA(folder, "fcl", 0, path)))
        return NULL;
    /* D deletes it when the last handle is closed, however the program ends. */
    FILE *file = fopen(path, "w+bD");
    if (!file)
        DeleteFileA(path);
    return file;
}

bool mapping_open_temporary(size_t size, mapping_t *mapping)
{
    FILE *file = open_temporary();
    if (!file)
        return false;
    const int cause = mapping_open(file, size, true, mapping) ? 0 : errno;
    fclose(file);
    errno = cause;
    return !cause;
}

/* Unlocking pages that are not locked takes them out of the working set. */
void mapping_shed(const mapping_t *mapping)
{
    if (mapping->base)
        VirtualUnlock(mapping->base, mapping->size);
}

void mapping_close(mapping_t *mapping)
{
    if (mapping->base)
        UnmapViewOfFile(mapping->base);
    *mapping = (mapping_t){0};
}
