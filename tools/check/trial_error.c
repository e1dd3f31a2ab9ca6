#include "trial_error.h"

#include <stdarg.h>
#include <stdio.h>

foldcl_status trial_fail(foldcl_error *error, foldcl_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    *error = (foldcl_error){.status = status};
    vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
    return status;
}

foldcl_status trial_check_cl(cl_int code, const char *what, foldcl_error *error)
{
    if (code == CL_SUCCESS)
        return FOLDCL_OK;
    trial_fail(error, FOLDCL_ERROR_OPENCL, "%s failed with OpenCL error %d", what, (int)code);
    return FOLDCL_ERROR_OPENCL;
}
