#include "archive.h"

#include "quote.h"
#include "words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ARRAYS 1000000
#define MOST_LISTED 1000

int archive_reserve(archive_t *archive, uint64_t count)
{
    if (count > MOST_ARRAYS)
        return FAILED("%s has %" PRIu64 " entries; the limit is %d", archive->path, count,
                      MOST_ARRAYS);
    archive->names = calloc((size_t)count + 1, sizeof *archive->names);
    return archive->names ? EXIT_OK : FAILED("out of memory");
}

int archive_take(const archive_t *archive, uint64_t start, uint64_t most_held, array_t *array)
{
    FILE *file = fopen(archive->path, "rb");
    return file ? array_take(file, start, most_held, array)
                : FAILED("cannot open %s: %s", archive->path, strerror(errno));
}

static void list_names(const archive_t *archive)
{
    for (size_t i = 0; i < archive->count && i < MOST_LISTED; i++) {
        char *name = printable(archive->names[i]);
        fprintf(stderr, "  %s\n", name ? name : "");
        free(name);
    }
    if (archive->count > MOST_LISTED)
        fprintf(stderr, "  and %zu more; `foldcl reduce size %s --each` lists all\n",
                archive->count - MOST_LISTED, archive->path);
}

/* NumPy also takes the name of the .npy file in the zip. */
static bool is_file_of(const char *file, const char *name)
{
    return strncmp(file, name, strlen(name)) == 0 && strcmp(file + strlen(name), ".npy") == 0;
}

int archive_find(const archive_t *archive, const char *name, size_t *number)
{
    for (*number = 0; name && *number < archive->count; ++*number)
        if (strcmp(archive->names[*number], name) == 0)
            return EXIT_OK;
    for (*number = 0; name && *number < archive->count; ++*number)
        if (is_file_of(name, archive->names[*number]))
            return EXIT_OK;

    guess_t guess = {name};
    for (size_t i = 0; name && i < archive->count && i < MOST_LISTED; i++)
        guess_offer(&guess, archive->names[i], NULL);
    char *hint = printable(guess_hint(&guess, ".").text);
    if (name)
        complain("%s has no array \"%s\"%s Its arrays are:", archive->path, name, hint ? hint : "");
    else
        complain("%s holds %zu arrays: name one as in %s:NAME, or give --each for all. They are:",
                 archive->path, archive->count, archive->path);
    free(hint);
    list_names(archive);
    return EXIT_FAILED;
}
