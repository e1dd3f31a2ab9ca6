#include "family/select/topk/shortlist.h"

#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/team.h"

#include <string.h>

/* The most peaks that are all tried as pivots. */
#define MOST_PIVOTS 32
/* A lane's peaks. More than are usual take its vectors apart, which costs many registers. */
#define USUAL_PEAKS 8
#define MOST_PEAKS 16
/* The most entries that a lane keeps in registers. */
#define MOST_FETCHED 16

static bool may_shortlist(const fcl_topk_planner *t)
{
    const fcl_planner *p = t->p;
    const fcl_request *request = p->request;
    const bool networks_are_fast =
        fcl_fits_light(request) && request->per_slice <= t->policy->list.most_k;
    const int64_t least =
        networks_are_fast ? ceil_pow2(request->per_slice) * t->policy->shortlist.light_length_per_k
                          : request->per_slice * t->policy->shortlist.length_per_k;
    const bool has_teams =
        t->policy->shortlist.most_lanes && p->traits->max_group > 1 && !p->kept_is_inner;
    return has_teams && request->length >= max64(t->policy->shortlist.from_length, least) &&
           p->recipe->index_bits == 32 && !fcl_forces_any(request) &&
           !p->traits->quirks.small_blocks;
}

/* The vectors of a block that has up to so many elements. */
static int64_t unroll_within(const fcl_planner *p, int elements)
{
    const bool is_tight = p->traits->quirks.few_registers || p->request->has_code;
    const int64_t most = is_tight ? p->reading.most_block : elements;
    return clamp64(min64(elements, most) / p->recipe->vector, 1, MAX_FORCED_UNROLL);
}

static bool is_few(const fcl_topk_planner *t)
{
    return t->p->request->per_slice <= t->policy->shortlist.few_k;
}

static int64_t wanted_peaks(const fcl_topk_planner *t)
{
    const int64_t k = t->p->request->per_slice;
    return ceil_pow2(is_few(t) ? max64(2 * k, 4) : k * t->policy->shortlist.peaks_per_k);
}

/* The fewest that rank k entries fast. */
static int64_t lanes_for_k(const fcl_topk_planner *t)
{
    const fcl_topk_policy *policy = t->policy;
    const int64_t k = t->p->request->per_slice;
    const int64_t few =
        min64(policy->shortlist.few_lanes, t->p->request->length / policy->shortlist.few_block);
    const int per_lane =
        is_few(t) ? policy->shortlist.few_k_per_lane : policy->shortlist.k_per_lane;
    return max64(max64(ceil_div(k, per_lane), min64(k, few)), 2);
}

static int64_t most_lanes(const fcl_topk_planner *t)
{
    return min64(t->policy->shortlist.most_lanes, t->p->traits->max_group);
}

/* Gives 0 if one read with a threshold is better. */
static int64_t lanes_to_read_twice(const fcl_topk_planner *t)
{
    const fcl_planner *p = t->p;
    const fcl_topk_policy *policy = t->policy;
    const int64_t k = p->request->per_slice, length = p->request->length;
    const int per_k = fcl_for_width(policy->twice.length_per_k, p->element_bytes);
    const bool pays = p->workers >= p->traits->compute_units
                          ? length <= k * per_k
                          : k >= policy->twice.lone_from_k && length <= policy->twice.lone_length;
    const int64_t for_cache =
        floor_pow2(max64(length * p->element_bytes / policy->twice.lane_bytes, 1));
    const int64_t wanted = max64(max64(policy->twice.lanes, for_cache), ceil_pow2(lanes_for_k(t)));
    return pays ? min64(wanted, most_lanes(t)) : 0;
}

/* Gives 0 if another method is better. */
static int64_t choose_lanes(const fcl_topk_planner *t)
{
    const fcl_planner *p = t->p;
    const fcl_topk_policy *policy = t->policy;
    const int64_t holding = ceil_div(p->run_vectors, unroll_within(p, policy->shortlist.block));
    const int64_t twice = lanes_to_read_twice(t);
    /* Narrow elements are still in the cache for a second read, which takes a smaller group. */
    if (twice && p->element_bytes < 4 && holding > twice)
        return twice;
    const int64_t for_k = ceil_pow2(p->request->per_slice) * policy->shortlist.most_lanes_per_k;
    if (holding > min64(max64(policy->shortlist.usual_lanes, for_k), most_lanes(t)))
        return twice;
    return min64(ceil_pow2(max64(holding, lanes_for_k(t))), most_lanes(t));
}

/* In sorted data, the hits are whole vectors, and each has only so many peaks. */
static int64_t hits_if_sorted(const fcl_topk_planner *t, int64_t peaks)
{
    const int64_t vector = t->p->recipe->vector;
    return t->p->request->per_slice * max64(vector / peaks, 1) + vector;
}

static void size_for_few(const fcl_topk_planner *t)
{
    fcl_topk_detail *d = t->detail;
    const int64_t lanes = t->team.lanes, wanted = wanted_peaks(t);
    d->team.peaks = (int)max64(wanted / lanes, 1);
    d->team.judges = (int)min64(lanes, MOST_PIVOTS);
    d->shortlist.fetched = d->team.peaks;
    const int64_t share = d->shortlist.fetched * lanes;
    const int64_t hits = max64(hits_if_sorted(t, d->team.peaks), wanted + 8);
    d->shortlist.capacity = (int)(ceil_div(hits, share) * share);
}

