#include "cli.h"

#include "system.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void clear_progress(void)
{
    if (system_has_terminal())
        fputs("\r\033[K", stderr);
}

void show_progress(const char *format, ...)
{
    if (!system_has_terminal())
        return;
    clear_progress();
    va_list args;
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
}

static const char *subject;

void set_subject(const char *name)
{
    subject = name;
}

PRINTS(2, 0) static void tell(const char *kind, const char *format, va_list args)
{
    clear_progress();
    char start[512];
    va_list again;
    va_copy(again, args);
    vsnprintf(start, sizeof start, format, again);
    va_end(again);
    const bool adds = subject && strncmp(start, subject, strlen(subject)) != 0;
    fprintf(stderr, "foldcl: %s%s%s", kind, adds ? subject : "", adds ? ": " : "");
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
}

void complain(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    tell("", format, args);
    va_end(args);
}

int flush_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_OK;
    complain("cannot write to standard output: %s", strerror(errno));
    clearerr(stdout);
    return EXIT_FAILED;
}

char *read_text(const char *path, size_t limit)
{
    FILE *from = fopen(path, "rb");
    if (!from) {
        complain("cannot open %s: %s", path, strerror(errno));
        return NULL;
    }
    char *text = calloc(limit + 2, 1);
    const size_t size = text ? fread(text, 1, limit + 1, from) : 0;
    const int cause = !text ? ENOMEM : ferror(from) ? errno : size > limit ? EFBIG : 0;
    fclose(from);
    if (!cause)
        return text;
    free(text);
    complain("cannot read %s: %s", path, strerror(cause));
    return NULL;
}

static foldcl_log_level wanted_level(void)
{
    const char *value = getenv("FOLDCL_LOG");
    if (!value || !*value || strcmp(value, "warning") == 0)
        return FOLDCL_LOG_WARNING;
    if (strcmp(value, "0") == 0 || strcmp(value, "off") == 0)
        return 0;
    return strcmp(value, "debug") == 0 || strcmp(value, "2") == 0 ? FOLDCL_LOG_DEBUG
                                                                  : FOLDCL_LOG_INFO;
}

void caution(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (wanted_level() >= FOLDCL_LOG_WARNING)
        tell("warning: ", format, args);
    va_end(args);
}

void print_log(void *user, foldcl_log_level level, const char *message)
{
    (void)user;
    /* The error that follows a failed build has the start of its log. */
    const bool repeated =
        strncmp(message, "build log:", 10) == 0 && wanted_level() < FOLDCL_LOG_INFO;
    if (level <= wanted_level() && !repeated)
        complain("%s%s", level == FOLDCL_LOG_WARNING ? "warning: " : "", message);
}

int open_context(const char *selector, foldcl_context_params *params, foldcl_context **context,
                 foldcl_device_info *info)
{
    foldcl_context_params defaults = {0};
    params = params ? params : &defaults;
    params->device_selector = selector;
    params->log = params->log ? params->log : print_log;
    foldcl_error error;
    if (foldcl_context_create(params, context, &error) ||
        foldcl_device_describe(foldcl_context_device(*context), info, &error))
        return FAILED("%s", error.message);
    return EXIT_OK;
}
