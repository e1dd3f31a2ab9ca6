/* Merges states by MPI_Reduce, with an operation that merges on the device. */
#include "collective.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    foldcl_state *state;
    size_t size;
    foldcl_status status;
    foldcl_error *error;
} merge_t;

/* MPI gives an operation no pointer of the caller's. */
static _Thread_local merge_t *current;

/* A failure leaves zeros, which whoever gets them refuses. */
static void merge_saved(void *earlier, void *later, int *count, MPI_Datatype *type)
{
    (void)count, (void)type;
    merge_t *m = current;
    if (m && m->status == FOLDCL_OK &&
        !(m->status = foldcl_state_load(m->state, earlier, m->size, m->error)) &&
        !(m->status = foldcl_state_merge_saved(m->state, later, m->size, m->error)))
        m->status = foldcl_state_save(m->state, later, m->size, m->error);
    if (!m || m->status != FOLDCL_OK)
        memset(later, 0, sizeof(uint64_t));
}

static foldcl_status check_sizes(size_t size, MPI_Comm comm, foldcl_error *error)
{
    const int64_t mine[2] = {(int64_t)size, -(int64_t)size};
    int64_t most[2] = {0};
    if (fmpi_check(MPI_Allreduce(mine, most, 2, MPI_INT64_T, MPI_MAX, comm), "MPI_Allreduce",
                   error))
        return FOLDCL_ERROR_MPI;
    if (most[0] != -most[1])
        return fmpi_fail(error, FOLDCL_ERROR_STATE,
                         "the ranks do different reductions: their states have from %" PRId64
                         " to %" PRId64 " bytes",
                         -most[1], most[0]);
    if (size / 8 > INT_MAX)
        return fmpi_fail(error, FOLDCL_ERROR_UNSUPPORTED,
                         "a state of %zu bytes is too large for one message", size);
    return FOLDCL_OK;
}

/* One rank merges last and tells the others, so that unlike devices cannot disagree.
 * The operation is declared not to commute, which keeps the order of the ranks. */
static foldcl_status exchange(merge_t *m, void *mine, void *merged, MPI_Datatype type, MPI_Op op,
                              MPI_Comm comm)
{
    current = m;
    const int code = MPI_Reduce(mine, merged, 1, type, op, 0, comm);
    current = NULL;
    /* Zeros from a failed rank are not the cause, so that rank speaks first. */
    const bool refused = m->status == FOLDCL_ERROR_STATE;
    const foldcl_error refusal = *m->error;
    foldcl_status status = code      ? fmpi_check(code, "MPI_Reduce", m->error)
                           : refused ? FOLDCL_OK
                                     : m->status;
    if ((status = fmpi_agree(status, comm, m->error)))
        return status;
    *m->error = refusal;
    if ((status = fmpi_agree(m->status, comm, m->error)))
        return status;
    status = fmpi_check(MPI_Bcast(merged, 1, type, 0, comm), "MPI_Bcast", m->error);
    return fmpi_agree(status ? status : foldcl_state_load(m->state, merged, m->size, m->error),
                      comm, m->error);
}

foldcl_status fmpi_merge(foldcl_state *state, foldcl_status status, MPI_Comm comm,
                         foldcl_error *error)
{
    merge_t m = {state, status ? 0 : foldcl_state_size(state), FOLDCL_OK, error};
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Op op = MPI_OP_NULL;
    char *bytes = malloc(2 * m.size + 1);
    if (status == FOLDCL_OK)
        status = bytes ? foldcl_state_save(state, bytes, m.size, error)
                       : fmpi_fail(error, FOLDCL_ERROR_MEMORY, "out of host memory");
    if (status == FOLDCL_OK)
        status = fmpi_check(MPI_Type_contiguous((int)(m.size / 8 & INT_MAX), MPI_UINT64_T, &type),
                            "MPI_Type_contiguous", error);
    if (status == FOLDCL_OK)
        status = fmpi_check(MPI_Type_commit(&type), "MPI_Type_commit", error);
    if (status == FOLDCL_OK)
        status = fmpi_check(MPI_Op_create(merge_saved, 0, &op), "MPI_Op_create", error);
    status = fmpi_agree(status, comm, error);
    if (status == FOLDCL_OK)
        status = check_sizes(m.size, comm, error);
    if (status == FOLDCL_OK)
        status = exchange(&m, bytes, bytes + m.size, type, op, comm);
    if (op != MPI_OP_NULL)
        MPI_Op_free(&op);
    if (type != MPI_DATATYPE_NULL)
        MPI_Type_free(&type);
    free(bytes);
    return status;
}

foldcl_status foldcl_mpi_merge(foldcl_state *state, foldcl_status status, MPI_Comm comm,
                               foldcl_error *error)
{
    foldcl_error mine = {status, CL_SUCCESS, "its own work failed"};
    if (status != FOLDCL_OK && error)
        mine = *error;
    status = fmpi_merge(state, status, comm, &mine);
    if (status != FOLDCL_OK && error)
        *error = mine;
    return status;
}
