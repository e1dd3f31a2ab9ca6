#include "print.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Beyond this many elements, long axes show only their ends. */
#define SHOWN_WHOLE 200
#define SHOWN_MOST 2000
#define EDGE INT64_C(3)
#define LINE 100

typedef struct {
    char text[72];
} word_t;

/* The fewest digits that read back as the same element. */
static word_t format_real(foldcl_dtype dtype, double x)
{
    word_t w = {"nan"};
    if (isnan(x))
        return w;
    /* Whole numbers are shown in full. */
    if (fabs(x) < (dtype == FOLDCL_F64 ? 1e15 : 1e8) && x == floor(x)) {
        snprintf(w.text, sizeof w.text, "%.0f", x);
        return w;
    }
    for (int digits = 1; digits <= 17; digits++) {
        snprintf(w.text, sizeof w.text, "%.*g", digits, x);
        if (number_round(dtype, strtod(w.text, NULL)) == x)
            break;
    }
    return w;
}

/* As Python writes one, such as 1.5-2j. */
static word_t format_complex(const foldcl_tensor *t, int64_t at)
{
    const foldcl_dtype part = part_of(t->dtype);
    const word_t real = format_real(part, number_get(t->data, part, 2 * at));
    const word_t imaginary = format_real(part, number_get(t->data, part, 2 * at + 1));
    word_t w;
    snprintf(w.text, sizeof w.text, "%.32s%s%.32sj", real.text, *imaginary.text == '-' ? "" : "+",
             imaginary.text);
    return w;
}

static word_t format_element(const foldcl_tensor *t, int64_t at)
{
    if (is_complex(t->dtype))
        return format_complex(t, at);
    const double x = number_get(t->data, t->dtype, at);
    if (is_real(t->dtype))
        return format_real(t->dtype, x);
    word_t w;
    if (t->dtype == FOLDCL_BOOL)
        snprintf(w.text, sizeof w.text, "%s", x != 0 ? "true" : "false");
    else if (t->dtype == FOLDCL_I64)
        snprintf(w.text, sizeof w.text, "%" PRId64, ((const int64_t *)t->data)[at]);
    else if (t->dtype == FOLDCL_U64)
        snprintf(w.text, sizeof w.text, "%" PRIu64, ((const uint64_t *)t->data)[at]);
    else
        snprintf(w.text, sizeof w.text, "%.0f", x);
    return w;
}

typedef struct {
    const foldcl_tensor *tensor;
    int64_t position[FOLDCL_MAX_RANK];
    bool shorten;
} cursor_t;

static int64_t offset_of(const cursor_t *c)
{
    int64_t at = 0;
    for (int axis = 0; axis < c->tensor->rank; axis++)
        at = at * c->tensor->shape[axis] + c->position[axis];
    return at;
}

/* Moves to the next element shown. Returns the axis that stepped, or -1 at the end. */
static int advance(cursor_t *c, bool *skipped)
{
    for (int axis = c->tensor->rank - 1; axis >= 0; axis--) {
        const int64_t size = c->tensor->shape[axis];
        *skipped = ++c->position[axis] == EDGE && c->shorten && size > 2 * EDGE;
        if (*skipped)
            c->position[axis] = size - EDGE;
        if (c->position[axis] < size)
            return axis;
        c->position[axis] = 0;
    }
    return -1;
}

static void repeat(int character, int count)
{
    for (int i = 0; i < count; i++)
        putchar(character);
}

static int widest(cursor_t c)
{
    size_t width = 0;
    bool skipped = false;
    for (int shown = 0; shown < SHOWN_MOST; shown++) {
        const size_t length = strlen(format_element(c.tensor, offset_of(&c)).text);
        width = length > width ? length : width;
        if (advance(&c, &skipped) < 0)
            break;
    }
    return (int)width;
}

static void print_elements(cursor_t c, int indent)
{
    const int rank = c.tensor->rank, width = rank > 1 ? widest(c) : 0;
    int column = indent + rank;
    repeat('[', rank);
    for (int shown = 1;; shown++) {
        column += printf("%*s", width, format_element(c.tensor, offset_of(&c)).text);
        bool skipped = false;
        const int axis = advance(&c, &skipped), closed = rank - 1 - axis;
        if (axis < 0 || shown == SHOWN_MOST) {
            fputs(axis < 0 ? "" : ", ...", stdout);
            repeat(']', rank);
            return;
        }
        repeat(']', closed);
        putchar(',');
        if (closed == 0)
            column += 1 + printf("%s", skipped ? " ..., " : " ");
        else if (skipped)
            printf("\n%*s...,", indent + axis + 1, "");
        if (closed > 0 || column + width + 12 > LINE) {
            printf("%s%*s", closed > 1 ? "\n\n" : "\n", indent + axis + 1, "");
            repeat('[', closed);
            column = indent + rank;
        }
    }
}

void print_tensor(const char *label, const foldcl_tensor *tensor)
{
    int64_t count = 1;
    for (int axis = 0; axis < tensor->rank; axis++)
        count *= tensor->shape[axis];
    const int indent = label ? printf("%s: ", label) : 0;
    if (count)
        print_elements((cursor_t){tensor, .shorten = count > SHOWN_WHOLE}, indent);
    else
        fputs("[]", stdout);
    if (count > SHOWN_WHOLE || (count == 0 && tensor->rank > 1)) {
        for (int axis = 0; axis < tensor->rank; axis++)
            printf("%s%" PRId64, axis ? " x " : "  (", tensor->shape[axis]);
        printf(" %s)", foldcl_dtype_name(tensor->dtype));
    }
    putchar('\n');
}
