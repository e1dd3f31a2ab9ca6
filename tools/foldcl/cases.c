#include "cases.h"

#include "operators.h"
#include "program_files.h"
#include "reference_quantile.h"
#include "trial_maps.h"
#include "types.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define strcasecmp _stricmp
#else
#include <strings.h>
#endif

#define MOST_FIELDS 32

const char *case_column_name(int column)
{
    static const char *const names[CASE_COLUMNS] = {
        "name",     "class",  "op",     "k",      "dtype", "gpu_shape", "cpu_shape",
        "strides",  "axes",   "offset", "data",   "exact", "own",       "map",
        "segments", "of",     "where",  "longer", "then",  "weight",    "result",
        "q",        "method", "bins",   "scan"};
    return names[column];
}

/* Without the spaces and quotes that spreadsheets add. */
static char *trim(char *field)
{
    field += strspn(field, " \"");
    for (size_t end = strlen(field); end > 0 && strchr(" \"\r", field[end - 1]); end--)
        field[end - 1] = 0;
    return field;
}

/* Returns the number of fields up to the last that is not blank. */
static int split_line(char *line, char *fields[MOST_FIELDS])
{
    int count = 0;
    for (int i = 0; line && i < MOST_FIELDS; i++) {
        char *tab = strchr(line, '\t');
        if (tab)
            *tab = 0;
        fields[i] = trim(line);
        count = *fields[i] ? i + 1 : count;
        line = tab ? tab + 1 : NULL;
    }
    return count;
}

static int read_header(const char *source, int line, char **fields, int count, int *places)
{
    for (int column = 0; column < CASE_COLUMNS; column++) {
        places[column] = -1;
        for (int i = 0; i < count; i++)
            if (strcasecmp(fields[i], case_column_name(column)) == 0)
                places[column] = i;
        if (places[column] < 0 && column <= CASE_AXES)
            return FAILED("%s:%d: the header has no column \"%s\"; columns are separated by tabs",
                          source, line, case_column_name(column));
    }
    for (int i = 0; i < count; i++) {
        bool is_used = !*fields[i];
        for (int column = 0; column < CASE_COLUMNS; column++)
            is_used |= places[column] == i;
        if (!is_used)
            caution("%s:%d: the column \"%.64s\" is unknown or repeated, and is ignored", source,
                    line, fields[i]);
    }
    return EXIT_OK;
}

static int add_case(const char *source, int line, char **fields, int count, const int *places,
                    cases_t *cases)
{
    case_t row = {.line = line};
    for (int column = 0; column < CASE_COLUMNS; column++) {
        const int place = places[column];
        if (place >= count && column <= CASE_AXES)
            return FAILED("%s:%d: the column \"%s\" is missing", source, line,
                          case_column_name(column));
        row.field[column] = place >= 0 && place < count && *fields[place] ? fields[place] : "-";
    }
    if ((cases->count & (cases->count - 1)) == 0) {
        case_t *grown = realloc(cases->item, (2 * (size_t)cases->count + 1) * sizeof row);
        if (!grown)
            return FAILED("out of memory");
        cases->item = grown;
    }
    cases->item[cases->count++] = row;
    return EXIT_OK;
}

int cases_parse(const char *source, char *text, cases_t *cases)
{
    *cases = (cases_t){.text = text};
    if (!text)
        return FAILED("out of memory");
    if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0)
        return FAILED("%s is UTF-16: save it as UTF-8", source);
    text += strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    int places[CASE_COLUMNS];
    bool has_header = false;
    for (int line = 1; *text; line++) {
        char *end = text + strcspn(text, "\r\n"), *fields[MOST_FIELDS];
        char *next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != 0);
        *end = 0;
        const int count = split_line(text, fields);
        text = next;
        if (count == 0 || fields[0][0] == '#')
            continue;
        TRY(has_header ? add_case(source, line, fields, count, places, cases)
                       : read_header(source, line, fields, count, places));
        has_header = true;
    }
    return cases->count ? EXIT_OK : FAILED("%s has no cases", source);
}

