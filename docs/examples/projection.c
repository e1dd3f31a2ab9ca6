/* The median of a stack of exposures removes the cosmic rays that hit single frames. Two
 * percentiles of that image then give contrast limits, which a few hot pixels cannot spoil. */
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>

#include <stdio.h>

enum { FRAMES = 9, HEIGHT = 120, WIDTH = 200, SATURATED = 65535 };

static uint16_t stack[FRAMES][HEIGHT][WIDTH], image[HEIGHT][WIDTH];

/* A ramp from 1,000 up to 2,990, with one hot pixel in the middle of each row. */
static uint16_t scene(int x)
{
    return (uint16_t)(x == WIDTH / 2 ? SATURATED : 1000 + 10 * x);
}

static foldcl_status project(foldcl_context *context, foldcl_tensor result, foldcl_error *error)
{
    const foldcl_output median = {.op = FOLDCL_MEDIAN, .values = result};
    const foldcl_reduction reduction = {
        .input = {.data = stack,
                  .dtype = FOLDCL_U16,
                  .rank = 3,
                  .shape = (int64_t[]){FRAMES, HEIGHT, WIDTH}},
        .axes = (int[]){0},
        .axis_count = 1,
        .outputs = &median,
        .output_count = 1,
    };
    return foldcl_reduce_host(context, &reduction, error);
}

static foldcl_status find_limits(foldcl_context *context, foldcl_tensor input, uint16_t limits[2],
                                 foldcl_error *error)
{
    /* The result has a first axis with a place for each q. `nearest` gives values of pixels, where
     * the default method would interpolate between them. */
    const foldcl_output percentiles = {
        .op = FOLDCL_QUANTILE,
        .q = (double[]){0.0125, 0.9875},
        .q_count = 2,
        .method = FOLDCL_METHOD_NEAREST,
        .values = {.data = limits, .dtype = FOLDCL_U16, .rank = 1, .shape = (int64_t[]){2}},
    };
    const foldcl_reduction reduction = {.input = input, .outputs = &percentiles, .output_count = 1};
    return foldcl_reduce_host(context, &reduction, error);
}

int main(void)
{
    /* A ray hits each pixel in at most two frames. */
    for (int f = 0; f < FRAMES; f++)
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                stack[f][y][x] = (f + 3 * y + x) % 7 == 0 ? SATURATED : scene(x);

    const foldcl_tensor projection = {
        .data = image, .dtype = FOLDCL_U16, .rank = 2, .shape = (int64_t[]){HEIGHT, WIDTH}};
    uint16_t limits[2] = {0};
    foldcl_context *context;
    foldcl_error error;
    const bool failed = foldcl_context_create(NULL, &context, &error) ||
                        project(context, projection, &error) ||
                        find_limits(context, projection, limits, &error);
    foldcl_context_destroy(context);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    int rays = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            rays += image[y][x] != scene(x);
    printf("%d rays are left; show %d as black and %d as white\n", rays, limits[0], limits[1]);
    /* 1.25% of the pixels are two and a half columns, and the hot one is the brightest. */
    return !(rays == 0 && limits[0] == scene(2) && limits[1] == scene(WIDTH - 2));
}
