/* Makes an integral image with two scans, and uses it to add up a box of pixels in four lookups. */
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>

#include <stdio.h>

enum { HEIGHT = 480, WIDTH = 640 };

static uint8_t image[HEIGHT][WIDTH];

/* integral[y][x] is the sum of the pixels above row y and left of column x. So its first row and
 * column are 0. */
static uint32_t integral[HEIGHT + 1][WIDTH + 1];

static foldcl_status add_up(foldcl_context *context, foldcl_tensor from, foldcl_tensor to, int axis,
                            foldcl_error *error)
{
    const foldcl_scan inclusive = {.exclusive = false};
    const foldcl_output sum = {.op = FOLDCL_SUM, .values = to};
    const foldcl_reduction reduction = {.input = from,
                                        .axes = &axis,
                                        .axis_count = 1,
                                        .scan = &inclusive,
                                        .outputs = &sum,
                                        .output_count = 1};
    return foldcl_reduce_host(context, &reduction, error);
}

int main(void)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            image[y][x] = (uint8_t)(x * y % 251);

    const int64_t shape[] = {HEIGHT, WIDTH}, strides[] = {WIDTH + 1, 1};
    const foldcl_tensor pixels = {.data = image, .dtype = FOLDCL_U8, .rank = 2, .shape = shape};
    const foldcl_tensor sums = {.data = &integral[1][1],
                                .dtype = FOLDCL_U32,
                                .rank = 2,
                                .shape = shape,
                                .strides = strides};

    /* First along the rows, and then down the columns, in place. */
    foldcl_context *context;
    foldcl_error error;
    const bool failed = foldcl_context_create(NULL, &context, &error) ||
                        add_up(context, pixels, sums, 1, &error) ||
                        add_up(context, sums, sums, 0, &error);
    foldcl_context_destroy(context);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    const int top = 100, bottom = 333, left = 7, right = WIDTH;
    const uint32_t box = integral[bottom][right] - integral[top][right] - integral[bottom][left] +
                         integral[top][left];
    printf("the box adds up to %u\n", (unsigned)box);

    uint32_t slowly = 0;
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++)
            slowly += image[y][x];
    return box != slowly;
}
