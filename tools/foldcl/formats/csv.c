/* One table under a header. A row has any name, a position, and the value there of each column.
 * Columns of different shapes take different rows, and leave the others' cells empty. */
#include "digits.h"
#include "quote.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* A result has a column for each q, for each part of a complex number, or for each end of a bin. */
typedef struct {
    int result;
    int q;    /* its place, or -1 */
    int part; /* 0 or 1, or -1 */
    int end;  /* 0 or 1, or -1 */
} column_t;

/* A column in one record. Its cell in row n is element first + n / repeats % length * step. */
typedef struct {
    const result_t *result;
    int rank;
    const int64_t *shape;
    int64_t first, repeats, length, step;
    bool is_blank; /* the imaginary part of a real */
} view_t;

static size_t list_columns(const record_t *records, size_t count, column_t *columns)
{
    size_t listed = 0;
    for (int i = 0; i < records->count; i++) {
        const result_t *result = &records->results[i];
        bool has_parts = false;
        for (size_t r = 0; r < count; r++)
            has_parts |= is_complex(records[r].results[i].tensor.dtype);
        const bool has_ends = result->has_edges && i > 0;
        const int splits = result->q ? (int)result->shape[0] : has_ends ? 2 : 1;
        for (int split = 0; split < splits; split++)
            for (int part = 0; part <= has_parts; part++)
                columns[listed++] = (column_t){i, result->q ? split : -1, has_parts ? part : -1,
                                               has_ends ? split : -1};
    }
    return listed;
}

static view_t view_of(const record_t *record, const column_t *column)
{
    const result_t *result = &record->results[column->result];
    view_t view = {
        result, result->tensor.rank, result->shape, 0, 1, count_elements(&result->tensor), 1};
    if (column->q >= 0) {
        view.length /= *view.shape++;
        view.rank--;
        view.first = column->q * view.length;
    }
    if (column->end >= 0) {
        const foldcl_tensor *counts = &result[-1].tensor;
        view = (view_t){result, counts->rank, counts->shape, column->end, 1, view.length - 1, 1};
        for (int axis = result->bins_axis + 1; axis < counts->rank; axis++)
            view.repeats *= counts->shape[axis];
    }
    if (is_complex(result->tensor.dtype)) {
        view.first = 2 * view.first + column->part;
        view.step = 2;
    }
    view.is_blank = column->part == 1 && view.step == 1;
    return view;
}

static bool have_same_shape(const view_t *a, const view_t *b)
{
    return a->rank == b->rank && memcmp(a->shape, b->shape, (size_t)a->rank * sizeof(int64_t)) == 0;
}

static bool write_title(FILE *to, const record_t *record, const column_t *column)
{
    const result_t *result = &record->results[column->result];
    const size_t size = strlen(result->key) + sizeof(digits_t) + sizeof "_imag";
    char *title = malloc(size);
    if (!title)
        return false;
    snprintf(title, size, "%s%s%s%s",
             column->end < 0 ? result->key
             : column->end   ? "high"
                             : "low",
             column->q < 0 ? "" : "_",
             column->q < 0 ? "" : format_for_programs(result->q, FOLDCL_F64, column->q).text,
             column->part < 0 ? ""
             : column->part   ? "_imag"
                              : "_real");
    print_csv_string(to, title);
    free(title);
    return true;
}

/* The rows of the columns that have the shape of `lead`. */
static void write_rows(FILE *to, const char *name, int rank, const view_t *views, size_t count,
                       const view_t *lead)
{
    const int64_t rows = count_elements(&(foldcl_tensor){.rank = lead->rank, .shape = lead->shape});
    int64_t position[FOLDCL_MAX_RANK] = {0};
    for (int64_t row = 0; row < rows && !ferror(to); row++) {
        if (name) {
            print_csv_string(to, name);
            putc(',', to);
        }
        for (int axis = 0; axis < lead->rank; axis++)
            fprintf(to, "%" PRId64 ",", position[axis]);
        for (int axis = lead->rank; axis < rank; axis++)
            putc(',', to);
        for (const view_t *v = views; v < views + count; v++) {
            const foldcl_tensor *t = &v->result->tensor;
            if (have_same_shape(v, lead) && !v->is_blank)
                fputs(format_for_programs(t->data, part_of(t->dtype),
                                          v->first + row / v->repeats % v->length * v->step)
                          .text,
                      to);
            putc(v + 1 < views + count ? ',' : '\n', to);
            shed_now_and_then(v->result, row + 1);
        }
        for (int axis = lead->rank - 1; axis >= 0 && ++position[axis] == lead->shape[axis]; axis--)
            position[axis] = 0;
    }
}

bool csv_write(FILE *to, const record_t *records, size_t count)
{
    static column_t columns[2 * (FOLDCL_MAX_QUANTILES + MOST_IN_RECORD)];
    static view_t views[COUNT_OF(columns)];
    const size_t width = list_columns(records, count, columns);
    int rank = 0;
    for (size_t i = 0; i < count * width; i++) {
        const int own = view_of(&records[i / width], &columns[i % width]).rank;
        rank = own > rank ? own : rank;
    }

    fputs(records->name ? "name," : "", to);
    for (int axis = 0; axis < rank; axis++)
        fprintf(to, "i%d,", axis);
    for (size_t c = 0; c < width; c++) {
        if (!write_title(to, records, &columns[c]))
            return false;
        putc(c + 1 < width ? ',' : '\n', to);
    }
    for (const record_t *record = records; record < records + count; record++) {
        for (size_t c = 0; c < width; c++)
            views[c] = view_of(record, &columns[c]);
        for (const view_t *lead = views; lead < views + width; lead++) {
            const view_t *first = views;
            while (!have_same_shape(first, lead))
                first++;
            if (first == lead)
                write_rows(to, record->name, rank, views, width, lead);
        }
    }
    return !ferror(to);
}
