#include "family/select/topk/lists.h"

#include "plan/geometry.h"
#include "plan/kit.h"
#include "plan/launch.h"
#include "plan/local.h"

bool fcl_fits_light(const fcl_request *request)
{
    return foldcl_dtype_size(fcl_element(request)) <= 2 && request->length < 1 << LIGHT_ORDER_BITS;
}

int64_t fcl_entry_bytes(const fcl_planner *p, bool light)
{
    if (light)
        return 4;
    return foldcl_dtype_size(fcl_element(p->request)) <= 4 && p->recipe->index_bits == 32 ? 8 : 16;
}

bool fcl_compares_pairs(const fcl_request *request, const fcl_recipe *recipe,
                        const fcl_traits *traits)
{
    const foldcl_dtype element = fcl_element(request);
    return traits->nvidia >= 9 && (element == FOLDCL_F16 || element == FOLDCL_BF16) &&
           !request->where && fcl_has_words(request, recipe);
}

bool fcl_is_short_row(const fcl_topk_planner *t)
{
    const fcl_planner *p = t->p;
    const int64_t k = p->request->per_slice, list = ceil_pow2(k);
    const int64_t longest =
        fcl_compares_pairs(p->request, p->recipe, p->traits)
            ? list * t->policy->list.pairs_length_per_k
            : max64(list, 4) * fcl_for_width(t->policy->list.length_per_k, p->element_bytes);
    return !p->kept_is_inner && k <= t->policy->list.most_k && p->request->length <= longest;
}

void fcl_fit_block(const fcl_topk_planner *t, int64_t unroll)
{
    fcl_planner *p = t->p;
    const int64_t vectors = ceil_div(p->run_vectors, t->team.lanes);
    const int64_t steps = ceil_div(vectors, unroll);
    if (t->team.lanes == 1 || fcl_forces_any(p->request))
        return;
    p->schedule->chosen.unroll = p->recipe->unroll =
        (int)(steps > 2 ? unroll : ceil_div(vectors, steps));
}

void fcl_note_sure(const fcl_topk_planner *t)
{
    fcl_recipe *r = t->p->recipe;
    if (ceil_div(t->p->run_vectors, t->team.lanes) == r->unroll)
        r->sure = (int)(t->p->request->length / (t->team.lanes * r->vector));
}

/* A light entry's comparisons are cheap. */
int fcl_merged_for(const fcl_planner *p, int64_t capacity, int64_t entry_bytes, int64_t lanes)
{
    if (p->model)
        return DETAIL_OF(const fcl_topk_detail, p->model)->merged;
    const fcl_topk_policy *policy = fcl_topk_policy_of(p->traits);
    const fcl_quirks *quirks = &p->traits->quirks;
    const int64_t share = max64(capacity / lanes, 8);
    const int64_t most =
        policy->merge.most_merged * 8 / entry_bytes / (quirks->few_registers ? 2 : 1);
    const bool pays = capacity >= policy->merge.from_capacity && entry_bytes > 4;
    return pays && share <= most && !quirks->small_blocks ? (int)share : 0;
}

int64_t fcl_buffer_bytes(const fcl_topk_planner *t, int64_t capacity)
{
    const int64_t teams = t->team.group_size / t->team.lanes;
    const int64_t area = max64(teams * capacity * t->entry_bytes,
                               FLOOR_BYTES(t->team.group_size, t->detail->team.peaks,
                                           fcl_value_ordinal_bytes(t->p->request)));
    return fcl_local_bytes(t->p->recipe, t->team.group_size, BUFFER_WORDS_BYTES(teams) + area);
}

lists_t *fcl_lists_of(const fcl_topk_planner *t, const fcl_launch *launch)
{
    return &t->detail->lists[launch - t->p->schedule->launches];
}

void fcl_pass_lists(fcl_topk_planner *t, const fcl_launch *launch, int64_t lists, int64_t width,
                    bool last, bool heap)
{
    lists_t *l = fcl_lists_of(t, launch);
    l->from = (uint64_t)t->area;
    l->from_lists = (uint64_t)t->lists;
    l->from_width = (uint64_t)t->width;
    t->area = !t->area;
    l->to = (uint64_t)t->area;
    l->to_width = (uint64_t)width;
    l->last = last;
    t->lists = lists;
    t->width = width;
    if (!last || heap)
        t->area_size[t->area] =
            max64(t->area_size[t->area],
                  min64(saturating_mul(t->p->workers, lists * width), MAX_ELEMENTS));
}

