/* Finds the rows nearest to a query. A map gives each squared difference with no
 * temporary, and another turns each sum into a distance. */
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>

#include <math.h>
#include <stdio.h>

enum { ROWS = 1000, SIZE = 64, NEAREST = 617 };

static float points[ROWS][SIZE], query[SIZE], distances[ROWS];

int main(void)
{
    for (int i = 0; i < SIZE; i++) {
        query[i] = (float)(NEAREST + i) + 0.25F;
        for (int row = 0; row < ROWS; row++)
            points[row][i] = (float)(row + i);
    }

    const int64_t shape[] = {ROWS, SIZE};
    const foldcl_output distance = {
        .op = FOLDCL_SUM,
        .values = {.data = distances, .dtype = FOLDCL_F32, .rank = 1, .shape = shape},
        .map = "sqrt(x + eps)"};
    /* The query has one axis, so it is broadcast over the rows. */
    const foldcl_tensor y = {.data = query, .dtype = FOLDCL_F32, .rank = 1, .shape = shape + 1};
    const foldcl_parameter eps = {.name = "eps", .dtype = FOLDCL_F32, .value.f32 = 1e-6F};
    const foldcl_reduction reduction = {
        .input = {.data = points, .dtype = FOLDCL_F32, .rank = 2, .shape = shape},
        .axes = (int[]){1},
        .axis_count = 1,
        .outputs = &distance,
        .output_count = 1,
        .map = "(x - y) * (x - y)",
        .map_inputs = &y,
        .map_input_count = 1,
        .parameters = &eps,
        .parameter_count = 1,
    };

    foldcl_context *context;
    foldcl_error error;
    if (foldcl_context_create(NULL, &context, &error) ||
        foldcl_reduce_host(context, &reduction, &error))
        fprintf(stderr, "%s\n", error.message);
    foldcl_context_destroy(context);

    int best = 0;
    for (int row = 1; row < ROWS; row++)
        best = distances[row] < distances[best] ? row : best;
    printf("row %d is nearest, at %g\n", best, distances[best]);
    return best == NEAREST && fabsf(distances[best] - 2) < 1e-5F ? 0 : 1;
}