static void size_for_buckets(const fcl_topk_planner *t)
{
    fcl_topk_detail *d = t->detail;
    const int64_t k = t->p->request->per_slice, lanes = t->team.lanes;
    const int64_t capacity = max64(ceil_pow2(k + k / 2 + 16), lanes);
    int64_t peaks = clamp64(wanted_peaks(t) / lanes, 1, USUAL_PEAKS);
    while ((peaks * lanes < 2 * k || hits_if_sorted(t, peaks) > capacity) && peaks < MOST_PEAKS)
        peaks *= 2;
    d->team.peaks = (int)peaks;
    d->shortlist.capacity = (int)capacity;
    d->shortlist.fetched = (int)(capacity / lanes);
    d->shortlist.buckets = (int)max64(4 * lanes, ceil_pow2(k));
    d->shortlist.chiefs = (int)ceil_div(ceil_pow2(k), lanes);
}

static int64_t work_words(const fcl_request *request, const fcl_topk_detail *d, int64_t lanes)
{
    return d->shortlist.buckets ? BUCKETS_WORDS(d->shortlist.buckets)
                                : lanes * d->team.peaks * fcl_value_ordinal_bytes(request) / 4;
}

static int64_t local_bytes(const fcl_topk_planner *t)
{
    const int64_t list_bytes = t->detail->shortlist.capacity * t->entry_bytes;
    return SHORTLIST_SHARED_BYTES(t->team.group_size) +
           t->team.group_size / t->team.lanes *
               SHORTLIST_BYTES(list_bytes, work_words(t->p->request, t->detail, t->team.lanes));
}

/* Fills in the team and the detail. False if the lists do not fit. */
static bool size_lists(fcl_topk_planner *t, int64_t lanes)
{
    const fcl_planner *p = t->p;
    /* A compiler makes one of a subgroup's atomics only if it knows that they share a team. */
    t->team = (fcl_team){clamp64(p->traits->subgroup_width, lanes, p->traits->max_group), lanes, 1};
    t->detail->light = fcl_fits_light(p->request);
    t->entry_bytes = fcl_entry_bytes(p, t->detail->light);
    if (is_few(t))
        size_for_few(t);
    else
        size_for_buckets(t);
    while (local_bytes(t) > fcl_local_budget(p->traits) && t->detail->shortlist.buckets > 4 * lanes)
        t->detail->shortlist.buckets /= 2;
    return t->detail->shortlist.fetched <= MOST_FETCHED &&
           t->detail->team.peaks * lanes >= 2 * p->request->per_slice &&
           local_bytes(t) <= fcl_local_budget(p->traits);
}

static void plan_block(const fcl_topk_planner *t)
{
    fcl_planner *p = t->p;
    fcl_recipe *r = p->recipe;
    const fcl_topk_policy *policy = t->policy;
    const int64_t vectors = ceil_div(p->run_vectors, t->team.lanes);
    const bool holds = vectors <= unroll_within(p, policy->shortlist.block);
    const bool pairs = fcl_compares_pairs(p->request, r, p->traits);
    t->detail->shortlist.holds = holds;
    p->schedule->chosen.unroll = r->unroll =
        (int)(holds ? vectors : unroll_within(p, p->reading.most_block << pairs));
    fcl_note_sure(t);
    const int words = r->unroll * r->vector * fcl_value_ordinal_bytes(p->request) / 4 >> pairs;
    const int spare = policy->shortlist.spare_registers +
                      policy->shortlist.registers_per_entry * t->detail->shortlist.fetched;
    if (holds && !p->request->has_code)
        r->registers = (int)ceil_div(words + spare, 8) * 8;
}

foldcl_status fcl_plan_shortlist(fcl_topk_planner *t)
{
    fcl_planner *p = t->p;
    const int64_t lanes = may_shortlist(t) ? choose_lanes(t) : 0;
    if (!lanes || !size_lists(t, lanes)) {
        memset(t->detail, 0, sizeof *t->detail);
        return FOLDCL_OK;
    }
    TRY(fcl_settle_team(p, &t->team, (fcl_team_needs){.no_exchange = true}));
    plan_block(t);
    fcl_plan_geometry(p, lanes);
    p->schedule->why_strategy = "lanes are matched to the length of a row and to k";
    fcl_add_only_launch(t, "select_by_shortlist", local_bytes(t));
    return fcl_check_steps(p, (int64_t)p->schedule->geometry.tiles);
}

/* The bits below a narrow key's last. An integer is given some. */
static int tie_bits(const fcl_request *request)
{
    const int bits = fcl_significant_bits(request);
    return bits >= 32 ? 0 : fcl_is_real(fcl_element(request)) ? 32 - bits : 15;
}

void fcl_add_shortlist(const fcl_outline *o)
{
    const fcl_topk_detail *d = DETAIL_OF(const fcl_topk_detail, o->schedule);
    fcl_define_number(o, "HOLDS", d->shortlist.holds);
    fcl_define_number(o, "CAPACITY", d->shortlist.capacity);
    fcl_define_number(o, "FETCHED", d->shortlist.fetched);
    fcl_define_number(o, "BUCKETS", d->shortlist.buckets);
    fcl_define_number(o, "CHIEFS", d->shortlist.chiefs);
    fcl_define_number(o, "TIE_BITS", tie_bits(o->request));
    fcl_define_number(o, "WORK_WORDS", (int)work_words(o->request, d, o->schedule->chosen.lanes));
    fcl_include(o, "family/select/topk/shortlist/list.cl");
    fcl_include(o, d->shortlist.buckets ? "family/select/topk/shortlist/buckets.cl"
                                        : "family/select/topk/shortlist/few.cl");
    fcl_include(o, "family/select/topk/shortlist/flood.cl");
    fcl_include(o, "family/select/topk/shortlist/kernel.cl");
}
