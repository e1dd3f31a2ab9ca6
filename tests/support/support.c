#include "support.h"

#include <ftw.h>
#include <stdio.h>

foldcl_context *new_context(foldcl_context_params params)
{
    foldcl_context *context = NULL;
    foldcl_error error;
    /* The user's own tuning must not change what is tested. */
    params.tuning = params.tuning_file ? params.tuning : FOLDCL_OFF;
    expect_ok(foldcl_context_create(&params, &context, &error), &error);
    return context;
}

foldcl_context *new_gpu_context(void)
{
    foldcl_context *context = new_context((foldcl_context_params){0});
    if (context->traits.cpu) {
        context->traits.cpu = false;
        context->traits.compute_units = 1;
        context->traits.max_group = 32;
        context->traits.subgroup_width = 8;
        context->traits.local_bytes = min64(context->traits.local_bytes, 32 << 10);
    }
    return context;
}

int open_as_gpu(void **state)
{
    *state = new_gpu_context();
    return 0;
}

int open_context(void **state)
{
    foldcl_context *context = *state = new_context((foldcl_context_params){0});
    print_message("device: %s (%s)\n", context->info.name, context->info.version);
    return 0;
}

int close_context(void **state)
{
    foldcl_context_destroy(*state);
    return 0;
}

foldcl_stats stats_of(foldcl_context *context)
{
    foldcl_stats stats;
    foldcl_context_stats(context, &stats);
    return stats;
}

void expect(foldcl_context *context, trial_t trial)
{
    foldcl_error error;
    if (trial_try(context, &trial, &error) != FOLDCL_OK)
        fail_msg("%s\n%s", trial_describe(&trial).text, error.message);
}

void expect_ok(foldcl_status status, const foldcl_error *error)
{
    if (status != FOLDCL_OK)
        fail_msg("%s", error->message);
}

void expect_refusal(foldcl_status status, const foldcl_error *error, foldcl_status wanted,
                    const char *words)
{
    if (status == FOLDCL_OK)
        fail_msg("accepted, but should be refused with \"%s\"", words);
    else if (status != wanted || error->status != wanted || !strstr(error->message, words))
        fail_msg("wanted %s with \"%s\", got %s: %s", foldcl_status_name(wanted), words,
                 foldcl_status_name(status), error->message);
}

trial_t matrix(foldcl_dtype dtype, int64_t rows, int64_t columns, uint32_t axes)
{
    return (trial_t){dtype,
                     2,
                     {rows, columns},
                     .axes = axes,
                     .output_count = 1,
                     .seed = (uint64_t)(rows * 31 + columns)};
}

trial_t with_bins(trial_t trial, trial_bins bins)
{
    trial.bins = bins;
    return trial;
}

trial_t with_scan(trial_t trial, trial_scan scan)
{
    trial.scan = scan;
    return trial;
}

trial_t with_apply(trial_t trial, trial_apply apply)
{
    trial.apply = apply;
    trial.output_count = apply.form ? 0 : trial.output_count;
    for (int axis = 0; axis < trial.rank; axis++)
        trial.operands[OPERAND_WEIGHT].broadcast |= (uint32_t)!trial_reduces(&trial, axis) << axis;
    trial.operands[OPERAND_BIAS].broadcast = trial.operands[OPERAND_WEIGHT].broadcast;
    return trial;
}

trial_t with_outputs(trial_t trial, const trial_output *outputs, int count)
{
    memcpy(trial.outputs, outputs, (size_t)count * sizeof *outputs);
    trial.output_count = count;
    return trial;
}

int64_t setting(const char *name, int64_t otherwise)
{
    const char *value = getenv(name);
    return value && *value ? strtoll(value, NULL, 10) : otherwise;
}

void collect_log(void *user, foldcl_log_level level, const char *message)
{
    log_t *log = user;
    const size_t used = strlen(log->text);
    snprintf(log->text + used, sizeof log->text - used, "%d %s\n", (int)level, message);
}

path_t make_folder(void)
{
    path_t folder = {"/tmp/foldcl-test-XXXXXX"};
    assert_non_null(mkdtemp(folder.text));
    return folder;
}

path_t path_in(const path_t *folder, const char *name)
{
    path_t path;
    snprintf(path.text, sizeof path.text, "%.255s/%.255s", folder->text, name);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *where)
{
    (void)status, (void)type, (void)where;
    return remove(path);
}

void remove_folder(const path_t *folder)
{
    assert_int_equal(nftw(folder->text, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}
