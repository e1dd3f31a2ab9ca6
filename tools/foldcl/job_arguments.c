/* Reads the command line of `reduce`, `apply`, `histogram`, `scan` and `explain`. */
#include "job.h"
#include "parameter.h"
#include "system.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_SOURCE (1 << 20)

/* The options that need no second look. */
typedef struct {
    const char *dtype, *correction, *offset, *map_dtype, *helpers, *max_memory, *as, *raw, *format;
    bool exact, last_index;
    strings_t maps, result_maps;
} given_t;

bool gives_indices(foldcl_op op)
{
    return op == FOLDCL_ARGMIN || op == FOLDCL_ARGMAX;
}

static bool defines_locate(const char *source)
{
    for (const char *at = source; (at = strstr(at, "locate")); at++)
        if (at > source && isspace((unsigned char)at[-1]) &&
            at[6 + strspn(at + 6, " \t\r\n")] == '(')
            return true;
    return false;
}

bool offers_indices(const foldcl_output *output)
{
    const foldcl_op op = output->op;
    return op == FOLDCL_MIN || op == FOLDCL_MAX || op == FOLDCL_MAXABS || op == FOLDCL_TOPK ||
           (output->own && defines_locate(output->own));
}

/* A first line is added, so that the compiler's messages name the file. */
static int read_source(const char *path, char **source)
{
    char *text = read_text(path, LARGEST_SOURCE);
    if (!text)
        return EXIT_FAILED;
    const size_t size = strlen(text) + strlen(path) + 16,
                 mark = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    if ((*source = malloc(size)))
        snprintf(*source, size, "#line 1 \"%.*s\"\n%s", (int)strcspn(path, "\"\\\n"), path,
                 text + mark);
    free(text);
    return *source ? EXIT_OK : FAILED("out of memory");
}

/* Each is a built-in name, or a file that ends in .cl. */
static int read_operators(const char *list, job_t *job)
{
    if (!(job->names = strdup(list)))
        return FAILED("out of memory");
    int *count = &job->reduction.output_count;
    for (char *name = job->names, *next = name; next; name = next, ++*count) {
        if ((next = strchr(name, ',')))
            *next++ = 0;
        if (*count == FOLDCL_MAX_RESULTS)
            return USAGE("OP: more than %d operators", FOLDCL_MAX_RESULTS);
        foldcl_output *output = &job->outputs[*count];
        const bool own = strlen(name) > 3 && ends_with(name, ".cl");
        int one = 0;
        TRY(own ? read_source(name, &job->own[*count]) : parse_ops("OP", name, &output->op, &one));
        output->own = job->own[*count];
        job->name[*count] = own ? name : foldcl_op_name(output->op);
    }
    return EXIT_OK;
}

static int read_operator_options(const given_t *a, job_t *job)
{
    char *end = NULL;
    const double correction = a->correction ? strtod(a->correction, &end) : 0;
    if (a->correction && (end == a->correction || *end || !isfinite(correction)))
        return USAGE("--correction: \"%s\" is not a finite number", a->correction);
    TRY(job_read_select(job));

    const bool skip_nan = job->arguments.skip_nan;
    bool variance = false, exact = false, ties = false;
    for (foldcl_output *o = job->outputs; o < job->outputs + job->reduction.output_count; o++) {
        const bool corrected = o->op == FOLDCL_VAR || o->op == FOLDCL_STD;
        o->correction = corrected ? correction : 0;
        o->skip_nan = skip_nan && o->op != FOLDCL_TOPK;
        o->exact = a->exact && !o->own && (o->op == FOLDCL_SUM || o->op == FOLDCL_MEAN);
        o->last_index = a->last_index && !o->own && (gives_indices(o->op) || offers_indices(o));
        ties |= o->last_index;
        exact |= o->exact;
        variance |= corrected;
    }
    job->apply.skip_nan = job->apply.form && skip_nan;
    if (a->exact && !exact)
        return USAGE("--exact applies only to sum and mean");
    if (a->last_index && !ties)
        return USAGE("--last-index applies only to argmin, argmax, min, max, maxabs and topk");
    if (a->correction && !variance)
        return USAGE("--correction applies only to var and std");
    return EXIT_OK;
}

