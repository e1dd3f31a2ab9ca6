/* foldcl bench. */
#include "cases.h"
#include "measure.h"
#include "quote.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    bench_t bench;
    foldcl_choices choices;
    const char *path, *only, *compare, *data, *device;
    bool json, list, build;
    case_t single;
    int printed, failed;
} run_t;

static void print_json(const run_t *run, const case_t *row, const char *name,
                       const measurement_t *m, const char *fault)
{
    const double rate = fault ? 0 : (double)m->bytes / m->timing.seconds;
    const double share = rate / m->limit;
    printf("%s\n  {\"name\": ", run->printed ? "," : "");
    print_json_string(stdout, name);
    fputs(", \"class\": ", stdout);
    print_json_string(stdout, row->field[CASE_CLASS]);
    printf(", \"seconds\": %.6g, \"spread\": %.4f, \"bytes\": %" PRId64 ", \"gb_per_s\": %.6g, "
           "\"of_limit\": %.6g, \"verified\": %s, \"limit_gb_per_s\": %.6g, "
           "\"empty_launch_seconds\": %.6g, \"device\": ",
           fault ? 0 : m->timing.seconds, fault ? 0 : m->timing.spread, m->bytes, rate / 1e9,
           share > 1 ? 1 : share, fault ? "false" : "true", m->limit / 1e9,
           run->bench.limit.launch_seconds);
    print_json_string(stdout, run->bench.info.name);
    if (fault) {
        fputs(", \"error\": ", stdout);
        print_json_string(stdout, fault);
    }
    putchar('}');
}

static void report(run_t *run, const case_t *row, const char *variant, const measurement_t *m,
                   const foldcl_error *error)
{
    char name[320];
    snprintf(name, sizeof name, "%.256s%s%s", row->field[CASE_NAME], *variant ? "/" : "", variant);
    clear_progress();
    if (error) {
        complain("%s: %s", name, error->message);
        run->failed++;
    }
    if (run->json) {
        print_json(run, row, name, m, error ? error->message : NULL);
    } else if (!error) {
        const double rate = (double)m->bytes / m->timing.seconds;
        printf("%-28s %-8s %11.1f %6.1f%% %9.1f %8.1f%%\n", name, row->field[CASE_CLASS],
               m->timing.seconds * 1e6, 100 * m->timing.spread, rate / 1e9, 100 * rate / m->limit);
    }
    run->printed++;
    fflush(stdout);
}

static void time_trial(run_t *run, const case_t *row, const char *variant, const trial_t *trial)
{
    measurement_t m;
    foldcl_error error;
    report(run, row, variant, &m, measure(&run->bench, trial, &m, &error) ? &error : NULL);
}

static void compare_strategies(run_t *run, const case_t *row, trial_t trial)
{
    static const char *const names[] = {"auto", "work-item", "subgroup", "work-group"};
    for (size_t s = 0; s < COUNT_OF(names); s++) {
        trial.choices.strategy = (foldcl_strategy)s;
        time_trial(run, row, names[s], &trial);
    }
}

/* Values and indices together, against a pass for each. */
static void compare_passes(run_t *run, const case_t *row, trial_t trial)
{
    trial_output *output = &trial.outputs[0];
    output->no_values = false;
    output->indices = FOLDCL_I64;
    measurement_t both, values = {.bytes = 0}, indices = {.bytes = 0};
    foldcl_error error;
    report(run, row, "one-pass", &both,
           measure(&run->bench, &trial, &both, &error) ? &error : NULL);

    output->no_values = true;
    foldcl_status status = measure(&run->bench, &trial, &indices, &error);
    const foldcl_op op = output->op;
    *output = (trial_output){op == FOLDCL_ARGMIN   ? FOLDCL_MIN
                             : op == FOLDCL_ARGMAX ? FOLDCL_MAX
                                                   : op,
                             .k = output->k, .no_indices = true};
    if (status == FOLDCL_OK)
        status = measure(&run->bench, &trial, &values, &error);
    both.timing.seconds = values.timing.seconds + indices.timing.seconds;
    both.timing.spread = (values.timing.spread + indices.timing.spread) / 2;
    report(run, row, "two-passes", &both, status ? &error : NULL);
}

