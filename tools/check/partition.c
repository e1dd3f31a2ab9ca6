#include "partition.h"

#include "parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    const trial_run *run;
    slice_t keys;
    int32_t *bins;          /* of each element, or NULL */
    _Atomic int64_t *sizes; /* of each bin */
    atomic_bool failed;
} sorter_t;

/* -1 if it has none. */
static int64_t bin_of(const trial_run *run, double x)
{
    const double *edges = run->edges.host;
    const int64_t count = run->bins.count;
    if (!edges)
        return x >= 0 && x < (double)count ? (int64_t)x : -1;
    if (!(x >= edges[0] && x <= edges[count]))
        return -1;
    int64_t bin = 0;
    for (int64_t left = count; left > 1; left -= left / 2)
        bin += edges[bin + left / 2] <= x ? left / 2 : 0;
    return bin;
}

static void sort_range(void *user, int64_t begin, int64_t end)
{
    sorter_t *s = user;
    int64_t *sizes = calloc((size_t)s->run->bins.count + 1, sizeof *sizes);
    if (!sizes) {
        atomic_store(&s->failed, true);
        return;
    }
    slice_walk w;
    walk_start(&w, &s->keys);
    for (w.first = begin; walk_more(&w) && w.first < end;) {
        for (int i = 0; i < w.count && w.first + i < end; i++) {
            const int64_t bin = bin_of(s->run, w.x[i].high);
            sizes[bin + 1]++;
            if (s->bins)
                s->bins[w.first + i] = (int32_t)bin;
        }
    }
    for (int64_t bin = 0; bin < s->run->bins.count; bin++)
        if (sizes[bin + 1])
            atomic_fetch_add(&s->sizes[bin], sizes[bin + 1]);
    free(sizes);
}

static slice_t keys_of(const question_t *q, const void *binned, int64_t slice)
{
    const trial_run *run = q->run;
    const trial_t *trial = &run->trial;
    int64_t at = 0;
    if (trial_has_labels(trial))
        return slice_in(
            q, (slice_t){run->labels.host, run->labels.dtype, .offset = run->bins.labels.offset},
            run->label_layout.by_axis, slice, &at);
    if (binned)
        return slice_in(q, (slice_t){binned, trial_map_dtype(trial, trial->map)}, NULL, slice, &at);
    return slice_in(
        q, (slice_t){run->input->host, trial->dtype, .offset = run->reduction.input.offset},
        trial->strides, slice, &at);
}

bool partition_open(const question_t *q, const void *binned, int64_t slice, bool only_sizes,
                    partition_t *p)
{
    const int64_t count = q->run->bins.count;
    sorter_t s = {q->run, keys_of(q, binned, slice)};
    const int64_t length = s.keys.length;
    s.sizes = calloc((size_t)count + 1, sizeof *s.sizes);
    s.bins = only_sizes ? NULL : calloc((size_t)length + 1, sizeof *s.bins);
    p->starts = calloc((size_t)count + 2, sizeof *p->starts);
    p->members = only_sizes ? NULL : malloc(((size_t)length + 1) * sizeof *p->members);
    bool done = s.sizes && p->starts && (only_sizes || (s.bins && p->members));
    if (done) {
        parallel_for(length, length > 64 * count ? length : 0, sort_range, &s);
        done = !atomic_load(&s.failed);
    }
    /* Each start is first put one place on, and moves to the next bin's as members are added. */
    int64_t *next = p->starts + !only_sizes;
    for (int64_t bin = 0; done && bin < count; bin++)
        next[bin + 1] = next[bin] + s.sizes[bin];
    for (int64_t i = 0; done && !only_sizes && i < length; i++)
        if (s.bins[i] >= 0)
            p->members[next[s.bins[i]]++] = i;
    free((void *)s.sizes);
    free(s.bins);
    return done;
}

void partition_close(partition_t *p)
{
    free(p->starts);
    free(p->members);
}
