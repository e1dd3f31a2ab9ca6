#include "family/select/topk/radix.h"

#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"

static fcl_launch *add_radix(fcl_topk_planner *t, const char *kernel, bool reads,
                             const fcl_team *group, int64_t share)
{
    fcl_planner *p = t->p;
    fcl_launch *launch =
        fcl_add_launch(p, kernel, group, p->workers, 1, reads ? p->schedule->chosen.splits : 1,
                       reads ? p->input_bytes : 0);
    launch->grid.tiles_per_split = (uint64_t)share;
    launch->local_bytes =
        fcl_local_bytes(p->recipe, group->group_size, RADIX_TOTALS_BYTES(group->group_size));
    return launch;
}

static void add_digits(fcl_topk_planner *t, const fcl_team *group, int64_t share, bool of_index,
                       int bits)
{
    while (bits > 0) {
        const int digit = (int)min64(bits, RADIX_BITS);
        bits -= digit;
        const lists_t lists = {.digit_shift = (uint32_t)bits,
                               .digit_bits = (uint32_t)digit,
                               .digit_of_index = of_index};
        fcl_launch *count = add_radix(t, "radix_count", true, group, share);
        count->local_bytes = fcl_local_bytes(t->p->recipe, group->group_size, RADIX_COUNTS_BYTES);
        *fcl_lists_of(t, count) = lists;
        *fcl_lists_of(t, add_radix(t, "radix_choose", false, group, share)) = lists;
    }
}

/* The floor has this `rank` among the sample's peaks, and at most `capacity` entries reach it. */
typedef struct {
    int64_t size, rank, capacity;
} sample_t;

/* A count of rare events exceeds this less than once in a million times. */
static int64_t far_above(int64_t mean)
{
    return mean + 5 * floor_sqrt(mean) + 10;
}

/* Gives a size of 0 if the row is too short for a sample, or k too much of it. */
static sample_t plan_sample(const fcl_topk_planner *t)
{
    const fcl_planner *p = t->p;
    const int64_t k = p->request->per_slice, length = p->request->length;
    const int64_t peaks = t->policy->sample.peaks;
    const int64_t most = min64(length / t->policy->sample.least_stratum, t->policy->sample.most);
    const int64_t size = min64(most, length / k * t->policy->sample.winners) / peaks * peaks;
    if (size == 0 || p->request->general || p->traits->quirks.most_turns)
        return (sample_t){0};
    /* The end of the row may lie in no stratum, and two winners may share a peak. */
    const int64_t stratum = length / size, rank = far_above(ceil_div(k, stratum));
    const int64_t drawn = far_above(rank + rank * rank / peaks);
    const int64_t capacity = drawn * stratum + length % size;
    const int64_t affordable = fcl_select_budget(p) / (2 * t->entry_bytes) / p->workers + 2 * k;
    if (capacity > min64(affordable, INT32_MAX))
        return (sample_t){0};
    return (sample_t){size, rank, capacity};
}

bool fcl_prefers_sample(const fcl_topk_planner *t)
{
    const fcl_request *request = t->p->request;
    const int64_t units = t->p->traits->compute_units, rows = t->p->workers;
    const bool pays = request->per_slice >= t->policy->sample.from_k &&
                      rows <= units * t->policy->sample.rows_per_unit &&
                      request->length >= units * t->policy->sample.from_elements_per_unit / rows;
    return pays && !fcl_forces_any(request) && plan_sample(t).size;
}

/* Gives the launch that sifts. */
static const fcl_launch *add_sample(fcl_topk_planner *t, const sample_t *sample,
                                    const fcl_team *group, int64_t share)
{
    fcl_planner *p = t->p;
    const int64_t peaks = t->policy->sample.peaks;
    const fcl_team items = {group->group_size, 1, 1};
    const fcl_launch *launch =
        fcl_add_launch(p, "sample_peaks", &items, p->workers * peaks, 1, 1, 0);
    fcl_lists_of(t, launch)->span = (uint32_t)(sample->size / peaks);
    fcl_pass_lists(t, launch, 1, peaks, false, false);
    fcl_add_select(t, false, 1, sample->rank, peaks, false);
    launch = add_radix(t, "sift_row", true, group, share);
    fcl_pass_lists(t, launch, 1, sample->capacity, false, false);
    return launch;
}

foldcl_status fcl_plan_radix(fcl_topk_planner *t)
{
    fcl_planner *p = t->p;
    const int64_t k = p->request->per_slice, length = p->request->length;
    if (k > INT32_MAX)
        return UNSUPPORTED(p->error, "k is %" PRId64 ", but the limit is 2^31 - 1", k);
    if (fcl_local_budget(p->traits) < RADIX_COUNTS_BYTES)
        return UNSUPPORTED(p->error, "k = %" PRId64 " needs over 8 KiB of local memory", k);
    const int64_t size = min64(t->policy->radix.group_size, p->traits->max_group);
    const fcl_team group = {size, size, 1};
    /* Whole groups read, whichever strategy sorts. */
    p->recipe->reads_alone = false;
    fcl_plan_geometry(p, size);
    const int64_t share = fcl_split_rows(t, p->workers, length / (4 * (int64_t)RADIX_BINS),
                                         t->policy->radix.most_splits);

    add_radix(t, "radix_start", false, &group, share);
    const sample_t sample = plan_sample(t);
    const bool samples = sample.size && (!t->capacity || 2 * sample.rank <= t->capacity);
    const fcl_launch *sift = samples ? add_sample(t, &sample, &group, share) : NULL;
    if (k < length) {
        add_digits(t, &group, share, false,
                   foldcl_dtype_size(fcl_element(p->request)) == 8 ? 64 : 32);
        add_digits(t, &group, share, true, floor_log2(length) + 1);
    }
    const fcl_launch *gather = add_radix(t, "radix_gather", true, &group, share);
    if (sift)
        *fcl_lists_of(t, gather) = *fcl_lists_of(t, sift);
    else
        fcl_pass_lists(t, gather, 1, k, false, false);
    t->base =
        min64(saturating_mul(p->workers, ceil_div(sizeof(radix_t), t->entry_bytes)), MAX_ELEMENTS);
    const int64_t piece = t->capacity ? t->capacity : t->policy->heap.piece;
    const int64_t lists = ceil_div(t->width, piece);
    fcl_add_select(t, false, lists, min64(piece, k), piece, lists == 1)->from_gathered = true;
    return FOLDCL_OK;
}
