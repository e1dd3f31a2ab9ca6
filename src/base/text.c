#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fcl_text_fail(fcl_text *text)
{
    free(text->data);
    *text = (fcl_text){.failed = true};
}

static bool reserve(fcl_text *text, size_t extra)
{
    if (text->failed)
        return false;
    if (text->data && text->length + extra < text->capacity)
        return true;
    const size_t capacity = 2 * (text->length + extra) + 64;
    char *data = realloc(text->data, capacity);
    if (!data) {
        fcl_text_fail(text);
        return false;
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

void fcl_text_add(fcl_text *text, const char *string)
{
    const size_t length = strlen(string);
    if (!reserve(text, length))
        return;
    memcpy(text->data + text->length, string, length + 1);
    text->length += length;
}

void fcl_text_vprintf(fcl_text *text, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0 || !reserve(text, (size_t)length))
        return;
    vsnprintf(text->data + text->length, (size_t)length + 1, format, args);
    text->length += (size_t)length;
}

void fcl_text_printf(fcl_text *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fcl_text_vprintf(text, format, args);
    va_end(args);
}

char *fcl_format(const char *format, ...)
{
    fcl_text text = {0};
    va_list args;
    va_start(args, format);
    fcl_text_vprintf(&text, format, args);
    va_end(args);
    return text.data;
}