int job_read_parameters(job_t *job, foldcl_dtype real)
{
    const strings_t *texts = &job->arguments.parameters;
    if (texts->count > FOLDCL_MAX_PARAMETERS)
        return USAGE("--param: more than %d parameters", FOLDCL_MAX_PARAMETERS);
    for (int i = 0; i < texts->count; i++)
        TRY(read_parameter(texts->item[i], real, job->parameter_names[i],
                           sizeof job->parameter_names[i], &job->parameters[i]));
    job->reduction.parameters = job->parameters;
    job->reduction.parameter_count = texts->count;
    return EXIT_OK;
}

static int read_code(const given_t *given, job_t *job)
{
    foldcl_reduction *r = &job->reduction;
    const int maps = given->result_maps.count;
    if (job->apply.form && (maps || given->maps.count))
        return USAGE("%s applies only to operators, not to %s", maps ? "--map-result" : "--of",
                     foldcl_form_name(job->apply.form));
    if (maps > 1 && maps != r->output_count)
        return USAGE("--map-result must be given once, or once for each operator");
    for (int i = 0; maps && i < r->output_count; i++) {
        if (gives_indices(job->outputs[i].op) && maps == r->output_count &&
            strcmp(given->result_maps.item[i], "x") != 0)
            return USAGE("--map-result does not apply to %s, which gives indices", job->name[i]);
        job->outputs[i].map =
            gives_indices(job->outputs[i].op) ? NULL : given->result_maps.item[maps > 1 ? i : 0];
    }
    if (given->maps.count && given->maps.count != r->output_count)
        return USAGE("--of must be given once for each operator: %d times, not %d", r->output_count,
                     given->maps.count);
    if (given->maps.count && r->map)
        return USAGE("--of gives each operator its map, so --map would play no part");
    for (int i = 0; i < given->maps.count; i++)
        job->outputs[i].of = given->maps.item[i];
    int one = 0;
    if (given->map_dtype && !r->map)
        return USAGE("--map-dtype needs --map");
    if (given->map_dtype)
        TRY(parse_dtypes("--map-dtype", given->map_dtype, &r->map_dtype, 1, &one));
    if (given->helpers)
        TRY(read_source(given->helpers, &job->helpers));
    r->helpers = job->helpers;
    return EXIT_OK;
}

static int read_raw(const char *type, arguments_t *a)
{
    TRY(parse_item_type("--raw", type, &a->raw));
    const operands_t *files = a->each ? &a->turns : &a->operands;
    for (int i = !a->each; i < files->count; i++)
        if (input_is_raw(files->item[i]))
            return EXIT_OK;
    return USAGE("--raw is for files with no header, but %s is named as one that has its own type",
                 a->operands.item[1]);
}

static int read_view(const given_t *given, job_t *job)
{
    arguments_t *a = &job->arguments;
    a->as = given->as ? dtype_named(given->as) : FOLDCL_DTYPE_NONE;
    if (given->as && !(a->as && in_list("bf16,f8e4m3,f8e5m2,i64", foldcl_dtype_name(a->as))))
        return USAGE("--as: \"%s\" is not bf16, f8e4m3 or f8e5m2, the types that .npy cannot name, "
                     "or i64, for dates and durations. For a file with no header, give --raw",
                     given->as);
    if (given->raw)
        TRY(read_raw(given->raw, a));
    if (!a->shape && (a->strides || (given->offset && !given->raw)))
        return USAGE("%s needs --shape", a->strides ? "--strides" : "--offset");
    if (a->shape)
        TRY(parse_shape("--shape", a->shape, 0, &job->view_shape));
    if (a->strides)
        TRY(parse_numbers("--strides", a->strides, -INT64_MAX, &job->strides[0]));
    if (a->strides && job->strides[0].count != job->view_shape.count)
        return USAGE("--strides has %d axes, but --shape has %d", job->strides[0].count,
                     job->view_shape.count);
    return given->offset ? parse_integer("--offset", given->offset, 0, INT64_MAX, &job->offset)
                         : EXIT_OK;
}

static int read_memory(const char *text, job_t *job)
{
    job->most_held = system_memory() / 4;
    if (text)
        TRY(parse_bytes("--max-memory", text, &job->stream.max_memory));
    if (text && job->stream.max_memory / 4 < job->most_held)
        job->most_held = job->stream.max_memory / 4;
    return EXIT_OK;
}

