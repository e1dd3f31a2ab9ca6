#include "system.h"

#include "win32.h"

#include <fcntl.h>

void system_start(void)
{
    /* A .npy file may come or go this way, and text mode would change its bytes. */
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
}

bool system_has_terminal(void)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stderr), &mode) &&
           SetConsoleMode(handle_of(stderr), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

uint64_t system_memory(void)
{
    MEMORYSTATUSEX status = {sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : UINT64_MAX;
}

double system_seconds(void)
{
    LARGE_INTEGER ticks, each_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&each_second);
    return (double)ticks.QuadPart / (double)each_second.QuadPart;
}

bool file_size(FILE *file, uint64_t *bytes)
{
    LARGE_INTEGER size;
    if (GetFileType(handle_of(file)) != FILE_TYPE_DISK || !GetFileSizeEx(handle_of(file), &size))
        return false;
    *bytes = (uint64_t)size.QuadPart;
    return true;
}

bool file_has_more(FILE *file)
{
    DWORD waiting = 0;
    const bool ready = GetFileType(handle_of(file)) == FILE_TYPE_DISK ||
                       (PeekNamedPipe(handle_of(file), NULL, 0, NULL, &waiting, NULL) && waiting);
    return ready && ungetc(getc(file), file) != EOF;
}

bool file_tell(FILE *file, uint64_t *position)
{
    const int64_t at = _ftelli64(file);
    *position = (uint64_t)at;
    return at >= 0;
}

bool file_seek(FILE *file, uint64_t position)
{
    return _fseeki64(file, (int64_t)position, SEEK_SET) == 0;
}

bool file_resize(FILE *file, uint64_t bytes)
{
    return (errno = _chsize_s(_fileno(file), (int64_t)bytes)) == 0;
}

bool file_sync(FILE *file)
{
    return _commit(_fileno(file)) == 0;
}
