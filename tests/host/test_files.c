/* The disk cache and tuning files, sound and damaged. */
#include "device/tuning_file.h"
#include "runtime/disk_cache.h"
#include "support.h"

#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

static log_t log_text;

static foldcl_stats sum_with_cache(const char *folder, foldcl_switch cache)
{
    log_text.text[0] = 0;
    foldcl_context *context = new_context((foldcl_context_params){
        .cache_dir = folder, .cache = cache, .log = collect_log, .log_user = &log_text});
    trial_t trial = matrix(FOLDCL_F32, 3, 100, ALONG_ROWS);
    trial.choices = (foldcl_choices){FOLDCL_STRATEGY_WORK_ITEM, .vector = 1, .unroll = 1};
    expect(context, trial);
    foldcl_stats stats;
    foldcl_context_stats(context, &stats);
    foldcl_context_destroy(context);
    return stats;
}

static void expect_logged(const char *words)
{
    if (!strstr(log_text.text, words))
        fail_msg("\"%s\" is not in the log:\n%s", words, log_text.text);
}

static size_t list_folder(const path_t *folder, path_t *first)
{
    glob_t found = {0};
    glob(path_in(folder, "*").text, 0, NULL, &found);
    const size_t count = found.gl_pathc;
    if (count)
        snprintf(first->text, sizeof first->text, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

static void expect_rebuild(const path_t *folder, const char *words)
{
    assert_int_equal(sum_with_cache(folder->text, FOLDCL_ON).programs_built, 1);
    expect_logged(words);
    assert_int_equal(sum_with_cache(folder->text, FOLDCL_ON).programs_from_disk, 1);
    expect_logged("disk cache hit");
}

static void flip_byte(const path_t *path, long at)
{
    FILE *file = fopen(path->text, "r+b");
    assert_non_null(file);
    fseek(file, at, SEEK_SET);
    const int byte = fgetc(file);
    fseek(file, at, SEEK_SET);
    fputc(byte ^ 1, file);
    fclose(file);
}

static void a_damaged_entry_costs_a_rebuild(void **state)
{
    (void)state;
    const path_t root = make_folder(), folder = path_in(&root, "made/on/demand");
    path_t entry;
    expect_rebuild(&folder, "built in");
    assert_int_equal(list_folder(&folder, &entry), 1);
    struct stat status;
    assert_int_equal(stat(folder.text, &status), 0);
    assert_int_equal(status.st_mode & 077, 0);
    assert_int_equal(stat(entry.text, &status), 0);
    assert_int_equal(status.st_mode & 077, 0);

    assert_int_equal(truncate(entry.text, status.st_size / 2), 0);
    expect_rebuild(&folder, "its length is wrong");
    flip_byte(&entry, 100);
    expect_rebuild(&folder, "its checksum is wrong");
    flip_byte(&entry, 9);
    expect_rebuild(&folder, "another program");
    assert_int_equal(chmod(entry.text, 0666), 0);
    expect_rebuild(&folder, "another user");
    remove_folder(&root);
}

static void an_unwritable_or_disabled_cache_changes_no_result(void **state)
{
    (void)state;
    assert_int_equal(sum_with_cache("/dev/null/cache", FOLDCL_ON).programs_built, 1);
    expect_logged("cannot write the cache entry");
    const path_t folder = make_folder();
    path_t entry;
    assert_int_equal(sum_with_cache(folder.text, FOLDCL_OFF).programs_built, 1);
    assert_int_equal(list_folder(&folder, &entry), 0);
    remove_folder(&folder);
}

static void the_key_covers_source_options_device_and_driver(void **state)
{
    (void)state;
    const foldcl_device_info info = {.name = "a", .driver = "1"},
                             renamed = {.name = "b", .driver = "1"};
    const foldcl_device_info updated = {.name = "a", .driver = "2"};
    const fcl_cache_key key = fcl_cache_key_of(&info, "x", "y");
    const fcl_cache_key others[] = {
        fcl_cache_key_of(&info, "z", "y"), fcl_cache_key_of(&info, "x", "z"),
        fcl_cache_key_of(&info, "xy", ""), fcl_cache_key_of(&renamed, "x", "y"),
        fcl_cache_key_of(&updated, "x", "y")};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_memory_not_equal(&key, &others[i], sizeof key);
}

static void trimming_deletes_the_oldest_entries_and_nothing_else(void **state)
{
    (void)state;
    static const char *const names[] = {"other", "entry-b", "entry-c", "entry-a"};
    const path_t folder = make_folder();
    for (int i = 0; i < 4; i++) {
        const path_t path = path_in(&folder, names[i]);
        assert_true(fcl_write_file(path.text, "12345", 5, "67890", 5));
        assert_int_equal(utime(path.text, &(struct utimbuf){1000 + i, 1000 + i}), 0);
    }
    fcl_trim_folder(folder.text, "entry-", 25);
    for (int i = 0; i < 4; i++)
        assert_int_equal(access(path_in(&folder, names[i]).text, F_OK) == 0, i != 1);
    remove_folder(&folder);
}

static int unroll_with(const path_t *file, foldcl_switch tuning)
{
    log_text.text[0] = 0;
    foldcl_context *context = new_context((foldcl_context_params){
        .tuning_file = file->text, .tuning = tuning, .log = collect_log, .log_user = &log_text});
    const trial_t trial = matrix(FOLDCL_F32, 3, 5000, ALONG_ROWS);
    trial_run run;
    foldcl_error error;
    foldcl_plan_info info;
    expect_ok(trial_open(context, &trial, &(trial_input){0}, &run, &error), &error);
    foldcl_plan_describe(run.plan, &info);
    assert_string_equal(info.shape_class, "long_rows.wide");
    trial_close(&run);
    foldcl_context_destroy(context);
    return info.chosen.unroll;
}

static void saved_tuning_reaches_the_next_context(void **state)
{
    (void)state;
    const path_t folder = make_folder(), file = path_in(&folder, "sub/tuning.txt");
    foldcl_context *context = new_context((foldcl_context_params){.tuning_file = file.text});
    foldcl_error error;
    expect_refusal(foldcl_tuning_set(context, &(foldcl_tuning){"rows"}, &error), &error,
                   FOLDCL_ERROR_INVALID, "\"rows\"");
    expect_ok(foldcl_tuning_set(context, &(foldcl_tuning){"long_rows.wide", .unroll = 3}, &error),
              &error);
    expect_ok(foldcl_tuning_save(context, &error), &error);
    foldcl_context_destroy(context);
    assert_int_equal(unroll_with(&file, FOLDCL_ON), 3);
    assert_int_not_equal(unroll_with(&file, FOLDCL_OFF), 3);
    flip_byte(&file, 25);
    assert_int_not_equal(unroll_with(&file, FOLDCL_ON), 3);
    expect_logged("line 2: it is for another device");
    remove_folder(&folder);
}

static const foldcl_device_info example = {.name = "Example GPU", .driver = "1.2 (build 3)"};

/* Guards stored data: this file was written in format 1, and must always load. */
static void format_1_keeps_loading(void **state)
{
    (void)state;
    size_t size = 0;
    char *text = fcl_read_file(TEST_DATA "/tuning-format-1.txt", 4096, false, &size);
    assert_non_null(text);
    fcl_aims tuned[SHAPE_CLASSES];
    int line = 0;
    assert_null(fcl_tuning_parse(text, &example, tuned, &line));
    assert_memory_equal(&tuned[2 * (size_t)SHAPE_LONG_ROWS], (&(fcl_aims){64, 8, 2, 16}),
                        sizeof(fcl_aims));
    assert_memory_equal(&tuned[2 * SHAPE_TOPK + 1], (&(fcl_aims){0, 4, 0, 0}), sizeof(fcl_aims));
    free(text);
    char *path = fcl_tuning_default_path(&example);
    assert_non_null(path);
    assert_string_equal(strrchr(path, '/'), "/tuning-ff30fc52be20f62e.txt");
    free(path);
}

static void damaged_tuning_is_ignored_whole(void **state)
{
    (void)state;
#define START "foldcl-tuning 1\ndevice Example GPU\ndriver 1.2 (build 3)\ntopk.wide unroll 2\n"
    static const char *const cases[][2] = {
        {"", "does not start"},
        {"foldcl-tuning 2\n", "does not start"},
        {"foldcl-tuning 1\ndevice Example GPU\ndriver 1.3\nend\n", "another driver"},
        {START, "cut short"},
        {START "rows unroll 2\nend\n", "class"},
        {START "topk.narrow unroll\nend\n", "no number"},
        {START "topk.narrow unroll 99\nend\n", "unroll"},
        {START "topk.narrow group_size 48\nend\n", "power of two"},
        {START "topk.narrow speed 11\nend\n", "unknown"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "%s", cases[i][0]);
        fcl_aims tuned[SHAPE_CLASSES] = {{0}};
        int line = 0;
        const char *fault = fcl_tuning_parse(text, &example, tuned, &line);
        assert_true(fault && strstr(fault, cases[i][1]));
        assert_int_equal(tuned[2 * (size_t)SHAPE_TOPK].unroll, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_entry_costs_a_rebuild),
        cmocka_unit_test(an_unwritable_or_disabled_cache_changes_no_result),
        cmocka_unit_test(the_key_covers_source_options_device_and_driver),
        cmocka_unit_test(trimming_deletes_the_oldest_entries_and_nothing_else),
        cmocka_unit_test(saved_tuning_reaches_the_next_context),
        cmocka_unit_test(format_1_keeps_loading),
        cmocka_unit_test(damaged_tuning_is_ignored_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
