/* An exact sum over the ranks of an MPI program: the same bits on any number of them. */
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/mpi.h>

#include <stdio.h>

enum { COUNT = 3000 };

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    /* The whole is a thousand times 1e30, 0.5, -1e30, of which each rank has a part. */
    static float shard[COUNT];
    const int first = COUNT * rank / ranks;
    const int64_t length = COUNT * (rank + 1) / ranks - first;
    for (int i = 0; i < length; i++)
        shard[i] = (float[]){1e30F, 0.5F, -1e30F}[(first + i) % 3];

    float sum = 0;
    const foldcl_output output = {
        .op = FOLDCL_SUM, .values = {.data = &sum, .dtype = FOLDCL_F32}, .exact = true};
    const foldcl_reduction reduction = {
        .input = {.data = shard, .dtype = FOLDCL_F32, .rank = 1, .shape = &length},
        .outputs = &output,
        .output_count = 1,
    };

    /* A rank without a context still joins in, so that the others hear of it. */
    foldcl_context *context;
    foldcl_error error;
    if (foldcl_context_create(NULL, &context, &error))
        fprintf(stderr, "%s\n", error.message);
    if (foldcl_mpi_reduce(context, &reduction, 0, MPI_COMM_WORLD, &error))
        fprintf(stderr, "%s\n", error.message);
    else if (rank == 0)
        printf("%g\n", sum);
    foldcl_context_destroy(context);
    MPI_Finalize();
    return sum == 500 ? 0 : 1;
}
