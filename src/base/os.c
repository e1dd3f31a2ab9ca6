/* The part of os.h that is the same on every system. */
#include "base/os.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

const char *fcl_getenv(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

typedef struct {
    int64_t bytes, oldest_time;
    char *oldest; /* its path */
} survey_t;

static void note_file(void *user, const char *path, int64_t bytes, int64_t time)
{
    survey_t *survey = user;
    survey->bytes += bytes;
    if (survey->oldest && time >= survey->oldest_time)
        return;
    free(survey->oldest);
    survey->oldest = fcl_format("%s", path);
    survey->oldest_time = time;
}

void fcl_trim_folder(const char *folder, const char *prefix, int64_t limit)
{
    for (bool removed = true; removed;) {
        survey_t survey = {0};
        fcl_list_files(folder, prefix, note_file, &survey);
        removed = survey.oldest && survey.bytes > limit && remove(survey.oldest) == 0;
        free(survey.oldest);
    }
}
