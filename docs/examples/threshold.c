/* Separates the bright parts of an image from its background by Otsu's method, which takes the
 * threshold from the image's histogram. */
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>

#include <stdio.h>

enum { HEIGHT = 240, WIDTH = 320, LEVELS = 256, SIDE = 100 };

static uint8_t pixels[HEIGHT][WIDTH];

/* The last dark level, chosen so that the means of dark and bright lie furthest apart. */
static int otsu(const int64_t counts[LEVELS])
{
    double all = 0, sum = 0, dark = 0, dark_sum = 0, best = 0;
    for (int level = 0; level < LEVELS; level++) {
        all += (double)counts[level];
        sum += (double)(level * counts[level]);
    }
    int threshold = 0;
    for (int level = 0; level < LEVELS; level++) {
        dark += (double)counts[level];
        dark_sum += (double)(level * counts[level]);
        if (dark == 0 || dark == all)
            continue;
        const double gap = (sum - dark_sum) / (all - dark) - dark_sum / dark;
        if (dark * (all - dark) * gap * gap > best) {
            best = dark * (all - dark) * gap * gap;
            threshold = level;
        }
    }
    return threshold;
}

int main(void)
{
    /* A square of 160 to 209, on a background of 30 to 79. */
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            pixels[y][x] = (uint8_t)((x < SIDE && y < SIDE ? 160 : 30) + (7 * x + 13 * y) % 50);

    int64_t counts[LEVELS] = {0};
    const foldcl_output size = {
        .op = FOLDCL_SIZE,
        .values = {.data = counts, .dtype = FOLDCL_I64, .rank = 1, .shape = (int64_t[]){LEVELS}}};
    const foldcl_reduction histogram = {
        .input = {.data = pixels,
                  .dtype = FOLDCL_U8,
                  .rank = 2,
                  .shape = (int64_t[]){HEIGHT, WIDTH}},
        .bins = &(foldcl_bins){.count = LEVELS, .low = 0, .high = LEVELS},
        .outputs = &size,
        .output_count = 1,
    };

    foldcl_context *context;
    foldcl_error error;
    const bool failed = foldcl_context_create(NULL, &context, &error) ||
                        foldcl_reduce_host(context, &histogram, &error);
    foldcl_context_destroy(context);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const int threshold = otsu(counts);
    int bright = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            bright += pixels[y][x] > threshold;
    printf("%d pixels are above %d\n", bright, threshold);
    return bright != SIDE * SIDE;
}
