/* Keeps the ranks in step: they agree on failures before they depend on each other. */
#ifndef FOLDCL_MPI_COLLECTIVE_H
#define FOLDCL_MPI_COLLECTIVE_H

#include <foldcl/mpi.h>

/* In this library, `error` is never NULL. */
foldcl_status fmpi_fail(foldcl_error *error, foldcl_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
foldcl_status fmpi_check(int code, const char *call, foldcl_error *error);

/* Gives every rank the status and the error of the lowest rank that has failed. */
foldcl_status fmpi_agree(foldcl_status status, MPI_Comm comm, foldcl_error *error);

foldcl_status fmpi_merge(foldcl_state *state, foldcl_status status, MPI_Comm comm,
                         foldcl_error *error);

#endif
