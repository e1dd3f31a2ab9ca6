#include "family/select/topk/sift.h"

#include "plan/geometry.h"
#include "plan/launch.h"

/* A count of rare events exceeds this less than once in a million times. */
static int64_t far_above(int64_t mean)
{
    return mean + 5 * floor_sqrt(mean) + 10;
}

static int64_t largest_sample(const fcl_topk_policy *policy, int64_t length)
{
    const int64_t small = policy->sample.small
                              ? min64(length / policy->sample.small_stratum, policy->sample.small)
                              : 0;
    return clamp64(length / policy->sample.least_stratum, small, policy->sample.most);
}

fcl_sample fcl_plan_sample(const fcl_topk_planner *t)
{
    const fcl_planner *p = t->p;
    const int64_t k = p->request->per_slice, length = p->request->length;
    const fcl_topk_policy *policy = t->policy;
    const int64_t most_peaks = policy->sample.most_peaks;
    const int64_t wanted =
        min64(largest_sample(policy, length), length / k * policy->sample.winners);
    const int64_t size = wanted / most_peaks * most_peaks;
    if (size == 0 || p->request->general || p->traits->quirks.most_turns)
        return (fcl_sample){0};
    /* The end of the row may lie in no stratum, and two winners may share a peak. */
    const int64_t stratum = length / size, rank = far_above(ceil_div(k, stratum));
    const int64_t enough =
        max64(rank * policy->sample.peaks_per_rank, size / policy->sample.most_per_peak);
    const int64_t peaks = min64(ceil_pow2(enough), most_peaks);
    const int64_t drawn = far_above(rank + rank * rank / peaks);
    const int64_t capacity = drawn * stratum + length % size;
    const int64_t affordable = fcl_select_budget(p) / (2 * t->entry_bytes) / p->workers + 2 * k;
    if (capacity > min64(affordable, INT32_MAX))
        return (fcl_sample){0};
    return (fcl_sample){size, stratum, peaks, size / peaks, rank, capacity};
}

void fcl_add_peaks(fcl_topk_planner *t, const fcl_sample *sample, const fcl_team *group)
{
    fcl_planner *p = t->p;
    const int64_t peaks = sample->peaks, span = sample->span;
    const bool shares = t->policy->sample.span && p->recipe->strategy != FOLDCL_STRATEGY_WORK_ITEM;
    const int64_t lanes = shares ? floor_pow2(ceil_div(span, t->policy->sample.span)) : 1;
    const fcl_team team = {group->group_size, min64(lanes, group->group_size), 1};
    fcl_launch *launch = fcl_add_launch(p, "sample_peaks", &team, p->workers * peaks, 1, 1, 0);
    launch->local_bytes = team.group_size * t->entry_bytes;
    fcl_lists_of(t, launch)->span = (uint32_t)span;
    fcl_lists_of(t, launch)->stratum = (uint32_t)sample->stratum;
    fcl_pass_lists(t, launch, 1, peaks, false, false);
}

const fcl_launch *fcl_add_sift(fcl_topk_planner *t, const fcl_sample *sample, const fcl_team *group,
                               int64_t share)
{
    fcl_planner *p = t->p;
    fcl_launch *launch = fcl_add_launch(p, "sift_row", group, p->workers, 1,
                                        p->schedule->chosen.splits, p->input_bytes);
    launch->grid.tiles_per_split = (uint64_t)share;
    fcl_pass_lists(t, launch, 1, sample->capacity, false, false);
    return launch;
}

void fcl_leave_notes(fcl_topk_planner *t)
{
    t->base = min64(saturating_mul(t->p->workers, ceil_div(sizeof(radix_t), t->entry_bytes)),
                    MAX_ELEMENTS);
}

bool fcl_should_compare(const fcl_topk_planner *t)
{
    const fcl_planner *p = t->p;
    const fcl_request *request = p->request;
    const fcl_topk_policy *policy = t->policy;
    const int64_t units = p->traits->compute_units;
    const int64_t k = request->per_slice;
    const bool is_long = policy->compare.k_per_row && k >= policy->compare.k_per_row * p->workers &&
                         k * floor_sqrt(request->length) >= policy->compare.from_work;
    /* That team must finish a row in good time, and hold twice k. */
    const bool has_fallback = t->team.lanes > 1 && t->team.lanes == t->team.group_size &&
                              t->capacity >= 2 * k && request->length / t->team.lanes <= 1 << 20;
    if (!is_long || !has_fallback || fcl_forces_any(request))
        return false;
    const fcl_sample sample = fcl_plan_sample(t);
    const int64_t expected = sample.rank * sample.stratum;
    const int64_t pairs = expected * expected + sample.peaks * sample.peaks;
    return sample.size && pairs <= units * policy->compare.pairs_per_unit / p->workers +
                                       request->length * policy->compare.pairs_per_element;
}

static fcl_launch *add_comparing(fcl_topk_planner *t, const char *kernel, int64_t width, bool last)
{
    fcl_planner *p = t->p;
    fcl_launch *launch =
        fcl_add_launch(p, kernel, &t->team, p->workers, 1, ceil_div(t->width, COMPARED), 0);
    launch->local_bytes = COMPARED * sizeof(uint32_t);
    fcl_pass_lists(t, launch, 1, width, last, false);
    return launch;
}

void fcl_plan_comparing(fcl_topk_planner *t)
{
    fcl_planner *p = t->p;
    const int64_t k = p->request->per_slice;
    const fcl_sample sample = fcl_plan_sample(t);
    fcl_plan_geometry(p, t->team.lanes);
    const int64_t tiles = (int64_t)p->schedule->geometry.tiles;
    const int64_t share = fcl_split_rows(t, p->workers, tiles, tiles);
    fcl_add_peaks(t, &sample, &t->team);
    add_comparing(t, "rank_peaks", sample.rank, false);
    fcl_add_sift(t, &sample, &t->team, share);
    fcl_launch *last = add_comparing(t, "rank_sifted", k, true);
    last->grid.tiles_per_split = (uint64_t)tiles;
    last->local_bytes = fcl_buffer_bytes(t, t->capacity);
    fcl_lists_of(t, last)->capacity = (uint32_t)t->capacity;
    fcl_leave_notes(t);
}
