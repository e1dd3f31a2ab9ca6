#include "device/query.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fcl_ask(fcl_query *q, cl_device_info what, void *value, size_t size)
{
    if (q->code == CL_SUCCESS)
        q->code = clGetDeviceInfo(q->device, what, size, value, NULL);
}

foldcl_status fcl_query_outcome(const fcl_query *q, foldcl_error *error)
{
    if (q->code == CL_OUT_OF_HOST_MEMORY)
        return NO_MEMORY(error);
    return fcl_check_cl(q->code, "clGetDeviceInfo or clGetPlatformInfo", error);
}

static cl_int get_string(const fcl_query *q, cl_uint what, size_t size, char *text, size_t *needed)
{
    return what == CL_PLATFORM_NAME ? clGetPlatformInfo(q->platform, what, size, text, needed)
                                    : clGetDeviceInfo(q->device, what, size, text, needed);
}

char *fcl_ask_string(fcl_query *q, cl_uint what)
{
    size_t size = 0;
    if (q->code == CL_SUCCESS)
        q->code = get_string(q, what, 0, NULL, &size);
    if (q->code != CL_SUCCESS)
        return NULL;
    char *text = calloc(size + 1, 1);
    q->code = text ? get_string(q, what, size, text, NULL) : CL_OUT_OF_HOST_MEMORY;
    return text;
}

/* Names end up in line-based files, so control characters become spaces. */
void fcl_ask_name(fcl_query *q, cl_uint what, char *name, size_t capacity)
{
    char *text = fcl_ask_string(q, what);
    snprintf(name, capacity, "%s", text ? text + strspn(text, " ") : "");
    free(text);
    for (char *c = name; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
    for (size_t end = strlen(name); end > 0 && name[end - 1] == ' '; end--)
        name[end - 1] = 0;
}

bool fcl_has_word(const char *list, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = list; (at = strstr(at, word)); at += length)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == 0))
            return true;
    return false;
}
