#include "codegen/build_log.h"

#include <stdlib.h>
#include <string.h>

#define PLACE "<kernel>:"
#define DIRECTIVE "#line 1 \""

static const char *next_line(const char *at)
{
    at += strcspn(at, "\n");
    return at + (*at != 0);
}

static void add_place(const char *source, long line, fcl_text *text)
{
    const char *name = "<kernel>\"";
    long start = 0;
    for (long number = 1; number < line && *source; number++, source = next_line(source)) {
        if (strncmp(source, DIRECTIVE, strlen(DIRECTIVE)) == 0) {
            name = source + strlen(DIRECTIVE);
            start = number;
        }
    }
    fcl_text_printf(text, "%.*s:%ld", (int)strcspn(name, "\"\n"), name, line - start);
}

void fcl_translate_log(const char *log, const char *source, fcl_text *text)
{
    fcl_text_add(text, "");
    for (; *log; log = next_line(log)) {
        if (strncmp(log, PLACE, strlen(PLACE)) == 0) {
            char *rest = NULL;
            add_place(source, strtol(log + strlen(PLACE), &rest, 10), text);
            log = rest;
        }
        fcl_text_printf(text, "%.*s", (int)(next_line(log) - log), log);
    }
}
