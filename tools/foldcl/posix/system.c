#include "system.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void system_start(void)
{
    /* A file over its size limit should be a write error, which is cleaned up. */
    signal(SIGXFSZ, SIG_IGN);
}

bool system_has_terminal(void)
{
    return isatty(STDERR_FILENO);
}

uint64_t system_memory(void)
{
    const long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : UINT64_MAX;
}

double system_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool file_size(FILE *file, uint64_t *bytes)
{
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *bytes = (uint64_t)status.st_size;
    return true;
}

bool file_has_more(FILE *file)
{
    const int flags = fcntl(fileno(file), F_GETFL);
    if (flags < 0 || fcntl(fileno(file), F_SETFL, flags | O_NONBLOCK) != 0)
        return false;
    const bool more = ungetc(getc(file), file) != EOF;
    fcntl(fileno(file), F_SETFL, flags);
    return more;
}

bool file_tell(FILE *file, uint64_t *position)
{
    const off_t at = ftello(file);
    *position = (uint64_t)at;
    return at >= 0;
}

bool file_seek(FILE *file, uint64_t position)
{
    return fseeko(file, (off_t)position, SEEK_SET) == 0;
}

bool file_resize(FILE *file, uint64_t bytes)
{
    return ftruncate(fileno(file), (off_t)bytes) == 0;
}

bool file_sync(FILE *file)
{
    return fsync(fileno(file)) == 0;
}