lists_t *fcl_add_select(fcl_topk_planner *t, bool from_input, int64_t lists, int64_t width,
                        int64_t share, bool last)
{
    fcl_planner *p = t->p;
    fcl_launch *launch =
        fcl_add_launch(p, from_input ? "select_values" : "select_entries", &t->team, p->workers,
                       t->rounds, lists, from_input ? p->input_bytes : 0);
    launch->grid.tiles_per_split = (uint64_t)share;
    launch->local_bytes = t->capacity ? fcl_buffer_bytes(t, t->capacity) : 0;
    fcl_lists_of(t, launch)->capacity = (uint32_t)t->capacity;
    fcl_pass_lists(t, launch, lists, width, last, !t->capacity && !t->detail->list);
    return fcl_lists_of(t, launch);
}

/* Makes so many lists for each row. */
static const fcl_launch *add_merge(const fcl_topk_planner *t, int64_t lists, int64_t width)
{
    fcl_planner *p = t->p;
    const int64_t size = t->policy->teams ? t->team.group_size : 1, tile = size * t->detail->merged;
    const int64_t all = saturating_mul(p->workers, lists), tile_bytes = 16 + tile * t->entry_bytes;
    const int64_t least = tile * p->traits->compute_units * t->policy->merge.tiles_per_unit;
    const bool by_tiles = tile && 2 * width >= tile && saturating_mul(all, width) >= least &&
                          tile_bytes <= fcl_local_budget(p->traits) && !p->request->general;
    const int64_t span = by_tiles ? tile : t->policy->merge.span;
    fcl_launch *launch = fcl_add_launch(p, by_tiles ? "merge_tiles" : "merge_lists",
                                        &(fcl_team){size, by_tiles ? size : 1, 1},
                                        saturating_mul(all, ceil_div(width, span)), 1, 1, 0);
    launch->grid.splits = (uint64_t)lists;
    launch->local_bytes = by_tiles ? tile_bytes : 0;
    fcl_lists_of(t, launch)->span = (uint32_t)span;
    return launch;
}

void fcl_add_merges(fcl_topk_planner *t)
{
    const int64_t k = t->p->request->per_slice;
    while (t->lists > 1) {
        const int64_t entries = t->lists * t->width;
        if (!t->detail->radix && k <= max64(t->team.lanes, t->policy->merge.most_k) &&
            entries <=
                t->policy->merge.entries + t->policy->merge.entries_per_lane * t->team.lanes) {
            fcl_add_select(t, false, 1, k, entries, true);
            return;
        }
        const int64_t lists = ceil_div(t->lists, 2), width = min64(2 * t->width, k);
        const fcl_launch *launch = add_merge(t, lists, width);
        fcl_pass_lists(t, launch, lists, width, lists == 1, false);
    }
}

int64_t fcl_split_rows(const fcl_topk_planner *t, int64_t groups, int64_t most, int64_t affordable)
{
    fcl_planner *p = t->p;
    const int64_t tiles = (int64_t)p->schedule->geometry.tiles;
    const int64_t occupancy =
        (int64_t)p->aims.occupancy *
        (t->detail->radix || t->detail->compares ? t->policy->radix.occupancy_factor : 1);
    const int64_t wanted = t->policy->teams ? p->traits->compute_units * occupancy : fcl_jobs(p);
    const int64_t splits = max64(clamp64(wanted / groups, 1, max64(most, 1)),
                                 min64(fcl_least_splits(p, tiles), affordable));
    const int64_t share = ceil_div(tiles, p->forced.splits ? p->forced.splits : splits);
    p->schedule->chosen.splits = p->forced.splits ? p->forced.splits : (int)ceil_div(tiles, share);
    p->schedule->why_splits = p->forced.splits ? "forced"
                              : share < tiles  ? "the slices alone would not fill the device"
                                               : "merging lists would not pay";
    return share;
}

void fcl_add_only_launch(const fcl_topk_planner *t, const char *kernel, int64_t local_bytes)
{
    fcl_planner *p = t->p;
    p->schedule->chosen.splits = 1;
    p->schedule->why_splits = "one team selects from a row";
    p->recipe->backward = false;
    p->recipe->flat_targets = fcl_has_flat_targets(p);
    fcl_add_launch(p, kernel, &t->team, p->workers, 1, 1, p->input_bytes)->local_bytes =
        local_bytes;
    fcl_place_lists(t);
}

void fcl_place_lists(const fcl_topk_planner *t)
{
    const fcl_planner *p = t->p;
    const uint64_t start[2] = {(uint64_t)t->base, (uint64_t)(t->base + t->area_size[0])};
    for (int i = 0; i < p->schedule->launch_count; i++) {
        lists_t *l = &t->detail->lists[i];
        l->k = (uint64_t)p->request->per_slice;
        l->from = start[l->from];
        l->to = start[l->to];
        l->rank_stride[0] = p->problem->rank_stride[0];
        l->rank_stride[1] = p->problem->rank_stride[1];
    }
    p->schedule->scratch_bytes = (t->base + t->area_size[0] + t->area_size[1]) * t->entry_bytes;
}
