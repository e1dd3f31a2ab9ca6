#include "print.h"

#include "digits.h"
#include "quote.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Beyond this many elements, long axes show only their ends. */
#define SHOWN_WHOLE 200
#define SHOWN_MOST 2000
#define EDGE INT64_C(3)
#define LINE 100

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

static void print_tensor(int margin, const char *label, const foldcl_tensor *tensor)
{
    const int64_t count = count_elements(tensor);
    const int indent = printf("%*s%s%s", margin, "", label ? label : "", label ? ": " : "");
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

/* Characters, not bytes. */
static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static int widen(int width, const char *text)
{
    return width_of(text) > width ? width_of(text) : width;
}

/* A row for each record, whose results are single numbers. */
static void print_table(const record_t *records, char *const *names, size_t count)
{
    int name_width = width_of("name"), widths[MOST_IN_RECORD] = {0};
    for (size_t r = 0; r < count; r++) {
        name_width = widen(name_width, names[r]);
        for (int i = 0; i < records->count; i++)
            widths[i] = widen(widen(widths[i], records->results[i].key),
                              format_element(&records[r].results[i].tensor, 0).text);
    }
    printf("%-*s", name_width, "name");
    for (int i = 0; i < records->count; i++)
        printf("  %*s", widths[i], records->results[i].key);
    for (size_t r = 0; r < count; r++) {
        printf("\n%s%*s", names[r], name_width - width_of(names[r]), "");
        for (int i = 0; i < records->count; i++)
            printf("  %*s", widths[i], format_element(&records[r].results[i].tensor, 0).text);
    }
    putchar('\n');
}

static int print_named(const record_t *records, size_t count)
{
    char **names = calloc(count, sizeof *names);
    bool has_names = names != NULL, has_axes = false;
    for (size_t r = 0; has_names && r < count; r++) {
        has_names = (names[r] = printable(records[r].name)) != NULL;
        for (int i = 0; i < records[r].count; i++)
            has_axes |= records[r].results[i].tensor.rank > 0;
    }
    if (has_names && !has_axes)
        print_table(records, names, count);
    for (size_t r = 0; has_names && has_axes && r < count; r++) {
        printf("%s:\n", names[r]);
        for (int i = 0; i < records[r].count; i++)
            print_tensor(2, records[r].results[i].key, &records[r].results[i].tensor);
    }
    for (size_t r = 0; names && r < count; r++)
        free(names[r]);
    free(names);
    return has_names ? EXIT_OK : FAILED("out of memory");
}

int print_records(const record_t *records, size_t count)
{
    if (records->name)
        return print_named(records, count);
    for (int i = 0; i < records->count; i++)
        print_tensor(0, records->results[i].label, &records->results[i].tensor);
    return EXIT_OK;
}