static int parse(int argc, char **argv, job_command command, given_t *given, job_t *job)
{
    arguments_t *a = &job->arguments;
    const option_t table[] = {
        {"--axis", .text = &a->axis, .aliases = "axes,dim,dims"},
        {"--keepdims", .flag = &a->keepdims},
        {"-o", .repeated = &job->files, .aliases = "out,output,save"},
        {"--indices", .repeated = &job->index_files},
        {"--dtype", .text = &given->dtype, .aliases = "type"},
        {"-k", .text = &a->k, .aliases = "topk,top"},
        {"--smallest", .flag = &a->smallest},
        {"--q", .text = &a->q, .aliases = "quantile,quantiles,percentile"},
        {"--method", .text = &a->method, .aliases = "interpolation"},
        {"--skip-nan", .flag = &a->skip_nan, .aliases = "skipna,nan,ignore-nan,omit-nan"},
        {"--correction", .text = &given->correction, .aliases = "ddof"},
        {"--exact", .flag = &given->exact},
        {"--as", .text = &given->as},
        {"--raw", .text = &given->raw, .aliases = "binary"},
        {"--each", .flag = &a->each, .aliases = "all"},
        {"--format", .text = &given->format, .aliases = "json,csv"},
        {"--shape", .text = &a->shape},
        {"--strides", .text = &a->strides},
        {"--offset", .text = &given->offset},
        {"--map", .text = &job->reduction.map},
        {"--of", .repeated = &given->maps},
        {"--where", .text = &job->reduction.where, .aliases = "mask,filter"},
        {"--last-index", .flag = &given->last_index},
        {"--map-dtype", .text = &given->map_dtype},
        {"--map-result", .repeated = &given->result_maps},
        {"--param", .repeated = &a->parameters},
        {"--helpers", .text = &given->helpers},
        {"--segments", .text = &a->segments},
        {"--by", .text = &a->by, .aliases = "labels,group-by,groupby"},
        {"--groups", .text = &a->groups},
        {"--bins", .text = &a->bins},
        {"--range", .text = &a->range},
        {"--edges", .text = &a->edges},
        {"--weights", .text = &a->weights},
        {"--max-memory", .text = &given->max_memory},
        {"--device", .repeated = &a->devices, .aliases = "gpu,cpu"},
        {"--exclusive", .flag = &job->scan.exclusive},
        {"--reverse", .flag = &job->scan.reverse},
        {"--then", .text = &job->apply.then},
        {"--weight", .text = &a->weight},
        {"--bias", .text = &a->bias},
        {"--eps", .text = &a->eps, .aliases = "epsilon"},
        {command == JOB_EXPLAIN ? "--source" : NULL, .flag = &job->source},
        {NULL},
    };
    /* A histogram adds its operator and its weights. */
    a->operands.item = calloc((size_t)argc + 3, sizeof *a->operands.item);
    if (!a->operands.item)
        return FAILED("out of memory");
    return parse_options(argc, argv, table, &job->reduction.choices, &a->operands);
}

static int check_operands(job_command command, const given_t *given, const job_t *job)
{
    static const char *const examples[] = {"reduce sum", "apply softmax", "histogram", "scan sum",
                                           "explain sum"};
    const arguments_t *a = &job->arguments;
    const bool has_expression =
        job->reduction.map || job->reduction.where || given->maps.count || job->apply.then;
    if (command == JOB_HISTOGRAM && given->maps.count)
        return USAGE(
            "a histogram takes no --of: --map gives its values, and --weights its weights");
    if (command == JOB_HISTOGRAM &&
        (a->operands.count < 2 || (a->operands.count > 2 && !has_expression)))
        return USAGE(
            "expected one file, as in `foldcl histogram data.npy --bins 100 --range 0,1`; more "
            "files need --map or --where, or follow --weights. --each takes them in turn");
    if (a->operands.count < 2)
        return USAGE("expected an operator and one file, as in `foldcl %s data.npy`",
                     examples[command]);
    if (a->operands.count > 2 && !has_expression)
        return USAGE(
            "expected an operator and one file, but \"%s\" follows \"%s\". Join operators or axes "
            "with commas. More files need --map, --of%s; --each takes them in turn",
            a->operands.item[2], a->operands.item[1],
            command == JOB_APPLY ? ", --then or --where, or follow --weight or --bias"
                                 : " or --where");
    if (a->operands.count + (a->weight || a->weights || a->by) + (a->bias != NULL) >
        1 + FOLDCL_INPUT_LIMIT)
        return USAGE("expressions read at most %d files, as x0 to x7%s", FOLDCL_INPUT_LIMIT,
                     a->weight || a->bias  ? ", and a weight or a bias counts as one"
                     : a->by || a->weights ? ", and labels or weights count as one"
                                           : "");
    return EXIT_OK;
}

