/* One rank of the tests that test_mpi.py starts. Each reduces its shard of a
 * trial, and checks the results against the reference for all of it. */
#include "trial.h"

#include <foldcl/mpi.h>

#include <stdio.h>
#include <string.h>

enum { LENGTH = 1000 };

static int rank, ranks;

/* Uneven, and rank 1's is empty. */
static int64_t start_of(int number)
{
    static const int64_t starts[][5] = {
        {0, LENGTH}, {0, LENGTH, LENGTH}, {0, 3, 3, LENGTH}, {0, 701, 701, 702, LENGTH}};
    return starts[ranks - 1][number];
}

typedef void (*spoil_fn)(foldcl_reduction *shard, foldcl_output *outputs);

static foldcl_status run(foldcl_context *context, const trial_t *trial, spoil_fn spoil,
                         foldcl_error *error)
{
    trial_input input;
    trial_run r = {0};
    foldcl_status status = trial_input_open(context, trial, trial_span(trial), &input, error);
    if (status == FOLDCL_OK)
        status = trial_open(context, trial, &input, &r, error);
    if (status == FOLDCL_OK) {
        foldcl_reduction shard = r.reduction;
        shard.input.shape = (int64_t[]){trial->shape[0], start_of(rank + 1) - start_of(rank)};
        shard.input.strides = r.trial.strides;
        shard.input.offset += start_of(rank);
        foldcl_bins bins = r.bins;
        if (trial_has_labels(trial)) {
            bins.labels.shape = shard.input.shape;
            bins.labels.strides = r.trial.strides;
            bins.labels.offset += start_of(rank);
            shard.bins = &bins;
        }
        if (spoil && rank == ranks - 1)
            spoil(&shard, r.outputs);
        status = foldcl_mpi_reduce(context, &shard, -1, MPI_COMM_WORLD, error);
    }
    if (status == FOLDCL_OK)
        status = trial_verify(&r, 0, error);
    trial_close(&r);
    trial_input_close(&input);
    return status;
}

static void lose_the_shape(foldcl_reduction *shard, foldcl_output *outputs)
{
    (void)outputs;
    shard->input.shape = NULL;
}

static void force_the_impossible(foldcl_reduction *shard, foldcl_output *outputs)
{
    (void)outputs;
    shard->choices.vector = 3;
}

static void skip_nan_alone(foldcl_reduction *shard, foldcl_output *outputs)
{
    (void)shard;
    outputs[0].skip_nan = true;
}

static void lose_an_output(foldcl_reduction *shard, foldcl_output *outputs)
{
    (void)shard;
    outputs[0].values.offset = -1;
}

static bool report(const char *name, foldcl_status status, const foldcl_error *error,
                   const char *words)
{
    const bool passed =
        words ? status != FOLDCL_OK && strstr(error->message, words) : status == FOLDCL_OK;
    if (!passed)
        printf("rank %d, %s: %s\n", rank, name, status ? error->message : "no failure");
    return passed;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    foldcl_context *context = NULL;
    foldcl_error error;
    if (ranks > 4 ||
        !report("context", foldcl_context_create(NULL, &context, &error), &error, NULL))
        return MPI_Abort(MPI_COMM_WORLD, 1);

    const trial_t mixed = {FOLDCL_F32,
                           2,
                           {3, LENGTH},
                           .axes = 2,
                           .output_count = 3,
                           .outputs = {{FOLDCL_SUM, .exact = true}, {FOLDCL_ARGMAX}, {FOLDCL_VAR}},
                           .choices = {FOLDCL_STRATEGY_WORK_ITEM, .vector = 1},
                           .way = BY_CALL};
    const data_kind kinds[] = {DATA_TIES, DATA_CANCELLING, DATA_OFFSET, DATA_SPECIAL};
    int passed = 0;
    for (size_t i = 0; i < 2 * COUNT_OF(kinds); i++) {
        trial_t trial = mixed;
        trial.data = kinds[i / 2];
        trial.way = i / 2 % 2 ? BY_HOST : BY_CALL;
        trial.output_count = i % 2 ? 1 : 3;
        trial.outputs[0] = i % 2 ? (trial_output){FOLDCL_TOPK, .k = 9} : trial.outputs[0];
        passed +=
            report(trial_describe(&trial).text, run(context, &trial, NULL, &error), &error, NULL);
    }
    const trial_bins bins[] = {{LABELS_STRAY, 40}, {HISTOGRAM_EDGES, 12, -2, 2}};
    for (size_t i = 0; i < COUNT_OF(bins); i++) {
        trial_t trial = mixed;
        trial.choices = (foldcl_choices){0};
        trial.outputs[2].op = FOLDCL_SIZE;
        trial.bins = bins[i];
        passed +=
            report(trial_describe(&trial).text, run(context, &trial, NULL, &error), &error, NULL);
    }
    /* The last rank fails: before its work, in it, in the merge, and after that. */
    passed += report("shape", run(context, &mixed, lose_the_shape, &error), &error, "no shape");
    passed +=
        report("plan", run(context, &mixed, force_the_impossible, &error), &error, "forced to 3");
    passed += report("merge", run(context, &mixed, skip_nan_alone, &error), &error,
                     ranks > 1 ? "another reduction" : NULL);
    passed +=
        report("output", run(context, &mixed, lose_an_output, &error), &error, "leaves its buffer");
    error = (foldcl_error){FOLDCL_ERROR_FILE, 0, "no data here"};
    passed += report("own", foldcl_mpi_merge(NULL, FOLDCL_ERROR_FILE, MPI_COMM_WORLD, &error),
                     &error, "rank 0: no data here");
    passed += report("afterwards", run(context, &mixed, NULL, &error), &error, NULL);
    printf("%d passed\n", passed);
    foldcl_context_destroy(context);
    MPI_Finalize();
    return 0;
}
