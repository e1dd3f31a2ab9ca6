/* os.h on Linux, macOS and their kin. */
#include "base/os.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

/* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
#define OPEN_TO_READ (O_RDONLY | O_CLOEXEC | O_NONBLOCK)

struct fcl_mutex {
    pthread_mutex_t lock;
};

fcl_mutex *fcl_mutex_create(void)
{
    fcl_mutex *mutex = malloc(sizeof *mutex);
    if (mutex && pthread_mutex_init(&mutex->lock, NULL) != 0) {
        free(mutex);
        return NULL;
    }
    return mutex;
}

void fcl_mutex_destroy(fcl_mutex *mutex)
{
    if (mutex)
        pthread_mutex_destroy(&mutex->lock);
    free(mutex);
}

void fcl_lock(fcl_mutex *mutex)
{
    pthread_mutex_lock(&mutex->lock);
}

void fcl_unlock(fcl_mutex *mutex)
{
    pthread_mutex_unlock(&mutex->lock);
}

int64_t fcl_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

char *fcl_user_folder(bool for_cache)
{
    const char *base = fcl_getenv(for_cache ? "XDG_CACHE_HOME" : "XDG_CONFIG_HOME");
    if (base && base[0] == '/')
        return fcl_format("%s/foldcl", base);
    const char *home = fcl_getenv("HOME");
    return home ? fcl_format("%s/%s/foldcl", home, for_cache ? ".cache" : ".config") : NULL;
}

static bool is_private(const struct stat *status)
{
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static char *read_open_file(int file, size_t limit, bool trusted, size_t *size)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return NULL;
    errno = !S_ISREG(status.st_mode)           ? EINVAL
            : (uint64_t)status.st_size > limit ? EFBIG
            : trusted && !is_private(&status)  ? EPERM
                                               : 0;
    const size_t length = (size_t)status.st_size;
    char *data = errno ? NULL : malloc(length + 1);
    if (!data)
        return NULL;
    for (*size = 0; *size < length;) {
        const ssize_t got = read(file, data + *size, length - *size);
        if (got <= 0 && !(got < 0 && errno == EINTR))
            break;
        *size += got < 0 ? 0 : (size_t)got;
    }
    data[*size] = 0;
    return data;
}

char *fcl_read_file(const char *path, size_t limit, bool trusted, size_t *size)
{
    const int file = open(path, OPEN_TO_READ);
    if (file < 0)
        return NULL;
    char *data = read_open_file(file, limit, trusted, size);
    const int cause = errno;
    close(file);
    errno = cause;
    return data;
}

static bool write_all(int file, const char *data, size_t size)
{
    while (size > 0) {
        const ssize_t put = write(file, data, size);
        if (put < 0 && errno == EINTR)
            continue;
        if (put <= 0)
            return false;
        data += put;
        size -= (size_t)put;
    }
    return true;
}

bool fcl_write_file(const char *path, const void *head, size_t head_size, const void *body,
                    size_t body_size)
{
    char *temporary = fcl_format("%s.XXXXXX", path);
    if (!temporary)
        return false;
    for (char *slash = strchr(temporary + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(temporary, 0700);
        *slash = '/';
    }
    const int file = mkstemp(temporary);
    bool ok = file >= 0 && write_all(file, head, head_size) && write_all(file, body, body_size) &&
              fsync(file) == 0;
    if (file >= 0) {
        ok = close(file) == 0 && ok && rename(temporary, path) == 0;
        const int cause = errno;
        if (!ok)
            remove(temporary);
        errno = cause;
    }
    free(temporary);
    return ok;
}

void fcl_touch(const char *path)
{
    utime(path, NULL);
}

void fcl_list_files(const char *folder, const char *prefix, fcl_file_fn visit, void *user)
{
    DIR *dir = opendir(folder);
    for (const struct dirent *entry; dir && (entry = readdir(dir));) {
        if (strncmp(entry->d_name, prefix, strlen(prefix)) != 0)
            continue;
        char *path = fcl_format("%s/%s", folder, entry->d_name);
        struct stat status;
        if (path && stat(path, &status) == 0 && S_ISREG(status.st_mode))
            visit(user, path, status.st_size, status.st_mtime);
        free(path);
    }
    if (dir)
        closedir(dir);
}
