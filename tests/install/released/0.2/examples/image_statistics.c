/* The minimum, maximum, mean and standard deviation of each channel of a batch
 * of RGB images, from one read of the pixels. */
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>

#include <math.h>
#include <stdio.h>

enum { IMAGES = 4, HEIGHT = 120, WIDTH = 160, CHANNELS = 3 };

static uint8_t pixels[IMAGES][HEIGHT][WIDTH][CHANNELS];

static foldcl_tensor per_channel(void *data, foldcl_dtype dtype)
{
    static const int64_t shape[] = {CHANNELS};
    return (foldcl_tensor){.data = data, .dtype = dtype, .rank = 1, .shape = shape};
}

int main(void)
{
    /* A chequerboard: channel c is 100 plus or minus 10 * (c + 1). */
    for (int i = 0; i < IMAGES; i++)
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                for (int c = 0; c < CHANNELS; c++)
                    pixels[i][y][x][c] = (uint8_t)(100 + ((x + y) % 2 ? 10 : -10) * (c + 1));

    uint8_t min[CHANNELS] = {0}, max[CHANNELS] = {0};
    float mean[CHANNELS] = {0}, std[CHANNELS] = {0};
    const foldcl_output outputs[] = {
        {.op = FOLDCL_MIN, .values = per_channel(min, FOLDCL_U8)},
        {.op = FOLDCL_MAX, .values = per_channel(max, FOLDCL_U8)},
        {.op = FOLDCL_MEAN, .values = per_channel(mean, FOLDCL_F32)},
        {.op = FOLDCL_STD, .values = per_channel(std, FOLDCL_F32)},
    };
    const foldcl_reduction reduction = {
        .input = {.data = pixels,
                  .dtype = FOLDCL_U8,
                  .rank = 4,
                  .shape = (int64_t[]){IMAGES, HEIGHT, WIDTH, CHANNELS}},
        .axes = (int[]){0, 1, 2},
        .axis_count = 3,
        .outputs = outputs,
        .output_count = 4,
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
    bool right = true;
    for (int c = 0; c < CHANNELS; c++) {
        const int swing = 10 * (c + 1);
        printf("%c: %d to %d, mean %g, std %g\n", "RGB"[c], min[c], max[c], mean[c], std[c]);
        right = right && min[c] == 100 - swing && max[c] == 100 + swing &&
                fabsf(mean[c] - 100) < 1e-4F && fabsf(std[c] - (float)swing) < 1e-4F;
    }
    return !right;
}
