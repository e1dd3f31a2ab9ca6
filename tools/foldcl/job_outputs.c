/* Where a job's results go, and in what form. */
#include "job.h"
#include "place.h"
#include "print.h"
#include "save.h"
#include "signals.h"

#include <string.h>

int job_read_format(const char *format, job_t *job)
{
    int number = 0;
    if (format) {
        TRY(parse_word("--format", format, "json,csv", &number));
        job->format = number ? FORMAT_CSV : FORMAT_JSON;
    }
    if (format && job->files.count == 1) {
        job->text_file = job->files.item[0];
        job->files = (strings_t){.count = 0};
    }
    if (job->arguments.each && job->files.count)
        return USAGE("with --each, one -o takes all the results%s",
                     format ? "" : ", and needs --format json or csv");
    if (job->arguments.each && job->index_files.count)
        return USAGE("--each takes no --indices: add argmin or argmax to the operators");
    return EXIT_OK;
}

static int check_counts(const job_t *job)
{
    const int count = job->reduction.output_count;
    int offering = 0;
    for (int i = 0; i < count; i++)
        offering += offers_indices(&job->outputs[i]);
    if (job->files.count && job->files.count != count)
        return USAGE("-o must be given once for each operator: %d times, not %d. With --format, "
                     "one file can take them all",
                     count, job->files.count);
    if (job->index_files.count && !offering)
        return USAGE("--indices applies only to min, max, maxabs and topk, and to own operators "
                     "with locate");
    if (job->index_files.count && job->index_files.count != offering)
        return USAGE("--indices must be given once for each of min, max, maxabs and topk: %d "
                     "times, not %d",
                     offering, job->index_files.count);
    if (count + job->index_files.count + (job->reduction.apply != NULL) > FOLDCL_MAX_RESULTS)
        return USAGE("one pass gives at most %d results", FOLDCL_MAX_RESULTS);
    return EXIT_OK;
}

/* Scripts that name a .npy file so must go on getting one. */
static void warn_of_suffix(const char *path, text_format format)
{
    const char *named = ends_with(path, ".csv") ? "csv" : ends_with(path, ".json") ? "json" : NULL;
    if (!format && named)
        caution("%s is written as .npy, whatever its name: for text, add --format %s", path, named);
    else if (!format && (ends_with(path, ".txt") || ends_with(path, ".tsv") ||
                         ends_with(path, ".npz") || ends_with(path, ".safetensors")))
        caution("%s is written as .npy, whatever its name; --format can make it json or csv", path);
    else if (format && (named || ends_with(path, ".npy")) &&
             !ends_with(path, format == FORMAT_CSV ? ".csv" : ".json"))
        caution("%s is written as --format says, whatever its name", path);
}

int job_check_outputs(const job_t *job)
{
    TRY(check_counts(job));
    const char *paths[2 * FOLDCL_MAX_RESULTS + 1] = {job->text_file    ? job->text_file
                                                     : job->apply_file ? job->apply_file
                                                                       : job->edges_file};
    int total = paths[0] != NULL;
    for (int i = 0; i < job->files.count; i++)
        paths[total++] = job->files.item[i];
    for (int i = 0; i < job->index_files.count; i++)
        paths[total++] = job->index_files.item[i];
    const bool prints = !job->files.count && !job->apply_file && !job->text_file;
    for (int i = 0; i < total; i++) {
        for (int j = 0; j < i; j++)
            if (place_collides(paths[i], paths[j]))
                return USAGE("two results would be written to %s",
                             strcmp(paths[i], "-") != 0 ? paths[i] : paths[j]);
        if (prints && strcmp(paths[i], "-") != 0 && place_collides(paths[i], "-"))
            return USAGE("two results would be written to %s, which is standard output too",
                         paths[i]);
        warn_of_suffix(paths[i], job->format);
    }
    return EXIT_OK;
}

int job_deliver(const job_t *job, const record_t *records, size_t count)
{
    /* Each result with a path has a file to itself. They follow those that are shown. */
    save_t files[FOLDCL_MAX_RESULTS + 1];
    record_t singles[FOLDCL_MAX_RESULTS];
    int file_count = 0;
    const bool is_each = job->arguments.each;
    for (int i = 0; !is_each && i < records->count; i++) {
        if (!records->results[i].path)
            continue;
        singles[file_count] = (record_t){.results = &records->results[i], .count = 1};
        files[file_count] =
            (save_t){records->results[i].path, job->format, &singles[file_count], 1};
        file_count++;
    }
    record_t shown = {0};
    if (!is_each) {
        shown = (record_t){.results = records->results, .count = records->count - file_count};
        records = &shown;
    }
    const bool shows = is_each || shown.count;
    if (shows && job->format)
        files[file_count++] =
            (save_t){job->text_file ? job->text_file : "-", job->format, records, count};
    signals_reclaim();
    int status = save_begin(files, file_count);
    if (status == EXIT_OK && shows && !job->format)
        status = print_records(records, count);
    return save_end(files, file_count, status);
}
