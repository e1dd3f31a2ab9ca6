#include "surprises.h"

#include <ctype.h>
#include <string.h>

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* Whether the code before `end` names a variable, outside comments and not as a member. */
static bool names(const char *code, const char *end, const char *variable)
{
    for (const char *at = code; at && at < end; at += at != NULL) {
        if (strncmp(at, "//", 2) == 0)
            at = strchr(at, '\n');
        else if (strncmp(at, "/*", 2) == 0)
            at = strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 1 : NULL;
        else if (strncmp(at, variable, strlen(variable)) == 0 &&
                 !is_in_name(at[strlen(variable)]) &&
                 (at == code || (!is_in_name(at[-1]) && at[-1] != '.')))
            return true;
    }
    return false;
}

/* A macro of the helpers can read a variable too. */
static bool is_read(const foldcl_reduction *r, const char *variable)
{
    for (const char *at = r->helpers; at && (at = strstr(at, "define")); at++) {
        const char *end = at + strcspn(at, "\n");
        while (*end && end[-1 - (end[-1] == '\r')] == '\\')
            end += 1 + strcspn(end + 1, "\n");
        if (names(at, end, variable))
            return true;
    }
    bool is = r->where && names(r->where, r->where + strlen(r->where), variable);
    const char *then = r->apply ? r->apply->then : NULL;
    is |= then && names(then, then + strlen(then), variable);
    is |= r->bins && r->map && names(r->map, r->map + strlen(r->map), variable);
    /* A named form has no outputs, and the first is then blank. */
    for (int i = 0; i == 0 || i < r->output_count; i++) {
        const char *map = r->outputs[i].of ? r->outputs[i].of : r->map ? r->map : "x";
        is |= names(map, map + strlen(map), variable);
    }
    return is;
}

static void warn_of_unread_files(const job_t *job)
{
    static const char *const letters[] = {"x", "y", "z", "w"};
    const foldcl_reduction *r = &job->reduction;
    /* A histogram reads the first file, and the positions of each label need only its shape. */
    for (int i = r->bins != NULL; i <= r->map_input_count; i++) {
        const char numbered[] = {'x', (char)('0' + i), 0};
        const char *name = i < FOLDCL_MAX_INPUTS ? letters[i] : numbered;
        if (!is_read(r, name) && !is_read(r, numbered))
            caution("%s never uses %s, so the values in %s play no part",
                    r->map             ? "--map"
                    : r->outputs[0].of ? "--of"
                    : job->apply.then  ? "--then"
                                       : "--where",
                    name, job->inputs[i].name);
    }
}

/* That of the files, or of the map's values if that is narrower. */
static foldcl_dtype type_of_terms(const job_t *job, const char *of)
{
    foldcl_reduction r = job->reduction;
    foldcl_dtype widest = r.input.dtype, mapped = FOLDCL_DTYPE_NONE;
    if (!r.map && !of)
        return widest;
    for (int i = 0; i < r.map_input_count; i++)
        if (foldcl_dtype_size(r.map_inputs[i].dtype) > foldcl_dtype_size(widest))
            widest = r.map_inputs[i].dtype;
    r.outputs = &(foldcl_output){.op = FOLDCL_MAX, .of = of};
    r.output_count = 1;
    if (foldcl_output_dtype(job->contexts[0], &r, 0, &mapped, NULL) != FOLDCL_OK)
        return widest;
    return foldcl_dtype_size(mapped) < foldcl_dtype_size(widest) ? mapped : widest;
}

static void warn_of_narrow_sums(const job_t *job)
{
    for (int i = 0; job->arguments.dtype_count && i < job->reduction.output_count; i++) {
        const foldcl_output *o = &job->outputs[i];
        const foldcl_dtype stored = o->values.dtype;
        const bool adds_up = o->op == FOLDCL_SUM || o->op == FOLDCL_SUMSQ ||
                             o->op == FOLDCL_NORM1 || o->op == FOLDCL_PROD;
        if (o->own || !adds_up || is_real(part_of(stored)) || stored == FOLDCL_BOOL)
            continue;
        const foldcl_dtype terms = type_of_terms(job, o->of);
        if (foldcl_dtype_size(stored) < foldcl_dtype_size(terms))
            caution(
                "the %s of %s is stored as %s, and may not fit: a type's name counts bits, so 8 "
                "bytes are %c64",
                job->name[i], foldcl_dtype_name(terms), foldcl_dtype_name(stored),
                foldcl_dtype_name(stored)[0]);
    }
}

static void warn_of_narrow_counts(const job_t *job)
{
    for (int i = 0; job->reduction.bins && i < job->reduction.output_count; i++) {
        const foldcl_output *o = &job->outputs[i];
        const bool is_byte = o->values.dtype == FOLDCL_I8 || o->values.dtype == FOLDCL_U8;
        if (is_byte && !o->own && (o->op == FOLDCL_SIZE || o->op == FOLDCL_COUNT))
            caution("counts are stored as %s, and may not fit: a type's name counts bits, so 8 "
                    "bytes are i64",
                    foldcl_dtype_name(o->values.dtype));
    }
}

/* As with a label for each row of a square table, which NumPy's rules give to the columns. */
static void warn_of_labels_across_slices(const job_t *job)
{
    const foldcl_tensor *labels = &job->bins.labels;
    bool varies[2] = {false, false};
    for (int i = 0; job->arguments.by && i < labels->rank; i++)
        varies[job->reduced >> (job->shape.count - labels->rank + i) & 1U] |= labels->shape[i] > 1;
    if (varies[0] && !varies[1])
        caution(
            "the labels vary along no reduced axis. Axes are matched from the last, so a label for "
            "each of N rows needs the shape (N, 1)");
}

/* As with lengths or starts in place of offsets, of which the result's shape would give no sign. */
static void warn_of_margins(const job_t *job)
{
    const foldcl_tensor *offsets = job->reduction.segments;
    if (!offsets || !job->reduction.scan)
        return;
    const int64_t length = job->shape.item[job->axes[0]];
    const double first = array_number(&job->inputs[FILE_OFFSETS], 0),
                 last = array_number(&job->inputs[FILE_OFFSETS], offsets->shape[0] - 1);
    if (first > 0 || last < (double)length)
        caution("the segments cover only %.0f to %.0f of the axis's %" PRId64
                " elements, so the others get the identity. "
                "--segments takes n + 1 offsets, not lengths or labels",
                first, last, length);
}

void warn_of_surprises(const job_t *job)
{
    warn_of_unread_files(job);
    warn_of_narrow_sums(job);
    warn_of_narrow_counts(job);
    warn_of_labels_across_slices(job);
    warn_of_margins(job);
}