int cases_load(const char *path, cases_t *cases)
{
    *cases = (cases_t){0};
    if (!path)
        return cases_parse("the built-in cases", strdup((const char *)program_files[1].text),
                           cases);
    char *text = read_text(path, CASES_MAX_BYTES);
    return text ? cases_parse(path, text, cases) : EXIT_FAILED;
}

void cases_close(cases_t *cases)
{
    free(cases->text);
    free(cases->item);
    *cases = (cases_t){0};
}

typedef struct {
    const char *source;
    const case_t *row;
    char what[320];
} reader_t;

/* The field, or NULL for none. Sets `what` to its place. */
static const char *field(reader_t *r, int column)
{
    static const char *const options[CASE_COLUMNS] = {
        "",           "",         "--op",     "-k",       "--dtype", "--shape",  "--shape",
        "--strides",  "--axis",   "--offset", "--data",   "--exact", "--own",    "--map",
        "--segments", "--of",     "--where",  "--longer", "--then",  "--weight", "--result",
        "--q",        "--method", "--bins",   "--scan"};
    if (r->source)
        snprintf(r->what, sizeof r->what, "%.256s:%d: %s", r->source, r->row->line,
                 case_column_name(column));
    else
        snprintf(r->what, sizeof r->what, "%s", options[column]);
    const char *text = r->row->field[column];
    return text && strcmp(text, "-") != 0 ? text : NULL;
}

static int read_view(reader_t *r, bool gpu, trial_t *trial)
{
    numbers_t numbers;
    const char *text = field(r, gpu ? CASE_GPU_SHAPE : CASE_CPU_SHAPE);
    if (!text)
        return USAGE("%s is missing", r->what);
    TRY(parse_shape(r->what, text, 1, &numbers));
    if (!numbers.count)
        return USAGE("%s: the shape has no axes", r->what);
    trial->rank = numbers.count;
    memcpy(trial->shape, numbers.item, (size_t)numbers.count * sizeof *numbers.item);
    if ((text = field(r, CASE_STRIDES))) {
        TRY(parse_numbers(r->what, text, -INT64_MAX, &numbers));
        if (numbers.count != trial->rank)
            return USAGE("%s: %d strides for %d axes", r->what, numbers.count, trial->rank);
        memcpy(trial->strides, numbers.item, (size_t)numbers.count * sizeof *numbers.item);
        trial->strided = true;
    }
    double count = 1, span = 0;
    for (int axis = 0; axis < trial->rank; axis++) {
        count *= (double)trial->shape[axis];
        span += (double)(trial->shape[axis] - 1) * (double)llabs(trial->strides[axis]);
    }
    if (count > 0x1p44 || span > 0x1p44)
        return USAGE("%s: the shape and strides cover more than 2^44 elements", r->what);
    if ((text = field(r, CASE_OFFSET)))
        TRY(parse_integer(r->what, text, 0, INT32_MAX, &trial->padding));
    if ((text = field(r, CASE_AXES)) && !same_word(text, "all")) {
        TRY(parse_axes(r->what, text, trial->rank, &trial->axes));
        trial->no_axes = !trial->axes;
    }
    return EXIT_OK;
}

static bool has_operator(const trial_t *trial, foldcl_op op)
{
    for (int i = 0; i < trial->output_count; i++)
        if (trial->outputs[i].op == op)
            return true;
    return false;
}

static int read_outputs(reader_t *r, trial_t *trial)
{
    foldcl_op ops[FOLDCL_MAX_RESULTS] = {FOLDCL_SUM};
    const char *text = field(r, CASE_OP);
    if (!(trial->apply.form = form_named(text ? text : "")))
        TRY(parse_ops(r->what, text ? text : "", ops, &trial->output_count));
    for (int i = 0; i < trial->output_count; i++) {
        trial->outputs[i].op = ops[i];
        trial->outputs[i].no_values = ops[i] == FOLDCL_ARGMIN || ops[i] == FOLDCL_ARGMAX;
        trial->data = ops[i] == FOLDCL_PROD ? DATA_FACTORS : trial->data;
    }
    if ((has_operator(trial, FOLDCL_TOPK) || trial->apply.form || field(r, CASE_THEN) ||
         field(r, CASE_SCAN)) &&
        !field(r, CASE_AXES))
        trial->axes = UINT32_C(1) << (trial->rank - 1);
    return EXIT_OK;
}

