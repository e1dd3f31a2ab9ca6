#include "tuning.h"

#include "prepared.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define HEADER "foldcl-tuning 1"
#define LARGEST_FILE (64 << 10)

char *fcl_tuning_default_path(const foldcl_device_info *info)
{
    /* FNV-1a, byte by byte: stored files must keep their names on any host. */
    const char *const parts[] = {info->name, "\n", info->driver};
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const char *c = parts[i]; *c; c++)
            hash = (hash ^ (unsigned char)*c) * UINT64_C(0x100000001b3);
    char *folder = fcl_user_folder(false);
    char *path = folder ? fcl_format("%s/tuning-%016" PRIx64 ".txt", folder, hash) : NULL;
    free(folder);
    return path;
}

static int find_class(const char *name)
{
    for (int i = 0; name && i < SHAPE_CLASSES; i++)
        if (strcmp(name, fcl_class_name(i)) == 0)
            return i;
    return -1;
}

static const char *fault_in(const fcl_aims *aims)
{
    if (aims->group_size && (!is_pow2(aims->group_size) || aims->group_size > 1024))
        return "group_size is not a power of two up to 1024";
    if (aims->unroll < 0 || aims->unroll > 16)
        return "unroll is not from 1 to 16";
    if (aims->steps < 0 || aims->steps > 1024)
        return "steps is not from 1 to 1024";
    if (aims->occupancy < 0 || aims->occupancy > 1024)
        return "occupancy is not from 1 to 1024";
    return NULL;
}

/* Cuts the next piece, up to one of `ends`, off *rest; NULL when none is left. */
static char *next_piece(char **rest, const char *ends)
{
    char *piece = *rest;
    if (!*piece)
        return NULL;
    *rest += strcspn(piece, ends);
    if (**rest)
        *(*rest)++ = 0;
    return piece;
}

static char *next_word(char **rest)
{
    *rest += strspn(*rest, " \t");
    return next_piece(rest, " \t");
}

/* Skips blank lines and comments, and trims the end. */
static char *next_line(char **rest, int *number)
{
    for (char *line; ++*number, (line = next_piece(rest, "\n"));) {
        for (size_t end = strlen(line); end > 0 && strchr(" \t\r", line[end - 1]); end--)
            line[end - 1] = 0;
        if (*line && *line != '#')
            return line;
    }
    return NULL;
}

static const char *parse_class(char *line, fcl_aims *tuned)
{
    const int shape_class = find_class(next_word(&line));
    if (shape_class < 0)
        return "the class of shapes is unknown";
    fcl_aims *aims = &tuned[shape_class];
    for (const char *name; (name = next_word(&line));) {
        int *field = strcmp(name, "group_size") == 0  ? &aims->group_size
                     : strcmp(name, "unroll") == 0    ? &aims->unroll
                     : strcmp(name, "steps") == 0     ? &aims->steps
                     : strcmp(name, "occupancy") == 0 ? &aims->occupancy
                                                      : NULL;
        const char *digits = next_word(&line);
        if (!field)
            return "a parameter is unknown";
        if (!digits || strlen(digits) > 6 || digits[strspn(digits, "0123456789")])
            return "a parameter has no number";
        *field = (int)strtol(digits, NULL, 10);
    }
    return fault_in(aims);
}

static bool is_field(char *line, const char *key, const char *value)
{
    const char *word = line ? next_word(&line) : NULL;
    return word && strcmp(word, key) == 0 && strcmp(line, value) == 0;
}

const char *fcl_tuning_parse(char *text, const foldcl_device_info *info,
                             fcl_aims tuned[SHAPE_CLASSES], int *number)
{
    fcl_aims read[SHAPE_CLASSES] = {{0}};
    *number = 0;
    text += strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    char *line = next_line(&text, number);
    if (!line || strcmp(line, HEADER) != 0)
        return "it does not start with \"" HEADER "\"";
    if (!is_field(next_line(&text, number), "device", info->name))
        return "it is for another device";
    if (!is_field(next_line(&text, number), "driver", info->driver))
        return "it is for another driver";
    while ((line = next_line(&text, number)) && strcmp(line, "end") != 0) {
        const char *fault = parse_class(line, read);
        if (fault)
            return fault;
    }
    if (!line)
        return "it is cut short";
    memcpy(tuned, read, sizeof read);
    return NULL;
}

void fcl_tuning_load(foldcl_context *context)
{
    const char *path = context->tuning_path;
    size_t size = 0;
    char *text = fcl_read_file(path, LARGEST_FILE, false, &size);
    if (!text) {
        if (errno != ENOENT)
            fcl_log(context, FOLDCL_LOG_WARNING, "ignoring the tuning file %s: %s", path,
                    strerror(errno));
        return;
    }
    int line = 0;
    const char *fault = fcl_tuning_parse(text, &context->info, context->traits.tuned, &line);
    if (fault)
        fcl_log(context, FOLDCL_LOG_WARNING, "ignoring the tuning file %s: line %d: %s", path, line,
                fault);
    else
        fcl_log(context, FOLDCL_LOG_INFO, "tuning: %s", path);
    free(text);
}

foldcl_status foldcl_tuning_set(foldcl_context *context, const foldcl_tuning *tuning,
                                foldcl_error *error)
{
    if (!context || !tuning)
        return INVALID(error, "the %s is NULL", context ? "tuning" : "context");
    TRY(CHECK_RESERVED(tuning, "the tuning", error));
    const int shape_class = find_class(tuning->shape_class);
    if (shape_class < 0)
        return INVALID(error, "\"%s\" is not a class of shapes",
                       tuning->shape_class ? tuning->shape_class : "");
    const fcl_aims aims = {tuning->group_size, tuning->unroll, tuning->steps, tuning->occupancy};
    if (fault_in(&aims))
        return INVALID(error, "%s (group_size %d, unroll %d, steps %d, occupancy %d)",
                       fault_in(&aims), aims.group_size, aims.unroll, aims.steps, aims.occupancy);
    fcl_lock(context->mutex);
    context->traits.tuned[shape_class] = aims;
    fcl_unlock(context->mutex);
    fcl_forget_plans(context);
    return FOLDCL_OK;
}

foldcl_status foldcl_tuning_save(foldcl_context *context, foldcl_error *error)
{
    if (!context)
        return INVALID(error, "the context is NULL");
    if (!context->tuning_path)
        return FAIL(error, FOLDCL_ERROR_FILE,
                    "there is no home folder for the tuning file: set FOLDCL_TUNING_FILE");
    fcl_text text = {0};
    fcl_text_printf(&text, HEADER "\ndevice %s\ndriver %s\n", context->info.name,
                    context->info.driver);
    fcl_lock(context->mutex);
    for (int i = 0; i < SHAPE_CLASSES; i++) {
        const fcl_aims *a = &context->traits.tuned[i];
        if (a->group_size || a->unroll || a->steps || a->occupancy)
            fcl_text_printf(&text, "%s group_size %d unroll %d steps %d occupancy %d\n",
                            fcl_class_name(i), a->group_size, a->unroll, a->steps, a->occupancy);
    }
    fcl_unlock(context->mutex);
    foldcl_status status = text.data ? FOLDCL_OK : NO_MEMORY(error);
    if (text.data && !fcl_write_file(context->tuning_path, text.data, text.length, "end\n", 4))
        status = FAIL(error, FOLDCL_ERROR_FILE, "cannot write %s: %s", context->tuning_path,
                      strerror(errno));
    free(text.data);
    return status;
}

const char *foldcl_tuning_path(const foldcl_context *context)
{
    return context ? context->tuning_path : NULL;
}
