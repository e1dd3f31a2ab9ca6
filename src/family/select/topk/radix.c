#include "family/select/topk/radix.h"

#include "family/select/topk/sift.h"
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
                       int bits, int64_t slack)
{
    while (bits > 0) {
        const int digit = (int)min64(bits, RADIX_BITS);
        bits -= digit;
        const lists_t lists = {.span = (uint32_t)slack,
                               .digit_shift = (uint16_t)bits,
                               .digit_bits = (uint16_t)digit,
                               .digit_of_index = of_index};
        fcl_launch *count = add_radix(t, "radix_count", true, group, share);
        count->local_bytes = fcl_local_bytes(t->p->recipe, group->group_size, RADIX_COUNTS_BYTES);
        *fcl_lists_of(t, count) = lists;
        *fcl_lists_of(t, add_radix(t, "radix_choose", false, group, share)) = lists;
    }
}

bool fcl_prefers_sample(const fcl_topk_planner *t)
{
    const fcl_request *request = t->p->request;
    const int64_t units = t->p->traits->compute_units, rows = t->p->workers;
    const bool pays = request->per_slice >= t->policy->sample.from_k &&
                      rows <= units * t->policy->sample.rows_per_unit &&
                      request->length >= units * t->policy->sample.from_elements_per_unit / rows;
    return pays && !fcl_forces_any(request) && fcl_plan_sample(t).size;
}

/* Gives the launch that sifts. */
static const fcl_launch *add_sample(fcl_topk_planner *t, const fcl_sample *sample,
                                    const fcl_team *group, int64_t share)
{
    fcl_add_peaks(t, sample, group);
    fcl_add_select(t, false, 1, sample->rank, t->width, false);
    return fcl_add_sift(t, sample, group, share);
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
    const fcl_sample sample = fcl_plan_sample(t);
    const bool samples = sample.size && (!t->capacity || 2 * sample.rank <= t->capacity);
    const fcl_launch *sift = samples ? add_sample(t, &sample, &group, share) : NULL;
    const int64_t room = samples ? sample.capacity : min64(length, INT32_MAX);
    const int64_t slack = min64(k / t->policy->radix.k_per_spare, room - k);
    if (k < length) {
        add_digits(t, &group, share, false,
                   foldcl_dtype_size(fcl_element(p->request)) == 8 ? 64 : 32, slack);
        add_digits(t, &group, share, true, floor_log2(length) + 1, slack);
    }
    const fcl_launch *gather = add_radix(t, "radix_gather", true, &group, share);
    if (sift)
        *fcl_lists_of(t, gather) = *fcl_lists_of(t, sift);
    else
        fcl_pass_lists(t, gather, 1, k + slack, false, false);
    fcl_leave_notes(t);
    const int64_t piece = t->capacity ? t->capacity : t->policy->heap.piece;
    const int64_t lists = ceil_div(t->width, piece);
    fcl_add_select(t, false, lists, min64(piece, k), piece, lists == 1)->from_gathered = true;
    return FOLDCL_OK;
}
