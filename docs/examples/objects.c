/* The area, mean brightness, centroid and bounding box of each object in a label image, from one
 * call. */
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>

#include <stdio.h>

/* Label 0 is the background. */
enum { HEIGHT = 120, WIDTH = 160, LABELS = 4 };

typedef struct {
    int top, left, bottom, right;
} box_t;

static const box_t boxes[LABELS] = {{0}, {10, 10, 29, 49}, {50, 100, 110, 120}, {80, 5, 80, 6}};
static float image[HEIGHT][WIDTH];
static uint16_t labels[HEIGHT][WIDTH];

static foldcl_tensor per_pixel(void *data, foldcl_dtype dtype)
{
    static const int64_t shape[] = {HEIGHT, WIDTH};
    return (foldcl_tensor){.data = data, .dtype = dtype, .rank = 2, .shape = shape};
}

static foldcl_tensor per_label(void *data, foldcl_dtype dtype)
{
    static const int64_t shape[] = {LABELS};
    return (foldcl_tensor){.data = data, .dtype = dtype, .rank = 1, .shape = shape};
}

int main(void)
{
    for (int label = 1; label < LABELS; label++)
        for (int y = boxes[label].top; y <= boxes[label].bottom; y++)
            for (int x = boxes[label].left; x <= boxes[label].right; x++) {
                labels[y][x] = (uint16_t)label;
                image[y][x] = 10 * (float)label;
            }

    /* i0 and i1 are a pixel's row and column. A label that no pixel has would get an area of 0. */
    int32_t area[LABELS] = {0}, top[LABELS] = {0}, left[LABELS] = {0}, bottom[LABELS] = {0},
            right[LABELS] = {0};
    float mean[LABELS] = {0}, row[LABELS] = {0}, column[LABELS] = {0};
    const foldcl_output outputs[] = {
        {.op = FOLDCL_SIZE, .values = per_label(area, FOLDCL_I32)},
        {.op = FOLDCL_MEAN, .values = per_label(mean, FOLDCL_F32)},
        {.op = FOLDCL_MEAN, .of = "i0", .values = per_label(row, FOLDCL_F32)},
        {.op = FOLDCL_MEAN, .of = "i1", .values = per_label(column, FOLDCL_F32)},
        {.op = FOLDCL_MIN, .of = "i0", .values = per_label(top, FOLDCL_I32)},
        {.op = FOLDCL_MIN, .of = "i1", .values = per_label(left, FOLDCL_I32)},
        {.op = FOLDCL_MAX, .of = "i0", .values = per_label(bottom, FOLDCL_I32)},
        {.op = FOLDCL_MAX, .of = "i1", .values = per_label(right, FOLDCL_I32)},
    };
    const foldcl_reduction reduction = {
        .input = per_pixel(image, FOLDCL_F32),
        .bins = &(foldcl_bins){.count = LABELS, .labels = per_pixel(labels, FOLDCL_U16)},
        .outputs = outputs,
        .output_count = 8,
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
    bool right_answers = true;
    for (int i = 1; i < LABELS; i++) {
        const box_t b = boxes[i];
        printf("object %d: %d pixels of mean %g around (%g, %g), from (%d, %d) to (%d, %d)\n", i,
               area[i], mean[i], row[i], column[i], top[i], left[i], bottom[i], right[i]);
        right_answers = right_answers &&
                        area[i] == (b.bottom - b.top + 1) * (b.right - b.left + 1) &&
                        mean[i] == 10 * (float)i && 2 * row[i] == (float)(b.top + b.bottom) &&
                        2 * column[i] == (float)(b.left + b.right) && top[i] == b.top &&
                        left[i] == b.left && bottom[i] == b.bottom && right[i] == b.right;
    }
    return !right_answers;
}