static bool is_wanted(const run_t *run, const case_t *row)
{
    return !run->only || in_list(run->only, row->field[CASE_NAME]) ||
           in_list(run->only, row->field[CASE_CLASS]);
}

static int to_trial(const run_t *run, case_t row, trial_t *trial)
{
    const char *source = run->single.field[CASE_OP] ? NULL
                         : run->path                ? run->path
                                                    : "the built-in cases";
    row.field[CASE_DATA] = run->data ? run->data : row.field[CASE_DATA];
    const int status =
        case_to_trial(source, &row, run->bench.info.type & CL_DEVICE_TYPE_GPU, trial);
    trial->choices = run->choices;
    return status != EXIT_OK && run->path ? EXIT_FAILED : status;
}

static bool has_two_passes(const trial_t *trial)
{
    const foldcl_op op = trial->outputs[0].op;
    return trial->output_count == 1 && !trial_copies(trial) && op >= FOLDCL_MIN &&
           op <= FOLDCL_TOPK;
}

static int build_kernels(const run_t *run, const trial_t *trial)
{
    const trial_input none = {0};
    trial_run planned;
    foldcl_error error;
    const foldcl_status status = trial_open(run->bench.context, trial, &none, &planned, &error);
    trial_close(&planned);
    return status ? FAILED("%s", error.message) : EXIT_OK;
}

/* An apply or a scan is measured against a copy. */
static int measure_limits(run_t *run, bool has_copies)
{
    bench_t *b = &run->bench;
    foldcl_error error;
    if (measure_limit(b->context, &b->info, b->quick, false, &b->limit, &error) ||
        (has_copies && measure_limit(b->context, &b->info, b->quick, true, &b->copy_limit, &error)))
        return FAILED("%s", error.message);
    clear_progress();
    if (run->json) {
        putchar('[');
        return EXIT_OK;
    }
    printf("device: %s\nlimit: %.1f GB/s read; an empty launch takes %.1f us\n", b->info.name,
           b->limit.bytes_per_second / 1e9, b->limit.launch_seconds * 1e6);
    if (has_copies)
        printf("limit of an apply: %.1f GB/s read and written by a copy\n",
               b->copy_limit.bytes_per_second / 1e9);
    printf("\n%-28s %-8s %11s %7s %9s %9s\n", "case", "class", "time, us", "spread", "GB/s",
           "of limit");
    return EXIT_OK;
}

static int run_cases(run_t *run, const case_t *rows, int count)
{
    const bool passes = run->compare && same_word(run->compare, "passes");
    trial_t trial;
    int wanted = 0;
    bool has_copies = false;
    for (int i = 0; i < count; i++) {
        TRY(to_trial(run, rows[i], &trial));
        wanted += is_wanted(run, &rows[i]) && (!passes || has_two_passes(&trial));
        has_copies |= is_wanted(run, &rows[i]) && trial_copies(&trial);
        if (run->build && is_wanted(run, &rows[i]))
            TRY(build_kernels(run, &trial));
    }
    if (!wanted)
        return USAGE("no case %s", passes ? "selected has both values and indices"
                                          : "has a name or class in --only");
    if (run->build)
        return EXIT_OK;
    TRY(measure_limits(run, has_copies));
    for (int i = 0, done = 0; i < count; i++) {
        TRY(to_trial(run, rows[i], &trial));
        if (!is_wanted(run, &rows[i]) || (passes && !has_two_passes(&trial)))
            continue;
        show_progress("%d/%d %s", ++done, wanted, rows[i].field[CASE_NAME]);
        if (passes)
            compare_passes(run, &rows[i], trial);
        else if (run->compare)
            compare_strategies(run, &rows[i], trial);
        else
            time_trial(run, &rows[i], "", &trial);
    }
    fputs(run->json ? "\n]\n" : "", stdout);
    return run->failed ? EXIT_FAILED : EXIT_OK;
}

