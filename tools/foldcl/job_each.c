/* --each: runs a job on one array after another, and delivers all the results together. */
#include "job.h"
#include "surprises.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    job_t *job;
    job_t start; /* a copy of it before any array, from which each turn starts */
    record_t *records;
    size_t count, capacity, failures;
} turns_t;

/* Takes the job's record. The arrays of a single archive go by their own names. */
static int keep(turns_t *t, const input_t *input, size_t number)
{
    record_t *record = &t->job->record;
    const char *name = input_name(input, number);
    const bool is_bare = name && t->job->arguments.turns.count == 1;
    if (!(record->name = is_bare ? strdup(name) : join_names(input->path, name)))
        return FAILED("out of memory");
    if (t->count == t->capacity) {
        record_t *grown = realloc(t->records, (2 * t->capacity + 1) * sizeof *grown);
        if (!grown)
            return FAILED("out of memory");
        t->records = grown;
        t->capacity = 2 * t->capacity + 1;
    }
    for (const result_t *r = record->results; r < record->results + record->count; r++)
        t->start.held += result_bytes(r);
    t->records[t->count++] = *record;
    *record = (record_t){0};
    return EXIT_OK;
}

static int run_turn(turns_t *t, input_t *input, size_t number)
{
    job_t *job = t->job;
    TRY(input_read(input, number, &job->inputs[0]));
    show_progress("%zu done; now %.60s", t->count, job->inputs[0].name);
    set_subject(job->inputs[0].name);
    TRY(job_describe(job));
    if (!t->count)
        warn_of_surprises(job);
    TRY(job_run(job));
    return keep(t, input, number);
}

static void run_file(turns_t *t, const char *operand)
{
    job_t *job = t->job;
    const input_options options = job_input_options(job);
    input_t input;
    const bool is_open = input_open(operand, &options, &input) == EXIT_OK;
    t->failures += !is_open;
    for (size_t number = 0; is_open && number < input.count; number++) {
        const array_t *array = &job->inputs[0];
        if (run_turn(t, &input, number) != EXIT_OK)
            t->failures += !(array->is_optional && array->header.has_no_numbers);
        set_subject(NULL);
        record_close(&job->record);
        array_close(&job->inputs[0]);
        free(job->edges);
        *job = t->start;
    }
    input_close(&input);
}

static int deliver(const turns_t *t)
{
    const char *file = t->job->text_file;
    if (!t->count && !t->failures)
        return FAILED("there is no array of numbers");
    const bool spares_file = t->failures && file && strcmp(file, "-") != 0;
    const int status =
        t->count && !spares_file ? job_deliver(t->job, t->records, t->count) : EXIT_OK;
    if (spares_file)
        return FAILED("%zu of %zu failed, so %s is not written; without -o, the others are printed",
                      t->failures, t->failures + t->count, file);
    return t->failures ? FAILED("%zu of %zu failed", t->failures, t->failures + t->count) : status;
}

int job_run_each(job_t *job)
{
    TRY(job_open_devices(job));
    turns_t t = {job, *job};
    for (int i = 0; i < job->arguments.turns.count; i++)
        run_file(&t, job->arguments.turns.item[i]);
    clear_progress();
    job_close_files(job);
    const int status = deliver(&t);
    for (size_t r = 0; r < t.count; r++)
        record_close(&t.records[r]);
    free(t.records);
    return status;
}
