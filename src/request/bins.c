#include "request/bins.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Kernels number the bins in 32 bits, and the host works out each edge. */
#define MOST_LABELS_LOG2 30
#define MOST_EDGES_LOG2 24

static foldcl_status read_labels(const foldcl_tensor *labels, fcl_request *request,
                                 foldcl_error *error)
{
    if (!foldcl_dtype_name(labels->dtype))
        return INVALID(error, "bins->labels needs a dtype, but has %d", labels->dtype);
    if (fcl_is_real(fcl_part_of(labels->dtype)))
        return INVALID(error, "bins->labels is %s, but labels are integers",
                       foldcl_dtype_name(labels->dtype));
    if (request->given_count == FOLDCL_INPUT_LIMIT)
        return INVALID(error, "the inputs and the labels are over %d tensors together",
                       FOLDCL_INPUT_LIMIT);
    fcl_slot *slot = &request->slots[request->slot_count];
    slot->input = (int16_t)request->given_count;
    fcl_view *view = memset(&request->views[slot->input], 0, sizeof *view);
    view->number = LABELS_NUMBER;
    view->dtype = slot->element = labels->dtype;
    request->input_count = ++request->given_count;
    return FOLDCL_OK;
}

static foldcl_status read_edges(const foldcl_bins *bins, fcl_request *request, foldcl_error *error)
{
    const double *edges = request->edges = bins->edges;
    for (int64_t i = 0; i <= bins->count; i++) {
        if (edges[i] != edges[i])
            return INVALID(error, "the edge at position %" PRId64 " is NaN", i);
        if (i > 0 && edges[i] < edges[i - 1])
            return INVALID(error, "the edge at position %" PRId64 " is below the one before it", i);
    }
    return FOLDCL_OK;
}

static foldcl_status read_range(const foldcl_bins *bins, fcl_request *request, foldcl_error *error)
{
    if (!(bins->high - bins->low > 0 && bins->high - bins->low <= DBL_MAX))
        return INVALID(
            error,
            "a histogram's range must have a finite width, and its low end below its high end");
    /* Adding 0 leaves one kind of zero. */
    request->low = bins->low + 0.0;
    request->high = bins->high + 0.0;
    return FOLDCL_OK;
}

foldcl_status fcl_read_bins(const foldcl_reduction *reduction, fcl_request *request,
                            foldcl_error *error)
{
    const foldcl_bins *bins = reduction->bins;
    TRY(CHECK_RESERVED(bins, "bins", error));
    if (reduction->apply || reduction->segments)
        return INVALID(error, "a reduction cannot have both bins and %s",
                       reduction->apply ? "an apply" : "segments");
    for (int s = 0; s < request->slot_count; s++)
        if (fcl_operator_of(request->slots[s].op)->takes_k)
            return INVALID(error, "topk cannot be taken by label, or in the bins of a histogram");
    const bool has_labels = !fcl_is_absent(&bins->labels),
               has_range = bins->low != 0 || bins->high != 0;
    const int ways = has_labels + has_range + (bins->edges != NULL);
    if (ways != 1)
        return INVALID(error, "bins need %s of labels, edges, and a range from low to high",
                       ways ? "only one" : "one");
    const int most_log2 = has_labels ? MOST_LABELS_LOG2 : MOST_EDGES_LOG2;
    if (bins->count < !has_labels || bins->count > INT64_C(1) << most_log2)
        return INVALID(error, "there can be %d to 2^%d %s, not %" PRId64, !has_labels, most_log2,
                       has_labels ? "groups by label" : "bins in a histogram", bins->count);
    request->per_slice = bins->count;
    request->bins = has_labels ? BINS_LABELS : has_range ? BINS_RANGE : BINS_EDGES;
    if (has_labels)
        return read_labels(&bins->labels, request, error);
    fcl_slot *slot = &request->slots[request->slot_count];
    slot->of = reduction->map;
    slot->element = reduction->map ? reduction->map_dtype : reduction->input.dtype;
    return has_range ? read_range(bins, request, error) : read_edges(bins, request, error);
}

size_t fcl_edges_bytes(const fcl_request *request)
{
    return request->edges ? (size_t)(request->per_slice + 1) * sizeof *request->edges : 0;
}

bool fcl_keep_edges(fcl_request *request, double **copy)
{
    const size_t bytes = fcl_edges_bytes(request);
    *copy = bytes ? malloc(bytes) : NULL;
    for (size_t i = 0; *copy && i < bytes / sizeof **copy; i++)
        (*copy)[i] = request->edges[i] + 0.0;
    request->edges = *copy;
    return *copy || !bytes;
}

bool fcl_have_same_bins(const fcl_request *a, const fcl_request *b)
{
    const bool bin_alike = a->bins <= BINS_LABELS ||
                           a->slots[a->slot_count].element == b->slots[b->slot_count].element;
    bool same = a->bins == b->bins && bin_alike && a->low == b->low && a->high == b->high &&
                fcl_edges_bytes(a) == fcl_edges_bytes(b);
    for (size_t i = 0; same && i < fcl_edges_bytes(a) / sizeof *a->edges; i++)
        same = a->edges[i] == b->edges[i];
    return same;
}