static void list_cases(const run_t *run, const case_t *rows, int count)
{
    for (int i = -1; i < count; i++) {
        for (int column = 0; (i < 0 || is_wanted(run, &rows[i])) && column < CASE_COLUMNS;
             column++) {
            const char *text = i < 0 ? case_column_name(column) : rows[i].field[column];
            printf("%s%c", text ? text : "-", column + 1 < CASE_COLUMNS ? '\t' : '\n');
        }
    }
}

static int read_arguments(int argc, char **argv, run_t *run)
{
    const char **field = run->single.field;
    bool exact = false;
    const option_t table[] = {
        {"--cases", .text = &run->path},
        {"--only", .text = &run->only},
        {"--list", .flag = &run->list},
        {"--build", .flag = &run->build},
        {"--json", .flag = &run->json},
        {"--quick", .flag = &run->bench.quick},
        {"--compare", .text = &run->compare},
        {"--data", .text = &run->data},
        {"--device", .text = &run->device},
        {"--op", .text = &field[CASE_OP]},
        {"--dtype", .text = &field[CASE_DTYPE]},
        {"--shape", .text = &field[CASE_GPU_SHAPE]},
        {"--strides", .text = &field[CASE_STRIDES]},
        {"--axis", .text = &field[CASE_AXES]},
        {"--offset", .text = &field[CASE_OFFSET]},
        {"-k", .text = &field[CASE_K]},
        {"--q", .text = &field[CASE_Q]},
        {"--method", .text = &field[CASE_METHOD]},
        {"--exact", .flag = &exact},
        {"--own", .text = &field[CASE_OWN]},
        {"--map", .text = &field[CASE_MAP]},
        {"--segments", .text = &field[CASE_SEGMENTS]},
        {"--bins", .text = &field[CASE_BINS]},
        {"--scan", .text = &field[CASE_SCAN]},
        {"--of", .text = &field[CASE_OF]},
        {"--where", .text = &field[CASE_WHERE]},
        {"--longer", .text = &field[CASE_LONGER]},
        {"--then", .text = &field[CASE_THEN]},
        {"--weight", .text = &field[CASE_WEIGHT]},
        {"--result", .text = &field[CASE_RESULT]},
        {NULL},
    };
    TRY(parse_options(argc, argv, table, &run->choices, NULL));
    field[CASE_EXACT] = exact ? "yes" : NULL;
    for (int column = 0; column < CASE_COLUMNS; column++)
        if (field[column] && (run->path || !field[CASE_OP] || !field[CASE_GPU_SHAPE]))
            return USAGE("one case needs both --op and --shape, and no --cases");
    if (run->compare && !same_word(run->compare, "strategies") &&
        !same_word(run->compare, "passes"))
        return USAGE("--compare: \"%s\" is neither strategies nor passes", run->compare);
    field[CASE_NAME] = field[CASE_OP];
    field[CASE_CLASS] = "custom";
    field[CASE_CPU_SHAPE] = field[CASE_GPU_SHAPE];
    run->bench.sampled = run->bench.quick;
    return EXIT_OK;
}

int run_bench(int argc, char **argv)
{
    run_t run = {.json = false};
    TRY(read_arguments(argc, argv, &run));
    cases_t cases = {0};
    int status = run.single.field[CASE_OP] ? EXIT_OK : cases_load(run.path, &cases);
    const case_t *rows = cases.count ? cases.item : &run.single;
    const int count = cases.count ? cases.count : 1;
    if (status == EXIT_OK && run.list)
        list_cases(&run, rows, count);
    if (status == EXIT_OK && !run.list)
        status = open_context(run.device, NULL, &run.bench.context, &run.bench.info);
    if (status == EXIT_OK && !run.list)
        status = run_cases(&run, rows, count);
    bench_close(&run.bench);
    cases_close(&cases);
    return status;
}