/* Gives the field that an operator needs, and that no other takes. */
static int field_for(reader_t *r, int column, const trial_t *trial, foldcl_op op, const char **text)
{
    *text = field(r, column);
    if (has_operator(trial, op) && !*text)
        return USAGE("%s is missing", r->what);
    if (!has_operator(trial, op) && *text)
        return USAGE("%s applies only to %s", r->what, foldcl_op_name(op));
    return EXIT_OK;
}

static int read_select(reader_t *r, trial_t *trial)
{
    static double q[FOLDCL_MAX_QUANTILES];
    int q_count = 0;
    int64_t k = 0;
    foldcl_method method = FOLDCL_METHOD_LINEAR;
    const char *text = NULL;
    TRY(field_for(r, CASE_K, trial, FOLDCL_TOPK, &text));
    if (text)
        TRY(parse_integer(r->what, text, 1, trial_slice_length(trial), &k));
    TRY(field_for(r, CASE_Q, trial, FOLDCL_QUANTILE, &text));
    if (text)
        TRY(parse_quantiles(r->what, text, q, &q_count));
    if ((text = field(r, CASE_METHOD)))
        TRY(parse_method(r->what, text, &method));
    if (text && !q_count && !has_operator(trial, FOLDCL_MEDIAN))
        return USAGE("%s applies only to median and quantile", r->what);
    for (trial_output *o = trial->outputs; o < trial->outputs + trial->output_count; o++) {
        o->k = o->op == FOLDCL_TOPK ? k : 0;
        o->q = o->op == FOLDCL_QUANTILE ? q : NULL;
        o->q_count = o->q ? q_count : 0;
        o->method = is_quantile(o->op) ? method : FOLDCL_METHOD_LINEAR;
    }
    return EXIT_OK;
}

static int read_modes(reader_t *r, trial_t *trial)
{
    const char *exact = field(r, CASE_EXACT);
    if (exact && !same_word(exact, "yes"))
        return USAGE("%s: \"%s\" is neither yes nor -", r->what, exact);
    const char *own = field(r, CASE_OWN);
    if (own && !same_word(own, "plain") && !same_word(own, "helpers"))
        return USAGE("%s: \"%s\" is neither plain nor helpers", r->what, own);
    for (trial_output *o = trial->outputs; o < trial->outputs + trial->output_count; o++) {
        if (own && o->op != FOLDCL_SUM && o->op != FOLDCL_ARGMAX)
            return USAGE("%s: only sum and argmax can be run as own operators", r->what);
        o->exact = exact != NULL;
        o->own = !own ? OWN_NONE : own[0] == 'p' ? OWN_PLAIN : OWN_WITH_HELPERS;
    }
    return EXIT_OK;
}

/* What follows `name`, if that is all of the text or all before a colon. Else NULL. */
static const char *after_name(const char *text, const char *name)
{
    const size_t length = strcspn(text, ":");
    return length == strlen(name) && starts_with(text, name) ? text + length : NULL;
}

static int read_map(reader_t *r, trial_t *trial)
{
    const char *text = field(r, CASE_MAP), *rest = NULL;
    while (text && !rest && ++trial->map < MAP_KINDS)
        rest = after_name(text, trial_map_name(trial->map));
    if (text && (!rest || (*rest && !same_word(rest, ":row"))))
        return USAGE("%s: unknown map \"%s\"", r->what, text);
    for (int axis = 0; rest && *rest && axis < trial->rank; axis++)
        trial->operands[0].broadcast |= (uint32_t)!trial_reduces(trial, axis) << axis;
    return EXIT_OK;
}

