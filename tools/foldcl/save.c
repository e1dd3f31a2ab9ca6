#include "save.h"

#include "npy.h"
#include "signals.h"
#include "system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool stage(save_t *file, int number)
{
    if (strcmp(file->path, "-") == 0)
        return npy_write(stdout, file->tensor, file->mapping);
    FILE *to = place_open(file->path, number, &file->place);
    if (!to)
        return false;
    const bool written = npy_write(to, file->tensor, file->mapping) && fflush(to) == 0 &&
                         (!file->place.temporary || file_sync(to));
    const int cause = errno;
    const bool closed = fclose(to) == 0;
    errno = written ? errno : cause;
    return written && closed;
}

int save_begin(save_t *files, int count)
{
    for (int i = 0; i < count; i++)
        if (!stage(&files[i], i))
            return FAILED("cannot write %s: %s", files[i].path, strerror(errno));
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
