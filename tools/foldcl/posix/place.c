#include "place.h"

#include "signals.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_LINKS 40

/* `name` in the folder of `path`, to be freed, or NULL. */
static char *beside(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    const int folder = slash && *name != '/' ? (int)(slash + 1 - path) : 0;
    const size_t size = (size_t)folder + strlen(name) + 1;
    char *joined = malloc(size);
    if (joined)
        snprintf(joined, size, "%.*s%s", folder, path, name);
    return joined;
}

/* Where the file is, or would be made: a link is followed even if it leads to nothing yet. To be
 * freed, or NULL with the cause in errno. */
static char *find_target(const char *path)
{
    if (access(path, F_OK) == 0)
        return realpath(path, NULL);
    char *target = strdup(path), link[PATH_MAX];
    for (int links = 0; target; links++) {
        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            break;
        link[length] = 0;
        char *next = links < MOST_LINKS ? beside(target, link) : NULL;
        free(target);
        target = next;
        errno = links < MOST_LINKS ? ENOMEM : ELOOP;
    }
    return target;
}

static bool look_at(const char *path, struct stat *status)
{
    return path &&
           (strcmp(path, "-") == 0 ? fstat(STDOUT_FILENO, status) : stat(path, status)) == 0;
}

static bool is_same_file(const char *path, const char *other, struct stat *status)
{
    struct stat second;
    return look_at(path, status) && look_at(other, &second) && status->st_dev == second.st_dev &&
           status->st_ino == second.st_ino;
}

/* Whether both lead to one name in one folder. */
static bool is_same_place(const char *path, const char *other)
{
    char *targets[] = {find_target(path), find_target(other)}, *folders[2] = {NULL};
    const char *names[2] = {"", ""};
    for (int i = 0; i < 2 && targets[i]; i++) {
        folders[i] = beside(targets[i], ".");
        names[i] = strrchr(targets[i], '/') ? strrchr(targets[i], '/') + 1 : targets[i];
    }
    struct stat status;
    const bool same =
        strcmp(names[0], names[1]) == 0 && is_same_file(folders[0], folders[1], &status);
    for (int i = 0; i < 2; i++) {
        free(targets[i]);
        free(folders[i]);
    }
    return same;
}

bool place_collides(const char *path, const char *other)
{
    if (strcmp(path, other) == 0)
        return strcmp(path, "/dev/null") != 0;
    struct stat status;
    const bool same = is_same_file(path, other, &status);
    if (strcmp(path, "-") == 0 || strcmp(other, "-") == 0)
        return same && S_ISREG(status.st_mode);
    /* A device or a pipe takes both. Each of two hard links gets a new file of its own. */
    return same ? S_ISREG(status.st_mode) && (status.st_nlink == 1 || is_same_place(path, other))
                : is_same_place(path, other);
}

static mode_t new_file_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Gives its descriptor, or -1. */
static int make_temporary(const char *path, int number, place_t *place)
{
    char *name =
        (place->target = find_target(path)) ? beside(place->target, ".foldcl-XXXXXX") : NULL;
    if (!name)
        return -1;
    signals_defer();
    const int descriptor = mkstemp(name);
    place->temporary = descriptor < 0 ? NULL : name;
    signals_set_temporary(number, place->temporary);
    signals_resume();
    if (descriptor < 0)
        free(name);
    return descriptor;
}

FILE *place_open(const char *path, int number, place_t *place)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    /* Any name that the final rename would refuse must be refused now. */
    if (!exists && (errno != ENOENT || !*path))
        return NULL;
    if (exists && !S_ISREG(status.st_mode))
        return fopen(path, "wb");
    if (exists && access(path, W_OK) != 0)
        return NULL;
    const int descriptor = make_temporary(path, number, place);
    if (descriptor < 0)
        return NULL;
    /* Some file systems have no modes to set. */
    fchmod(descriptor, exists ? status.st_mode & 0777 : new_file_mode());
    FILE *to = fdopen(descriptor, "wb");
    if (!to)
        close(descriptor);
    return to;
}

bool place_replace(const place_t *place)
{
    return rename(place->temporary, place->target) == 0;
}
