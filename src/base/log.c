#include "base/log.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

void fcl_log(const fcl_logger *log, foldcl_log_level level, const char *format, ...)
{
    if (!log->write)
        return;
    fcl_text text = {0};
    va_list args;
    va_start(args, format);
    fcl_text_vprintf(&text, format, args);
    va_end(args);
    for (size_t end = text.data ? strlen(text.data) : 0; end > 0 && text.data[end - 1] == '\n';)
        text.data[--end] = 0;
    if (text.data)
        log->write(log->user, level, text.data);
    free(text.data);
}