/* Takes out the first operand, if it is that word. */
static bool drop_word(operands_t *operands, const char *word)
{
    const bool is_there = operands->count && same_word(operands->item[0], word);
    if (is_there)
        memmove(operands->item, operands->item + 1, (size_t)--operands->count * sizeof(char *));
    return is_there;
}

/* `explain` tells an apply or a scan by its options, by the word itself, or by a form's name. */
static int choose_command(job_command *command, bool has_format, job_t *job)
{
    arguments_t *a = &job->arguments;
    operands_t *operands = &a->operands;
    if (*command == JOB_EXPLAIN && (a->each || has_format))
        return USAGE("explain shows one plan as text, so it takes no %s",
                     a->each ? "--each" : "--format");
    const bool has_options = job->apply.then || a->weight || a->bias || a->eps;
    if (*command == JOB_EXPLAIN && operands->count && same_word(operands->item[0], "histogram")) {
        *command = JOB_HISTOGRAM;
    } else if (*command == JOB_HISTOGRAM) {
        /* Its operator goes first. */
        memmove(operands->item + 1, operands->item, (size_t)operands->count++ * sizeof(char *));
    }
    const bool has_direction = job->scan.exclusive || job->scan.reverse;
    if (*command == JOB_EXPLAIN && (drop_word(operands, "scan") || has_direction))
        *command = JOB_SCAN;
    if (*command == JOB_EXPLAIN && operands->count &&
        (drop_word(operands, "apply") || has_options || form_named(operands->item[0])))
        *command = JOB_APPLY;
    if (*command != JOB_APPLY && *command != JOB_EXPLAIN && has_options)
        return USAGE("--then, --weight, --bias and --eps belong to `foldcl apply`%s",
                     *command == JOB_HISTOGRAM ? "; a histogram has --weights" : "");
    if (*command != JOB_SCAN && has_direction)
        return USAGE("--exclusive and --reverse belong to `foldcl scan`");
    if (*command == JOB_SCAN && (a->by || a->keepdims))
        return USAGE("a scan takes no %s",
                     a->by ? "--by: to start again at each group, give their offsets to --segments"
                           : "--keepdims: its result has the input's shape");
    job->reduction.scan = *command == JOB_SCAN ? &job->scan : NULL;
    return EXIT_OK;
}

/* With --each, the first file stands for them all among the operands. */
static int set_turns_aside(arguments_t *a)
{
    if (a->operands.count < 2)
        return EXIT_OK;
    if (!(a->turns.item = calloc((size_t)a->operands.count, sizeof *a->turns.item)))
        return FAILED("out of memory");
    a->turns.count = a->operands.count - 1;
    memcpy(a->turns.item, a->operands.item + 1, (size_t)a->turns.count * sizeof *a->turns.item);
    a->operands.count = 2;
    return EXIT_OK;
}

int job_read_arguments(int argc, char **argv, job_command command, job_t *job)
{
    memset(job, 0, sizeof *job);
    job->reduction.outputs = job->outputs;
    job->reduction.stream = &job->stream;
    arguments_t *a = &job->arguments;
    given_t given = {0};
    TRY(parse(argc, argv, command, &given, job));
    TRY(choose_command(&command, given.format != NULL, job));
    if (a->each)
        TRY(set_turns_aside(a));
    TRY(job_read_format(given.format, job));
    TRY(check_operands(command, &given, job));
    TRY(job_read_bins(command, job));
    if (given.dtype)
        TRY(parse_dtypes("--dtype", given.dtype, a->dtypes, FOLDCL_MAX_RESULTS, &a->dtype_count));
    if (command == JOB_APPLY)
        job->apply.form = form_named(a->operands.item[0]);
    if (!job->apply.form && (command != JOB_APPLY || job->apply.then))
        TRY(read_operators(a->operands.item[0], job));
    if (command == JOB_APPLY)
        TRY(job_read_apply(job));
    TRY(read_operator_options(&given, job));
    TRY(job_check_outputs(job));
    if (a->dtype_count > 1 && a->dtype_count != job->reduction.output_count)
        return USAGE("--dtype: %d types for %d operators", a->dtype_count,
                     job->reduction.output_count);
    TRY(read_view(&given, job));
    TRY(read_memory(given.max_memory, job));
    return read_code(&given, job);
}
