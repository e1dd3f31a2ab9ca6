/* An object with nested lists for each result. With names, an object of those. */
#include "digits.h"
#include "quote.h"
#include "text.h"

#include <math.h>

/* JSON has no number that is not finite, so those are strings. */
static void write_number(FILE *to, const void *data, foldcl_dtype dtype, int64_t at)
{
    const char *quote = isfinite(number_get(data, dtype, at)) ? "" : "\"";
    fprintf(to, "%s%s%s", quote, format_for_programs(data, dtype, at).text, quote);
}

static void write_element(FILE *to, const foldcl_tensor *t, int64_t at)
{
    if (!is_complex(t->dtype)) {
        write_number(to, t->data, t->dtype, at);
        return;
    }
    for (int part = 0; part < 2; part++) {
        fputs(part ? ", " : "[", to);
        write_number(to, t->data, part_of(t->dtype), 2 * at + part);
    }
    putc(']', to);
}

/* It recurses once for each axis. `at` is the next element. */
static void write_lists(FILE *to, const result_t *result, int axis, int64_t *at)
{
    if (axis == result->tensor.rank) {
        write_element(to, &result->tensor, (*at)++);
        shed_now_and_then(result, *at);
        return;
    }
    putc('[', to);
    for (int64_t i = 0; i < result->shape[axis] && !ferror(to); i++) {
        fputs(i ? ", " : "", to);
        write_lists(to, result, axis + 1, at);
    }
    putc(']', to);
}

static void write_record(FILE *to, const record_t *record)
{
    putc('{', to);
    for (int i = 0; i < record->count; i++) {
        int64_t at = 0;
        fputs(i ? ", " : "", to);
        print_json_string(to, record->results[i].key);
        fputs(": ", to);
        write_lists(to, &record->results[i], 0, &at);
    }
    putc('}', to);
}

bool json_write(FILE *to, const record_t *records, size_t count)
{
    for (size_t r = 0; r < count; r++) {
        if (records->name) {
            fputs(r ? ",\n  " : "{\n  ", to);
            print_json_string(to, records[r].name);
            fputs(": ", to);
        }
        write_record(to, &records[r]);
    }
    fputs(records->name ? "\n}\n" : "\n", to);
    return !ferror(to);
}
