#include "device/tuning_file.h"

#include "base/os.h"
#include "base/text.h"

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

int fcl_find_class(const char *name)
{
    for (int i = 0; name && i < SHAPE_CLASSES; i++)
        if (strcmp(name, fcl_class_name(i)) == 0)
            return i;
    return -1;
}

const char *fcl_fault_in_aims(const fcl_aims *aims)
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
    const int shape_class = fcl_find_class(next_word(&line));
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
    return fcl_fault_in_aims(aims);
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

void fcl_tuning_load(const char *path, const foldcl_device_info *info, const fcl_logger *log,
                     fcl_aims tuned[SHAPE_CLASSES])
{
    size_t size = 0;
    char *text = fcl_read_file(path, LARGEST_FILE, false, &size);
    if (!text) {
        if (errno != ENOENT)
            fcl_log(log, FOLDCL_LOG_WARNING, "ignoring the tuning file %s: %s", path,
                    strerror(errno));
        return;
    }
    int line = 0;
    const char *fault = fcl_tuning_parse(text, info, tuned, &line);
    if (fault)
        fcl_log(log, FOLDCL_LOG_WARNING, "ignoring the tuning file %s: line %d: %s", path, line,
                fault);
    else
        fcl_log(log, FOLDCL_LOG_INFO, "tuning: %s", path);
    free(text);
}

foldcl_status fcl_tuning_store(const char *path, const foldcl_device_info *info,
                               const fcl_aims tuned[SHAPE_CLASSES], foldcl_error *error)
{
    fcl_text text = {0};
    fcl_text_printf(&text, HEADER "\ndevice %s\ndriver %s\n", info->name, info->driver);
    for (int i = 0; i < SHAPE_CLASSES; i++) {
        const fcl_aims *a = &tuned[i];
        if (a->group_size || a->unroll || a->steps || a->occupancy)
            fcl_text_printf(&text, "%s group_size %d unroll %d steps %d occupancy %d\n",
                            fcl_class_name(i), a->group_size, a->unroll, a->steps, a->occupancy);
    }
    foldcl_status status = text.data ? FOLDCL_OK : NO_MEMORY(error);
    if (text.data && !fcl_write_file(path, text.data, text.length, "end\n", 4))
        status = FAIL(error, FOLDCL_ERROR_FILE, "cannot write %s: %s", path, strerror(errno));
    free(text.data);
    return status;
}
