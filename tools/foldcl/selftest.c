/* foldcl selftest: checks a device against the reference. */
#include "selftest.h"

#include "options.h"
#include "system.h"

/* So that the last thing shown is the trial in which a driver hung or crashed. */
static void announce(selftest_t *t, const char *trial)
{
    char line[sizeof(trial_text) + 64];
    snprintf(line, sizeof line, "trial %d, %s: %s", t->passed + t->failed + t->skipped + 1,
             t->section, trial);
    if (system_has_terminal())
        show_progress("%.79s", line);
    else
        fprintf(stderr, "%s\n", line);
    fflush(stderr);
    report_begin_trial(&t->report, line, t->replay);
}

/* A context logs a source only once, so for a report each trial gets a new one. */
static foldcl_status try_for_report(selftest_t *t, const trial_t *trial, foldcl_error *error)
{
    const foldcl_context_params params = {foldcl_context_cl(t->context),
                                          foldcl_context_device(t->context), .log = report_log,
                                          .log_user = &t->report, .log_sources = true};
    foldcl_context *context = NULL;
    foldcl_status status = foldcl_context_create(&params, &context, error);
    if (status == FOLDCL_OK)
        status = trial_try(context, trial, error);
    foldcl_context_destroy(context);
    return status;
}

bool selftest_try(selftest_t *t, trial_t trial, bool may_skip)
{
    /* A trial has the same data whichever sections ran before it. */
    trial.seed = trial.seed ? trial.seed : (uint64_t)t->in_section++;
    const trial_text name = trial_describe(&trial);
    announce(t, name.text);
    foldcl_error error;
    const foldcl_status status =
        t->report.file ? try_for_report(t, &trial, &error) : trial_try(t->context, &trial, &error);
    const bool skipped = status == FOLDCL_ERROR_UNSUPPORTED && may_skip;
    const bool failed = status != FOLDCL_OK && !skipped;
    ++*(failed ? &t->failed : skipped ? &t->skipped : &t->passed);
    report_end_trial(&t->report, failed ? error.message : NULL);
    if (status != FOLDCL_OK) {
        clear_progress();
        printf("%s %s\n  %s\n", skipped ? "skipped" : "FAILED", name.text, error.message);
        fflush(stdout);
    }
    return !failed;
}

static void try_random(selftest_t *t, trial_t (*make)(uint64_t, bool, int64_t), int64_t seed)
{
    t->in_section = 0;
    if (!selftest_try(t, make((uint64_t)seed, t->info.fp64, 300000), true))
        printf("  replay: foldcl selftest %s\n", t->replay);
}

static void test_random(selftest_t *t, int64_t first, int64_t count)
{
    static trial_t (*const kinds[])(uint64_t, bool, int64_t) = {random_trial, random_feature_trial,
                                                                random_apply_trial};
    for (int64_t seed = first; seed < first + count; seed++) {
        snprintf(t->section, sizeof t->section, "seed %" PRId64, seed);
        snprintf(t->replay, sizeof t->replay, "--random 1 --seed %" PRId64, seed);
        const size_t kind = (size_t)((uint64_t)seed / TRIALS_PER_FAMILY % COUNT_OF(kinds));
        try_random(t, kinds[kind], seed);
        /* These are further trials, so that the seed in an old report still replays its own. */
        if (kinds[kind] == random_feature_trial)
            try_random(t, random_select_trial, seed);
        if (kinds[kind] == random_apply_trial) {
            try_random(t, random_bins_trial, seed);
            try_random(t, random_scan_trial, seed);
        }
    }
}

int run_selftest(int argc, char **argv)
{
    bool quick = false;
    const char *device = NULL, *random = NULL, *first = NULL, *only = NULL, *report = NULL;
    const option_t table[] = {{"--quick", .flag = &quick},
                              {"--only", .text = &only},
                              {"--random", .text = &random},
                              {"--seed", .text = &first},
                              {"--device", .text = &device},
                              {"--report", .text = &report},
                              {NULL}};
    TRY(parse_options(argc, argv, table, NULL, NULL));
    TRY(selftest_check_sections(only));
    int64_t count = 0, seed = 0;
    TRY(parse_integer("--random", random ? random : "1", 1, INT32_MAX, &count));
    TRY(parse_integer("--seed", first ? first : "0", 0, INT64_MAX / 2, &seed));

    selftest_t t = {.section = "operators", .replay = "--quick"};
    char summary[96];
    int status = open_context(device, NULL, &t.context, &t.info);
    if (status == EXIT_OK && report)
        status = report_open(report, &t.report);
    if (status == EXIT_OK) {
        printf("device: %s (%s)\n", t.info.name, t.info.platform);
        fflush(stdout);
        report_device(&t.report, &t.info);
        if (random || first)
            test_random(&t, seed, count);
        else if (quick)
            selftest_quickly(&t);
        else
            selftest_sections(&t, only);
        clear_progress();
        snprintf(summary, sizeof summary, "%d passed, %d failed, %d skipped", t.passed, t.failed,
                 t.skipped);
        puts(summary);
    }
    const int closed = report_close(&t.report, status == EXIT_OK ? summary : NULL);
    foldcl_context_destroy(t.context);
    return status != EXIT_OK ? status : t.failed ? EXIT_FAILED : closed;
}
