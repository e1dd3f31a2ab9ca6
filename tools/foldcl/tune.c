/* foldcl tune: searches each class of shapes one parameter at a time. */
#include "measure.h"
#include "options.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A candidate must win by this much, twice, so that noise stores nothing. */
#define MARGIN 0.98

/* Shapes that stand for a class: one axis is as long as the input allows. */
typedef struct {
    foldcl_op op;
    int64_t rows, columns, k;
    int axis;
} probe_t;

#define PROBES 3
static const probe_t probes[][PROBES] = {
    {{FOLDCL_SUM, 0, 3, 0, 1}, {FOLDCL_ARGMAX, 0, 4, 0, 1}, {FOLDCL_SUM, 0, 7, 0, 1}},
    {{FOLDCL_SUM, 0, 64, 0, 1}, {FOLDCL_ARGMAX, 0, 200, 0, 1}, {FOLDCL_SUM, 0, 1001, 0, 1}},
    {{FOLDCL_SUM, 0, 4096, 0, 1}, {FOLDCL_ARGMAX, 0, 50257, 0, 1}, {FOLDCL_SUM, 32, 0, 0, 1}},
    {{FOLDCL_SUM, 8, 0, 0, 0}, {FOLDCL_ARGMAX, 16, 0, 0, 0}, {FOLDCL_SUM, 50, 0, 0, 0}},
    {{FOLDCL_SUM, 0, 4096, 0, 0}, {FOLDCL_ARGMAX, 0, 768, 0, 0}, {FOLDCL_SUM, 500, 0, 0, 0}},
    {{FOLDCL_TOPK, 0, 16384, 5, 1}, {FOLDCL_TOPK, 0, 50257, 50, 1}, {FOLDCL_TOPK, 0, 48, 8, 1}},
};

typedef struct {
    bench_t bench;
    int64_t bytes;
    trial_t trials[PROBES];
    foldcl_tuning best;
    foldcl_error error;
} search_t;

static trial_t to_trial(const probe_t *probe, foldcl_dtype dtype, int64_t bytes)
{
    const int64_t rest = bytes / (int64_t)foldcl_dtype_size(dtype) / (probe->rows + probe->columns);
    const int64_t length = (rest + 15) / 16 * 16;
    return (trial_t){
        .dtype = dtype,
        .rank = 2,
        .shape = {probe->rows ? probe->rows : length, probe->columns ? probe->columns : length},
        .axes = 1U << probe->axis,
        .output_count = 1,
        .outputs = {{probe->op, .k = probe->k, .no_values = probe->op == FOLDCL_ARGMAX}},
    };
}

/* The geometric mean of the verified times; infinite, with the error set, on failure. */
static double cost_of(search_t *s, const foldcl_tuning *tuning)
{
    double logs = 0;
    if (foldcl_tuning_set(s->bench.context, tuning, &s->error))
        return INFINITY;
    for (int i = 0; i < PROBES; i++) {
        measurement_t m;
        if (measure(&s->bench, &s->trials[i], &m, &s->error))
            return INFINITY;
        logs += log(m.timing.seconds);
    }
    return exp(logs / PROBES);
}

static void try_values(search_t *s, const char *name, size_t offset, const int *values,
                       double *cost)
{
    for (; *values; values++) {
        foldcl_tuning candidate = s->best;
        memcpy((char *)&candidate + offset, values, sizeof *values);
        show_progress("%s: %s %d", candidate.shape_class, name, *values);
        const double first = cost_of(s, &candidate);
        if (isinf(first))
            complain("warning: %s with %s %d is rejected: %s", candidate.shape_class, name, *values,
                     s->error.message);
        if (first >= MARGIN * *cost)
            continue;
        *cost = cost_of(s, &s->best);
        const double second = cost_of(s, &candidate);
        if (second < MARGIN * *cost) {
            s->best = candidate;
            *cost = second;
        }
    }
}

