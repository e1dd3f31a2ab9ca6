#include "trial_bins.h"

#include "parallel.h"
#include "trial_code.h"
#include "trial_error.h"

#include <math.h>
#include <stdlib.h>

double equal_edge(foldcl_dtype dtype, double low, double high, int64_t count, int64_t i)
{
    const volatile double product = (double)i * ((high - low) / (double)count);
    const double edge = i == count ? high : product + low;
    return !is_real(dtype) || dtype == FOLDCL_F64
               ? edge
               : number_round(dtype == FOLDCL_F16 ? dtype : FOLDCL_F32, edge);
}

void trial_describe_bins(trial_run *run)
{
    const trial_bins *b = &run->trial.bins;
    run->reduction.bins = &run->bins;
    if (trial_has_labels(&run->trial)) {
        run->bins =
            (foldcl_bins){b->count, trial_lay_out_operand(run, &b->labels, &run->label_layout)};
        run->bins.labels.dtype = b->labels.dtype ? b->labels.dtype : FOLDCL_I32;
    } else {
        run->bins = (foldcl_bins){b->count, .low = b->low, .high = b->high};
    }
}

foldcl_status trial_open_edges(trial_run *run, foldcl_error *error)
{
    const trial_t *trial = &run->trial;
    const trial_bins *b = &trial->bins;
    double *edges = run->edges.host = malloc((size_t)(b->count + 1) * sizeof *edges);
    if (!edges)
        return trial_fail(error, FOLDCL_ERROR_MEMORY, "no host memory for the edges");
    for (int64_t i = 0; i <= b->count; i++) {
        const double share = (double)(i - (i % 7 == 3 && i < b->count)) / (double)b->count;
        edges[i] = b->grouping == HISTOGRAM_EDGES ? b->low + (b->high - b->low) * share * share
                                                  : equal_edge(trial_map_dtype(trial, trial->map),
                                                               b->low, b->high, b->count, i);
    }
    if (b->grouping == HISTOGRAM_EDGES)
        run->bins = (foldcl_bins){b->count, .edges = edges};
    return FOLDCL_OK;
}

typedef struct {
    const trial_t *trial;
    trial_input *labels;
    int64_t width, side; /* of the image in memory, and of a blob */
} painting_t;

static uint64_t draw(const trial_t *trial, int64_t number)
{
    uint64_t state = trial->seed * 1009 + 7 + (uint64_t)number * UINT64_C(0x9e3779b97f4a7c15);
    return random_next(&state);
}

static uint64_t label_at(const painting_t *p, int64_t at)
{
    const trial_t *trial = p->trial;
    const uint64_t count = (uint64_t)(trial->bins.count ? trial->bins.count : 1);
    if (trial->bins.grouping == LABELS_RANDOM)
        return draw(trial, at) % count;
    if (trial->bins.grouping == LABELS_BLOBS) {
        /* Each row is shifted a little, so that the blobs have ragged sides. */
        const int64_t y = at / p->width,
                      x = at % p->width + (int64_t)(draw(trial, y) % (uint64_t)(1 + p->side / 4));
        return (uint64_t)(y / p->side * (p->width / p->side + 1) + x / p->side) % count;
    }
    const uint64_t top = UINT64_C(1) << (8 * foldcl_dtype_size(p->labels->dtype) - 1),
                   r = draw(trial, at / 3);
    const uint64_t outside[] = {UINT64_MAX, count, top, top - 1, UINT64_C(1) << 32, top + 1};
    return r % 2 ? 0 : r % 16 ? (r >> 8) % count : outside[(r >> 8) % COUNT_OF(outside)];
}

static void paint(void *user, int64_t begin, int64_t end)
{
    const painting_t *p = user;
    for (int64_t at = begin; at < end; at++)
        number_set_bits(p->labels->host, p->labels->dtype, at, label_at(p, at));
}

foldcl_status trial_open_labels(trial_run *run, foldcl_error *error)
{
    foldcl_tensor *tensor = &run->bins.labels;
    const int64_t count = run->label_layout.count ? run->label_layout.count : 1;
    run->labels = (trial_input){tensor->dtype, count,
                                malloc((size_t)count * foldcl_dtype_size(tensor->dtype))};
    if (!run->labels.host)
        return trial_fail(error, FOLDCL_ERROR_MEMORY, "no host memory for the labels");
    painting_t p = {&run->trial, &run->labels, 1};
    for (int axis = 0; axis < tensor->rank; axis++)
        p.width = tensor->shape[axis] > 1 ? tensor->shape[axis] : p.width;
    const double area = (double)count / (double)(run->bins.count + 1);
    p.side = 1 + (int64_t)(p.width < count / 2 ? sqrt(area) : area);
    parallel_for(count, count, paint, &p);
    TRIAL_TRY(trial_input_upload(run->context, run->trial.way, &run->labels, error));
    tensor->buffer = run->labels.buffer;
    tensor->data = tensor->buffer ? NULL : run->labels.host;
    return FOLDCL_OK;
}
