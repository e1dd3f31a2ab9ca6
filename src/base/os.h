/* Every call to the operating system. On failure, errno says why. */
#ifndef FCL_OS_H
#define FCL_OS_H

#include "base/base.h"

typedef struct fcl_mutex fcl_mutex;

fcl_mutex *fcl_mutex_create(void); /* NULL on failure */
void fcl_mutex_destroy(fcl_mutex *mutex);
void fcl_lock(fcl_mutex *mutex);
void fcl_unlock(fcl_mutex *mutex);

int64_t fcl_milliseconds(void);

/* NULL if it is unset or empty. */
const char *fcl_getenv(const char *name);

/* foldcl's folder for the user's caches or settings, to be freed; NULL if the
 * user has no home. It need not exist. */
char *fcl_user_folder(bool for_cache);

/* A regular file of at most `limit` bytes, with a 0 after it, to be freed.
 * With `trusted`, only one that nobody else can have written. */
char *fcl_read_file(const char *path, size_t limit, bool trusted, size_t *size);

/* Replaces a file atomically with `head` and then `body`. The file and any
 * folders made for it are private to the user. */
bool fcl_write_file(const char *path, const void *head, size_t head_size, const void *body,
                    size_t body_size);

/* Marks a file as just used. */
void fcl_touch(const char *path);

/* Visits the regular files whose names start with `prefix`. A later change has a larger `time`. */
typedef void (*fcl_file_fn)(void *user, const char *path, int64_t bytes, int64_t time);
void fcl_list_files(const char *folder, const char *prefix, fcl_file_fn visit, void *user);

/* Deletes the least recently used files whose names start with `prefix` until
 * they take at most `limit` bytes. */
void fcl_trim_folder(const char *folder, const char *prefix, int64_t limit);

#endif