static int search_class(search_t *s, const char *shape_class)
{
    static const int group_sizes[] = {64, 128, 256, 0}, unrolls[] = {2, 4, 8, 0};
    static const int steps[] = {1, 2, 4, 8, 0}, occupancies[] = {2, 3, 4, 6, 16, 64, 256, 0};
    const foldcl_tuning defaults = s->best = (foldcl_tuning){shape_class};
    double cost = cost_of(s, &defaults);
    if (isinf(cost))
        return FAILED("%s: %s", shape_class, s->error.message);
    try_values(s, "unroll", offsetof(foldcl_tuning, unroll), unrolls, &cost);
    if (s->bench.info.type & CL_DEVICE_TYPE_GPU) {
        try_values(s, "group_size", offsetof(foldcl_tuning, group_size), group_sizes, &cost);
        try_values(s, "steps", offsetof(foldcl_tuning, steps), steps, &cost);
    }
    try_values(s, "occupancy", offsetof(foldcl_tuning, occupancy), occupancies, &cost);

    const foldcl_tuning *b = &s->best;
    const bool changed = b->group_size || b->unroll || b->steps || b->occupancy;
    const double before = changed ? cost_of(s, &defaults) : 1, after = changed ? cost_of(s, b) : 1;
    if (!(after < before))
        s->best = defaults;
    clear_progress();
    if (after < before)
        printf("%-22s %4.1f%% faster with group_size %d unroll %d steps %d occupancy %d\n",
               shape_class, 100 * (before / after - 1), b->group_size, b->unroll, b->steps,
               b->occupancy);
    else
        printf("%-22s the defaults are best\n", shape_class);
    fflush(stdout);
    return foldcl_tuning_set(s->bench.context, b, &s->error) ? FAILED("%s", s->error.message)
                                                             : EXIT_OK;
}

static int search_all(search_t *s, const char *only)
{
    static const char *const kinds[] = {"packed_rows",   "short_rows",   "long_rows",
                                        "short_columns", "long_columns", "topk"};
    printf("device: %s\n", s->bench.info.name);
    int searched = 0;
    for (size_t i = 0; i < 2 * COUNT_OF(probes); i++) {
        const bool narrow = i >= COUNT_OF(probes);
        const size_t kind = i % COUNT_OF(probes);
        char name[32];
        snprintf(name, sizeof name, "%s.%s", kinds[kind], narrow ? "narrow" : "wide");
        if (only && !in_list(only, name) && !in_list(only, kinds[kind]))
            continue;
        for (int p = 0; p < PROBES; p++)
            s->trials[p] = to_trial(&probes[kind][p], narrow ? FOLDCL_F16 : FOLDCL_F32, s->bytes);
        TRY(search_class(s, name));
        searched++;
    }
    if (!searched)
        return USAGE("--only: \"%s\" names no class of shapes, such as long_rows or topk.wide",
                     only);
    if (foldcl_tuning_save(s->bench.context, &s->error))
        return FAILED("%s", s->error.message);
    printf("stored in %s\n", foldcl_tuning_path(s->bench.context));
    return EXIT_OK;
}

int run_tune(int argc, char **argv)
{
    const char *device = NULL, *only = NULL;
    bool quick = false;
    foldcl_context_params params = {0};
    const option_t table[] = {{"--only", .text = &only},
                              {"--quick", .flag = &quick},
                              {"-o", .text = &params.tuning_file},
                              {"--device", .text = &device},
                              {NULL}};
    TRY(parse_options(argc, argv, table, NULL, NULL));
    search_t s = {.bench = {.quick = true, .sampled = true}};
    int status = open_context(device, &params, &s.bench.context, &s.bench.info);
    if (status == EXIT_OK) {
        /* Enough to keep every compute unit busy for a while. */
        const int64_t most = (int64_t)s.bench.info.max_alloc_bytes / 2;
        s.bytes = (int64_t)(s.bench.info.compute_units + 8) << 22;
        s.bytes = quick ? 1 << 20 : s.bytes < most ? s.bytes : most;
        status = search_all(&s, only);
    }
    bench_close(&s.bench);
    return status;
}
