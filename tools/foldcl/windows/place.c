#include "win32.h"

#include "place.h"
#include "signals.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_PATH 32768

/* Opens it only to ask questions. NULL if there is no such file. */
static HANDLE look_at(const char *path)
{
    HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return file == INVALID_HANDLE_VALUE ? NULL : file;
}

/* The full path of an open file or folder and then `name`, to be freed, or NULL. */
static char *path_of(HANDLE file, const char *name)
{
    char *path = calloc(LONGEST_PATH + strlen(name) + 2, 1);
    if (!path)
        return NULL;
    const DWORD length = GetFinalPathNameByHandleA(file, path, LONGEST_PATH, 0);
    if (!succeeded(length > 0 && length < LONGEST_PATH)) {
        free(path);
        return NULL;
    }
    snprintf(path + length, strlen(name) + 2, "%s%s", *name && path[length - 1] != '\\' ? "\\" : "",
             name);
    return path;
}

/* Where the file is, or would be made, with links followed. To be freed, or NULL. */
static char *find_target(const char *path)
{
    char full[LONGEST_PATH], name[4 * MAX_PATH] = "", *last = NULL;
    HANDLE file = look_at(path);
    if (!file && GetFullPathNameA(path, sizeof full, full, &last) < sizeof full && last) {
        snprintf(name, sizeof name, "%s", last);
        *last = 0;
        file = look_at(full);
    }
    char *target = succeeded(file != NULL) ? path_of(file, name) : NULL;
    if (file)
        CloseHandle(file);
    return target;
}

/* Such as NUL, or a named pipe. */
static bool is_device(const char *path)
{
    char full[LONGEST_PATH] = "";
    GetFullPathNameA(path, sizeof full, full, NULL);
    return strncmp(full, "\\\\.\\", 4) == 0;
}

static char *target_of_output(const char *path)
{
    return strcmp(path, "-") == 0 ? path_of(handle_of(stdout), "") : find_target(path);
}

bool place_collides(const char *path, const char *other)
{
    if (is_device(path) || is_device(other))
        return false;
    char *first = target_of_output(path), *second = target_of_output(other);
    const bool same =
        strcmp(path, other) == 0 || (first && second && lstrcmpiA(first, second) == 0);
    free(first);
    free(second);
    return same;
}

/* A name in the folder of `target`, to be freed, or NULL. */
static char *temporary_beside(const char *target, int number)
{
    const int folder = (int)(strrchr(target, '\\') + 1 - target);
    const size_t size = (size_t)folder + 48;
    char *name = malloc(size);
    if (name)
        snprintf(name, size, "%.*s.foldcl-%lu-%d", folder, target, GetCurrentProcessId(), number);
    return name;
}

/* Unlike fopen, this lets Ctrl-C delete the file while it is being written. */
static FILE *create_deletable(const char *path)
{
    HANDLE file = CreateFileA(path, GENERIC_WRITE, FILE_SHARE_DELETE, NULL, CREATE_ALWAYS,
                              FILE_ATTRIBUTE_NORMAL, NULL);
    if (!succeeded(file != INVALID_HANDLE_VALUE))
        return NULL;
    return _fdopen(_open_osfhandle((intptr_t)file, 0), "wb");
}

FILE *place_open(const char *path, int number, place_t *place)
{
    if (is_device(path))
        return fopen(path, "wb");
    /* Any name that the final rename would refuse must be refused now. */
    const DWORD attributes = GetFileAttributesA(path);
    const bool exists = attributes != INVALID_FILE_ATTRIBUTES;
    errno = !exists ? (GetLastError() == ERROR_INVALID_NAME ? EINVAL : 0)
            : attributes & FILE_ATTRIBUTE_DIRECTORY ? EISDIR
            : attributes & FILE_ATTRIBUTE_READONLY  ? EACCES
                                                    : 0;
    if (errno || !(place->target = find_target(path)))
        return NULL;
    char *name = temporary_beside(place->target, number);
    if (!name)
        return NULL;
    signals_defer();
    FILE *to = create_deletable(name);
    place->temporary = to ? name : NULL;
    signals_set_temporary(number, place->temporary);
    signals_resume();
    if (!to)
        free(name);
    return to;
}

bool place_replace(const place_t *place)
{
    return succeeded(MoveFileExA(place->temporary, place->target, MOVEFILE_REPLACE_EXISTING));
}