static int read_own_maps(reader_t *r, trial_t *trial)
{
    const char *text = field(r, CASE_OF);
    for (int i = 0; text && i < trial->output_count; i++) {
        const size_t length = strcspn(text, ",");
        trial_map *map = &trial->outputs[i].of;
        while (*map < MAP_KINDS &&
               (strlen(trial_map_name(*map)) != length || !starts_with(text, trial_map_name(*map))))
            ++*map;
        if (*map == MAP_KINDS || !text[length] != (i + 1 == trial->output_count))
            return USAGE("%s must name a known map for each operator", r->what);
        text += length + 1;
    }
    for (int i = 0; i == 0 || i < trial->output_count; i++) {
        const trial_map map = trial_map_of(trial, i);
        if (map && (map == MAP_CDOT) != is_complex(trial->dtype))
            return USAGE("%s: cdot is the map for complex types, and for no other", r->what);
    }
    return EXIT_OK;
}

/* A mask that is an input is of bool. */
static int read_mask(reader_t *r, trial_t *trial)
{
    const char *text = field(r, CASE_WHERE);
    while (text && trial->where < MASK_KINDS && !same_word(text, trial_mask_name(trial->where)))
        trial->where++;
    if (trial->where == MASK_KINDS)
        return USAGE("%s: unknown mask \"%s\"", r->what, text);
    if (trial->where == MASK_INPUT)
        trial->operands[trial_operand_count(trial) - 1].dtype = FOLDCL_BOOL;
    return EXIT_OK;
}

/* The plan is made for a shape that is so many times longer on each axis. */
static int read_longer(reader_t *r, trial_t *trial)
{
    const char *text = field(r, CASE_LONGER);
    if (!text)
        return EXIT_OK;
    numbers_t factors;
    TRY(parse_numbers(r->what, text, 1, &factors));
    if (factors.count != trial->rank)
        return USAGE("%s: %d factors for %d axes", r->what, factors.count, trial->rank);
    for (int axis = 0; axis < trial->rank; axis++) {
        if (factors.item[axis] > 1 << 16)
            return USAGE("%s: a factor is above 65536", r->what);
        trial->spare[axis] = (factors.item[axis] - 1) * trial->shape[axis];
    }
    trial->varies = true;
    return EXIT_OK;
}

static int read_segments(reader_t *r, trial_t *trial)
{
    const char *text = field(r, CASE_SEGMENTS), *rest = NULL;
    if (!text)
        return EXIT_OK;
    while (!rest && ++trial->lengths < LENGTHS_KINDS)
        rest = after_name(text, trial_lengths_name(trial->lengths));
    if (!rest || !*rest)
        return USAGE("%s: \"%s\" is not a kind of lengths and their mean, as uniform:16", r->what,
                     text);
    int64_t mean = 1;
    TRY(parse_integer(r->what, rest + 1, 1, trial_slice_length(trial), &mean));
    trial->segments = trial_slice_length(trial) / mean;
    trial->wide_offsets = trial_slice_length(trial) > INT32_MAX;
    return EXIT_OK;
}

/* Labels are KIND:COUNT, and may then have a type, and `row` for the same ones in every slice. A
 * histogram is KIND:COUNT:LOW,HIGH. */
static int read_bins(reader_t *r, trial_t *trial)
{
    trial_bins *bins = &trial->bins;
    const char *text = field(r, CASE_BINS), *rest = NULL;
    if (!text)
        return EXIT_OK;
    while (!rest && ++bins->grouping < GROUPING_KINDS)
        rest = after_name(text, trial_grouping_name(bins->grouping));
    char part[3][64] = {""};
    const int parts = rest ? sscanf(rest, ":%63[^:]:%63[^:]:%63s", part[0], part[1], part[2]) : 0;
    if (parts < 1 || (!trial_has_labels(trial) && parts != 2))
        return USAGE("%s: \"%s\" is not as random:1000, blobs:1000:i64:row or equal:256:0,256",
                     r->what, text);
    TRY(parse_integer(r->what, part[0], 1, 1 << 24, &bins->count));
    if (!trial_has_labels(trial))
        return parse_range(r->what, part[1], &bins->low, &bins->high);
    for (int i = 1, one = 0; i < parts; i++) {
        const bool is_row = same_word(part[i], "row");
        for (int axis = 0; is_row && axis < trial->rank; axis++)
            bins->labels.broadcast |= (uint32_t)!trial_reduces(trial, axis) << axis;
        if (!is_row)
            TRY(parse_dtypes(r->what, part[i], &bins->labels.dtype, 1, &one));
    }
    return EXIT_OK;
}

