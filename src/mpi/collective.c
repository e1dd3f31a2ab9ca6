#include "collective.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

foldcl_status fmpi_fail(foldcl_error *error, foldcl_status status, const char *format, ...)
{
    *error = (foldcl_error){.status = status};
    va_list args;
    va_start(args, format);
    vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
    return status;
}

foldcl_status fmpi_check(int code, const char *call, foldcl_error *error)
{
    if (code == MPI_SUCCESS)
        return FOLDCL_OK;
    char why[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, why, &length);
    return fmpi_fail(error, FOLDCL_ERROR_MPI, "%s failed: %s", call, why);
}

foldcl_status fmpi_agree(foldcl_status status, MPI_Comm comm, foldcl_error *error)
{
    int rank = 0, first = INT_MAX;
    if (fmpi_check(MPI_Comm_rank(comm, &rank), "MPI_Comm_rank", error))
        return FOLDCL_ERROR_MPI;
    const int mine = status == FOLDCL_OK ? INT_MAX : rank;
    if (fmpi_check(MPI_Allreduce(&mine, &first, 1, MPI_INT, MPI_MIN, comm), "MPI_Allreduce", error))
        return FOLDCL_ERROR_MPI;
    if (first == INT_MAX)
        return status;
    foldcl_error theirs = *error;
    theirs.status = status;
    if (fmpi_check(MPI_Bcast(&theirs, (int)sizeof theirs, MPI_BYTE, first, comm), "MPI_Bcast",
                   error))
        return FOLDCL_ERROR_MPI;
    fmpi_fail(error, theirs.status, "rank %d: %.2000s", first, theirs.message);
    error->cl_status = theirs.cl_status;
    return theirs.status;
}
