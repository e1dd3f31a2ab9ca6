/* foldcl-mpi: reductions of tensors that are sharded over the ranks of an MPI
 * communicator. Link it and foldcl.
 *
 * Both calls are collective: every rank of `comm`, an intracommunicator, makes
 * them in the same order, from a thread that may call MPI. If they fail on one
 * rank they fail on all, with that rank's status and message. */
#ifndef FOLDCL_MPI_H
#define FOLDCL_MPI_H

#include <foldcl/foldcl.h>

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reduces the tensor that the ranks' shards make when they are joined, in the
 * order of the ranks, along the reduced axis `axis`. Shards may be uneven or
 * empty, in buffers or in host memory. Indices count in the whole tensor. It
 * returns when the same results are in the outputs of every rank. */
FOLDCL_API foldcl_status foldcl_mpi_reduce(foldcl_context *context, const foldcl_reduction *shard,
                                           int axis, MPI_Comm comm, foldcl_error *error);

/* Leaves every rank's state holding what all of them held. A rank whose own
 * work has failed passes that `status`, with its message in `error`, and needs
 * no state. After a failure, what the states hold is undefined. */
FOLDCL_API foldcl_status foldcl_mpi_merge(foldcl_state *state, foldcl_status status, MPI_Comm comm,
                                          foldcl_error *error);

#ifdef __cplusplus
}
#endif

#endif
