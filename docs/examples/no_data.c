/* Statistics of an elevation map in which -32768 stands for "no data". A mask leaves those pixels
 * out, and the heights stay integers. A position gives the middle of the survey. */
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>

#include <math.h>
#include <stdio.h>

enum { HEIGHT = 200, WIDTH = 300, NO_DATA = -32768 };

static int16_t metres[HEIGHT][WIDTH];

static foldcl_tensor scalar(void *data, foldcl_dtype dtype)
{
    return (foldcl_tensor){.data = data, .dtype = dtype};
}

int main(void)
{
    /* The survey covers the first 100 columns, which slope from -50 m up to 49 m. */
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            metres[y][x] = (int16_t)(x < 100 ? x - 50 : NO_DATA);

    int16_t min = 0, max = 0;
    int64_t pixels = 0, peak = 0;
    float mean = 0, std = 0, centre = 0;
    const foldcl_output outputs[] = {
        {.op = FOLDCL_SIZE, .values = scalar(&pixels, FOLDCL_I64)},
        {.op = FOLDCL_MIN, .values = scalar(&min, FOLDCL_I16)},
        {.op = FOLDCL_MAX,
         .values = scalar(&max, FOLDCL_I16),
         .indices = scalar(&peak, FOLDCL_I64)},
        {.op = FOLDCL_MEAN, .values = scalar(&mean, FOLDCL_F32)},
        {.op = FOLDCL_STD, .values = scalar(&std, FOLDCL_F32)},
        /* This one reduces each pixel's column in place of its height. */
        {.op = FOLDCL_MEAN, .of = "i1", .values = scalar(&centre, FOLDCL_F32)},
    };
    const foldcl_parameter no_data = {.name = "no_data", .dtype = FOLDCL_I32, .value.i32 = NO_DATA};
    const foldcl_reduction reduction = {
        .input = {.data = metres,
                  .dtype = FOLDCL_I16,
                  .rank = 2,
                  .shape = (int64_t[]){HEIGHT, WIDTH}},
        .where = "x != no_data",
        .parameters = &no_data,
        .parameter_count = 1,
        .outputs = outputs,
        .output_count = 6,
    };

    foldcl_context *context;
    foldcl_error error;
    const bool failed = foldcl_context_create(NULL, &context, &error) ||
                        foldcl_reduce_host(context, &reduction, &error);
    foldcl_context_destroy(context);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%d pixels with data, around column %g\n", (int)pixels, centre);
    printf("%d to %d m, mean %g, std %g\n", min, max, mean, std);
    printf("the first of the highest is in row %d, column %d\n", (int)(peak / WIDTH),
           (int)(peak % WIDTH));
    const bool right = pixels == 20000 && min == -50 && max == 49 && peak == 99 &&
                       fabsf(mean + 0.5F) < 1e-5F && fabsf(std - 28.86607F) < 1e-3F &&
                       fabsf(centre - 49.5F) < 1e-4F;
    return !right;
}
