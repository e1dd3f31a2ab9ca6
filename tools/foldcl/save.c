#include "save.h"

#include "npy.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char *target;    /* with symbolic links followed */
    char *temporary; /* beside it; NULL until that exists */
} staged_t;

static bool write_and_close(FILE *to, const save_t *file, bool sync)
{
    if (!to)
        return false;
    const bool written = npy_write(to, file->tensor, file->mapping) && fflush(to) == 0 &&
                         (!sync || fsync(fileno(to)) == 0);
    const int cause = errno;
    const bool closed = fclose(to) == 0;
    errno = written ? errno : cause;
    return written && closed;
}

static mode_t new_file_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool stage(const save_t *file, staged_t *staged)
{
    struct stat status;
    if (strcmp(file->path, "-") == 0)
        return npy_write(stdout, file->tensor, file->mapping);
    const bool exists = stat(file->path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return write_and_close(fopen(file->path, "wb"), file, false);
    if (exists && access(file->path, W_OK) != 0)
        return false;

    staged->target = exists ? realpath(file->path, NULL) : strdup(file->path);
    const size_t size = staged->target ? strlen(staged->target) + 32 : 0;
    char *name = size ? malloc(size) : NULL;
    if (!name)
        return false;
    const char *slash = strrchr(staged->target, '/');
    snprintf(name, size, "%.*s.foldcl-XXXXXX", slash ? (int)(slash + 1 - staged->target) : 0,
             staged->target);
    const int descriptor = mkstemp(name);
    if (descriptor < 0) {
        free(name);
        return false;
    }
    staged->temporary = name;
    /* Some file systems have no modes to set. */
    fchmod(descriptor, exists ? status.st_mode & 0777 : new_file_mode());
    FILE *to = fdopen(descriptor, "wb");
    if (!to)
        close(descriptor);
    return write_and_close(to, file, true);
}

int save_all(const save_t *files, int count)
{
    staged_t staged[FOLDCL_MAX_RESULTS] = {{0}};
    int status = EXIT_OK;
    for (int i = 0; status == EXIT_OK && i < count; i++)
        if (!stage(&files[i], &staged[i]))
            status = FAILED("cannot write %s: %s", files[i].path, strerror(errno));
    for (int i = 0; i < count; i++) {
        if (staged[i].temporary && status == EXIT_OK &&
            rename(staged[i].temporary, staged[i].target))
            status = FAILED("cannot write %s: %s", files[i].path, strerror(errno));
        if (staged[i].temporary && status != EXIT_OK)
            remove(staged[i].temporary);
        free(staged[i].temporary);
        free(staged[i].target);
    }
    return status;
}
