/* Preloaded by test_mishaps.py. When a file with $MISHAP_NAME in its path is
 * synced, half of it is lost, and then the disk is full or the process is killed. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int fsync(int fd)
{
    const char *name = getenv("MISHAP_NAME"), *kind = getenv("MISHAP");
    char link[64], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (!name || !kind || readlink(link, path, sizeof path - 1) < 0 || !strstr(path, name))
        return fdatasync(fd);
    if (ftruncate(fd, lseek(fd, 0, SEEK_END) / 2) == 0 && strcmp(kind, "kill") == 0)
        raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}