/* It varies along the given axes. A layer_norm gets a bias like it. */
static int read_weight(reader_t *r, trial_t *trial)
{
    trial_apply *apply = &trial->apply;
    const char *text = field(r, CASE_WEIGHT);
    uint32_t axes = 0;
    if (!text)
        return EXIT_OK;
    if (apply->form != FOLDCL_LAYER_NORM && apply->form != FOLDCL_RMS_NORM)
        return USAGE("%s applies only to layer_norm and rms_norm", r->what);
    if (trial->map == MAP_EIGHT)
        return USAGE("%s: a map of eight inputs leaves no room for one", r->what);
    TRY(parse_axes(r->what, text, trial->rank, &axes));
    apply->weight = true;
    apply->bias = apply->form == FOLDCL_LAYER_NORM;
    trial->operands[OPERAND_WEIGHT] = trial->operands[OPERAND_BIAS] =
        (trial_operand){.broadcast = ~axes & (uint32_t)((UINT64_C(1) << trial->rank) - 1)};
    return EXIT_OK;
}

/* Only quantising stores its operator's values, which are the scales. */
static int read_apply(reader_t *r, trial_t *trial)
{
    trial_apply *apply = &trial->apply;
    const char *text = field(r, CASE_THEN);
    while (text && apply->then < THEN_KINDS && !same_word(text, trial_then_name(apply->then)))
        apply->then++;
    if (apply->then == THEN_KINDS || (text && apply->form))
        return USAGE("%s: \"%s\" is not standardise, quantise or offset, after operators", r->what,
                     text);
    for (int i = 0; apply->then && apply->then != THEN_QUANTISE && i < trial->output_count; i++)
        trial->outputs[i].no_values = trial->outputs[i].no_indices = true;
    int count = 0;
    if ((text = field(r, CASE_RESULT)) && !trial_applies(trial))
        return USAGE("%s applies only to an apply", r->what);
    if (text)
        TRY(parse_dtypes(r->what, text, &apply->dtype, 1, &count));
    if (trial_applies(trial) && (is_complex(trial->dtype) || is_complex(apply->dtype)))
        return USAGE("%s: the case of an apply cannot be complex", r->what);
    return read_weight(r, trial);
}

static int read_scan(reader_t *r, trial_t *trial)
{
    static const char *const kinds[] = {"inclusive", "exclusive", "reverse", "exclusive,reverse"};
    const char *text = field(r, CASE_SCAN);
    for (size_t i = 0; text && i < COUNT_OF(kinds); i++)
        if (same_word(text, kinds[i]))
            trial->scan = (trial_scan){true, i & 1U, i & 2U};
    if (text && !trial->scan.is_set)
        return USAGE("%s: \"%s\" is not inclusive, exclusive, reverse or exclusive,reverse",
                     r->what, text);
    return EXIT_OK;
}

int case_to_trial(const char *source, const case_t *row, bool gpu, trial_t *trial)
{
    reader_t r = {source, row};
    *trial = (trial_t){.dtype = FOLDCL_F32};
    int count = 0;
    const char *text = field(&r, CASE_DTYPE);
    if (text)
        TRY(parse_dtypes(r.what, text, &trial->dtype, 1, &count));
    TRY(read_view(&r, gpu, trial));
    TRY(read_outputs(&r, trial));
    TRY(read_select(&r, trial));
    TRY(read_modes(&r, trial));
    TRY(read_map(&r, trial));
    TRY(read_own_maps(&r, trial));
    TRY(read_mask(&r, trial));
    TRY(read_longer(&r, trial));
    TRY(read_segments(&r, trial));
    TRY(read_bins(&r, trial));
    TRY(read_apply(&r, trial));
    TRY(read_scan(&r, trial));
    if (!(text = field(&r, CASE_DATA)))
        return EXIT_OK;
    for (trial->data = DATA_RANDOM; trial->data < DATA_KINDS; trial->data++)
        if (same_word(text, data_kind_name(trial->data)))
            return EXIT_OK;
    return USAGE("%s: unknown kind of data \"%s\"", r.what, text);
}
