#include "save.h"

#include "formats/npy.h"
#include "formats/text.h"
#include "signals.h"
#include "system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool write_to(FILE *to, const save_t *file)
{
    if (!file->format)
        return npy_write(to, &file->records->results->tensor, &file->records->results->mapping);
    return (file->format == FORMAT_CSV ? csv_write : json_write)(to, file->records, file->count);
}

static bool stage(save_t *file, int number)
{
    if (strcmp(file->path, "-") == 0)
        return write_to(stdout, file);
    FILE *to = place_open(file->path, number, &file->place);
    if (!to)
        return false;
    const bool written =
        write_to(to, file) && fflush(to) == 0 && (!file->place.temporary || file_sync(to));
    const int cause = errno;
    const bool closed = fclose(to) == 0;
    errno = written ? errno : cause;
    return written && closed;
}

int save_begin(save_t *files, int count)
{
    for (int i = 0; i < count; i++)
        if (!stage(&files[i], i))
            return FAILED("cannot write %s: %s",
                          strcmp(files[i].path, "-") ? files[i].path : "to standard output",
                          strerror(errno));
    return EXIT_OK;
}

int save_end(save_t *files, int count, int status)
{
    status = status == EXIT_OK ? flush_output() : status;
    signals_defer();
    for (int i = 0; i < count; i++) {
        place_t *place = &files[i].place;
        if (place->temporary && status == EXIT_OK && !place_replace(place))
            status = FAILED("cannot write %s: %s", files[i].path, strerror(errno));
        if (place->temporary && status != EXIT_OK)
            remove(place->temporary);
        signals_set_temporary(i, NULL);
        free(place->temporary);
        free(place->target);
    }
    signals_resume();
    return status;
}
