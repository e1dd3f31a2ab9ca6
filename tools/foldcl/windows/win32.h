/* What the files in this folder share. */
#ifndef WIN32_H
#define WIN32_H

#include <errno.h>
#include <io.h>
#include <stdbool.h>
#include <stdio.h>
#include <windows.h>

/* cli.h has its own. */
#undef FAILED

static inline HANDLE handle_of(FILE *file)
{
    return (HANDLE)_get_osfhandle(_fileno(file));
}

/* Passes on whether a call succeeded, with the cause of a failure in errno. */
static inline bool succeeded(bool ok)
{
    const DWORD code = GetLastError();
    if (!ok)
        errno = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND     ? ENOENT
                : code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION ? EACCES
                : code == ERROR_NOT_ENOUGH_MEMORY                                ? ENOMEM
                : code == ERROR_DISK_FULL                                        ? ENOSPC
                                                                                 : EIO;
    return ok;
}

#endif
