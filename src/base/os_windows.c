/* os.h on Windows, with none of POSIX's headers, which MSVC lacks. Paths are in the program's code
 * page, as they are for fopen. */
#include "base/os.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* So that one process can delete a file while another reads it. */
#define SHARED (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

struct fcl_mutex {
    SRWLOCK lock;
};

fcl_mutex *fcl_mutex_create(void)
{
    return calloc(1, sizeof(fcl_mutex));
}

void fcl_mutex_destroy(fcl_mutex *mutex)
{
    free(mutex);
}

void fcl_lock(fcl_mutex *mutex)
{
    AcquireSRWLockExclusive(&mutex->lock);
}

void fcl_unlock(fcl_mutex *mutex)
{
    ReleaseSRWLockExclusive(&mutex->lock);
}

int64_t fcl_milliseconds(void)
{
    return (int64_t)GetTickCount64();
}

char *fcl_user_folder(bool for_cache)
{
    const char *base = fcl_getenv(for_cache ? "LOCALAPPDATA" : "APPDATA");
    return base ? fcl_format("%s/foldcl", base) : NULL;
}

/* Passes on whether a call succeeded, with the cause of a failure in errno. */
static bool succeeded(bool ok)
{
    const DWORD code = GetLastError();
    if (!ok)
        errno = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND     ? ENOENT
                : code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION ? EACCES
                : code == ERROR_DISK_FULL                                        ? ENOSPC
                                                                                 : EIO;
    return ok;
}

static HANDLE open_file(const char *path, DWORD access, DWORD creation)
{
    HANDLE file = CreateFileA(path, access, SHARED, NULL, creation, FILE_ATTRIBUTE_NORMAL, NULL);
    return succeeded(file != INVALID_HANDLE_VALUE) ? file : NULL;
}

static char *read_open_file(HANDLE file, size_t limit, size_t *size)
{
    LARGE_INTEGER length = {0};
    const bool regular = GetFileType(file) == FILE_TYPE_DISK && GetFileSizeEx(file, &length);
    errno = !regular ? EINVAL : length.HighPart || length.LowPart > limit ? EFBIG : 0;
    char *data = errno ? NULL : malloc((size_t)length.LowPart + 1);
    DWORD got = 0;
    if (!data || !succeeded(ReadFile(file, data, length.LowPart, &got, NULL))) {
        free(data);
        return NULL;
    }
    *size = got;
    data[got] = 0;
    return data;
}

char *fcl_read_file(const char *path, size_t limit, bool trusted, size_t *size)
{
    /* The profile's folders are private by their access lists. */
    (void)trusted;
    HANDLE file = open_file(path, GENERIC_READ, OPEN_EXISTING);
    if (!file)
        return NULL;
    char *data = read_open_file(file, limit, size);
    CloseHandle(file);
    return data;
}

static bool write_all(HANDLE file, const void *data, size_t size)
{
    DWORD put = 0;
    return !size || succeeded(WriteFile(file, data, (DWORD)size, &put, NULL) && put == size);
}

/* That fails while another process has the file open, which a reader has only for a moment. */
static bool replace(const char *from, const char *to)
{
    for (int tries = 10; !succeeded(MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING)); Sleep(10))
        if (errno != EACCES || --tries == 0)
            return false;
    return true;
}

bool fcl_write_file(const char *path, const void *head, size_t head_size, const void *body,
                    size_t body_size)
{
    /* No two running threads have one number, even in different processes. */
    char *temporary = fcl_format("%s.%lu", path, GetCurrentThreadId());
    if (!temporary)
        return false;
    for (char *slash = temporary; (slash = strpbrk(slash + 1, "/\\"));) {
        const char separator = *slash;
        *slash = 0;
        CreateDirectoryA(temporary, NULL);
        *slash = separator;
    }
    HANDLE file = open_file(temporary, GENERIC_WRITE, CREATE_ALWAYS);
    bool ok = file && write_all(file, head, head_size) && write_all(file, body, body_size) &&
              succeeded(FlushFileBuffers(file));
    if (file) {
        CloseHandle(file);
        ok = ok && replace(temporary, path);
        if (!ok)
            DeleteFileA(temporary);
    }
    free(temporary);
    return ok;
}

void fcl_touch(const char *path)
{
    HANDLE file = open_file(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING);
    if (!file)
        return;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    SetFileTime(file, NULL, NULL, &now);
    CloseHandle(file);
}

static int64_t joined(DWORD high, DWORD low)
{
    return (int64_t)((uint64_t)high << 32 | low);
}

void fcl_list_files(const char *folder, const char *prefix, fcl_file_fn visit, void *user)
{
    char *pattern = fcl_format("%s/%s*", folder, prefix);
    WIN32_FIND_DATAA found;
    HANDLE search = pattern ? FindFirstFileA(pattern, &found) : INVALID_HANDLE_VALUE;
    free(pattern);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        char *path = fcl_format("%s/%s", folder, found.cFileName);
        if (path && !(found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
            visit(
                user, path, joined(found.nFileSizeHigh, found.nFileSizeLow),
                joined(found.ftLastWriteTime.dwHighDateTime, found.ftLastWriteTime.dwLowDateTime));
        free(path);
    } while (FindNextFileA(search, &found));
    FindClose(search);
}
