#include "family/bins/counters.h"

#include "plan/launch.h"
#include "plan/local.h"
#include "plan/slots.h"

#include <limits.h>

/* A group counts in one word. */
#define MOST_GROUP_ELEMENTS (INT64_C(1) << 30)

/* Spare bins are as many as fill a word of each. */
#define BANKS 32

static int64_t local_words(const fcl_binner *b)
{
    return fcl_local_budget(b->p->traits) / 4 - BANKS;
}

static int64_t teams_of(const fcl_team *team)
{
    return team->group_size / team->lanes;
}

static bool only_counts(const fcl_counters *counters)
{
    return counters->count == 1 && counters->of[0].kind == COUNTER_COUNT &&
           counters->of[0].variant == 0;
}

/* The groups that the input is worth, if each should have `least` elements. */
static int64_t groups_for(const fcl_binner *b, int64_t least, int64_t per_unit)
{
    const fcl_request *request = b->p->request;
    const int64_t units = b->p->traits->compute_units,
                  most = max64(request->length * request->outputs / least, 1);
    while (per_unit > 1 && (units * per_unit > most))
        per_unit /= per_unit % 3 ? 2 : 3;
    return min64(units * per_unit, most);
}

static foldcl_status split(fcl_binner *b, int64_t wanted)
{
    const int64_t in_group = b->p->request->length * teams_of(&b->detail->team);
    const int64_t needed = ceil_div(in_group, MOST_GROUP_ELEMENTS);
    TRY(fcl_split_bins(
        b, max64(max64(wanted, 2 * needed - 1), fcl_least_splits(b->p, fcl_lane_steps(b)))));
    if (b->detail->splits < needed)
        return UNSUPPORTED(b->p->error,
                           "a group would count over 2^30 elements: force more splits");
    return FOLDCL_OK;
}

/* Gives the sizes of the reduced axes along which the labels vary, from the last, and how many
 * those are. */
static int labelled_axes(const fcl_request *request, int64_t *sizes)
{
    const fcl_view *labels = &request->views[request->slots[request->slot_count].input];
    int rank = 0;
    for (int axis = request->rank - 1; axis >= 0; axis--)
        if (fcl_is_reduced(request, axis) && labels->strides[axis] && request->shape[axis] > 1)
            sizes[rank++] = request->shape[axis];
    return rank;
}

static bool has_label_images(const fcl_request *request)
{
    int64_t sizes[FOLDCL_MAX_RANK];
    return request->bins == BINS_LABELS && labelled_axes(request, sizes) > 1;
}

/* How many objects so many elements of a slice meet, if its labels are those of equal cubes. */
static double objects_in(const fcl_request *request, int64_t elements)
{
    int64_t sizes[FOLDCL_MAX_RANK], volume = 1, side = 1;
    const int rank = labelled_axes(request, sizes);
    for (int i = 0; i < rank; i++)
        volume *= sizes[i];
    for (int64_t step = INT64_C(1) << 56; rank && step > 0; step /= 2) {
        int64_t cube = request->per_slice;
        for (int i = 0; i < rank; i++)
            cube = saturating_mul(cube, side + step);
        side += cube <= volume ? step : 0;
    }
    double objects = 1;
    for (int i = 0; i < rank && elements > 1; elements = ceil_div(elements, sizes[i++]))
        objects *= 1 + (double)(min64(elements, sizes[i]) - 1) / (double)side;
    return objects;
}

/* The elements that a group takes through its cache, unless they are `fixed`. */
static int64_t cached_elements(const fcl_binner *b, int fixed)
{
    const fcl_bins_policy *policy = b->policy;
    const double room = b->detail->common.entries * (policy->counters.cached_percent / 100.0) /
                        (double)teams_of(&b->detail->team);
    int64_t elements = fixed ? fixed : policy->counters.most_cached;
    while (!fixed && elements > policy->counters.least_cached &&
           objects_in(b->p->request, elements / teams_of(&b->detail->team)) > room)
        elements /= 2;
    return elements;
}

foldcl_status fcl_plan_cache(fcl_binner *b, const fcl_counters *counters, int entries, int elements)
{
    fcl_bins_detail *detail = b->detail;
    const int64_t in_group = b->p->request->length * teams_of(&detail->team);
    if (!b->p->model) {
        detail->is_cached = detail->gathers_runs = true;
        detail->common.windows = 1;
        detail->common.entries = (uint32_t)clamp64(min64(entries, 2 * in_group), 4,
                                                   local_words(b) / (counters->near_words + 1));
    }
    fcl_lay_out_bins(b);
    const int64_t batches = ceil_div(b->p->workers, teams_of(&detail->team));
    /* Groups come in whole waves. */
    const int64_t wave = max64(groups_for(b, 4 * (int64_t)entries, 4) / batches, 1);
    return split(b,
                 max64(ceil_div(ceil_div(in_group, cached_elements(b, elements)), wave), 1) * wave);
}

/* Gives teams more lanes until a group has room for all their bins. False if it never has. */
static bool fit_teams(const fcl_binner *b, int64_t team_words, fcl_team *team)
{
    const fcl_planner *p = b->p;
    const int least =
        has_label_images(p->request) ? b->policy->least_across : b->policy->counters.narrowest;
    while (teams_of(team) * team_words > local_words(b)) {
        const int64_t narrower = floor_pow2(teams_of(team) - 1);
        if (teams_of(team) == 1 || (team->across > 1 && narrower < least))
            return false;
        team->lanes =
            floor_pow2(min64(ceil_pow2(team->group_size), p->traits->max_group) / narrower);
        team->group_size = narrower * team->lanes;
        team->across = min64(team->across, narrower);
    }
    return team_words <= b->policy->counters.elements_per_word * max64(p->request->length, 1);
}

/* Chooses entries for every bin of a group, in windows if need be. False if they would not pay. */
static bool choose_entries(fcl_binner *b, const fcl_counters *counters)
{
    const fcl_request *request = b->p->request;
    const fcl_bins_policy *policy = b->policy;
    bins_t *common = &b->detail->common;
    fcl_team team = b->detail->team;
    const int64_t windows =
        ceil_div(request->per_slice, max64(local_words(b) / counters->near_words - 1, 1));
    const int most_windows = has_label_images(request) ? policy->counters.most_image_windows
                                                       : policy->counters.most_windows;
    const int64_t bins = ceil_div(request->per_slice, windows);
    if (windows > most_windows ||
        !fit_teams(b, bins * counters->near_words + only_counts(counters), &team) ||
        (windows > 1 && teams_of(&team) > 1))
        return false;
    b->detail->team = team;
    common->windows = (uint32_t)windows;
    common->entries = (uint32_t)(bins * teams_of(&team));
    /* Lanes that lie apart meet other teams' entries in the other banks. */
    const int64_t words =
        (int64_t)common->entries * counters->near_words + only_counts(counters) * teams_of(&team);
    const int64_t useful =
        min64(team.lanes, max64(policy->counters.most_copies / floor_pow2(team.across), 1));
    const int64_t per_group =
        min64(request->length * teams_of(&team),
              request->length * request->outputs / b->p->traits->compute_units);
    const int64_t worth =
        min64(local_words(b), per_group / policy->counters.elements_per_word) / words;
    common->copies_log2 = (uint32_t)floor_log2(min64(useful, worth));
    return true;
}

static foldcl_status plan_entries(fcl_binner *b, const fcl_counters *counters)
{
    const fcl_bins_policy *policy = b->policy;
    const bins_t *common = &b->detail->common;
    fcl_lay_out_bins(b);
    const int64_t words = ((int64_t)common->entries << common->copies_log2) * counters->near_words;
    const int64_t least =
        max64(words * policy->counters.elements_per_word, policy->counters.least_elements);
    const int64_t batches = ceil_div(b->p->workers, teams_of(&b->detail->team)) * common->windows;
    return split(
        b, groups_for(b, max64(least / common->windows, 1), policy->counters.groups_per_unit) /
               batches);
}

void fcl_add_counting_pass(fcl_binner *b, const fcl_counters *counters, int first)
{
    bins_t *common = &b->detail->common;
    common->bin_bytes = 4 * (uint32_t)teams_of(&b->detail->team) << common->copies_log2;
    common->spare_bins =
        b->detail->gathers_runs ? 0 : (uint32_t)floor_pow2(4 * BANKS / common->bin_bytes);
    common->near_bytes =
        (4 * common->entries << common->copies_log2) + common->spare_bins * common->bin_bytes;
    if (saturating_mul(b->p->workers, common->windows) > INT32_MAX / 2)
        b->p->recipe->offset_bits = 64;
    fcl_add_reading(b, "count_elements", b->p->workers * common->windows, 1,
                    (int64_t)common->near_bytes * (counters->near_words + b->detail->is_cached));
    fcl_note_step(b, first, true);
}

/* The channels that lie interleaved in dense bytes, or 0 if the input is not such. */
static int byte_channels(const fcl_binner *b, const fcl_counters *counters)
{
    const fcl_planner *p = b->p;
    const fcl_request *request = p->request;
    const fcl_axis *run = &p->problem->reduced[0], *kept = &p->problem->kept[0];
    const bool is_plain = request->input_count == 1 && p->element_bytes == 1 &&
                          !fcl_maps(request) && only_counts(counters) &&
                          !request->slots[counters->of[0].slot].skip_nan;
    const bool is_dense = p->problem->reduced_rank == 1 &&
                          (run->stride == 1 || (kept->stride == 1 && kept->size == run->stride));
    const bool is_long = run->size * run->stride >= b->policy->bytes.from_bytes;
    const bool has_room = p->traits->max_group >= 32 && local_words(b) >= 256 * (int64_t)16;
    return is_plain && is_dense && is_long && has_room && (run->stride <= 5 || run->stride == 7) &&
                   p->alignment && !request->general
               ? (int)run->stride
               : 0;
}

static foldcl_status plan_bytes(fcl_binner *b)
{
    fcl_planner *p = b->p;
    fcl_bins_detail *detail = b->detail;
    const int64_t items = min64(b->policy->items, p->traits->max_group),
                  images = p->workers / detail->channels;
    detail->method = BY_BYTES;
    detail->byte_copies = local_words(b) >= 256 * (int64_t)32 ? 32 : 16;
    detail->team = (fcl_team){items, items, 1};
    p->schedule->alignment[0] = (int)max64(p->schedule->alignment[0], 1);
    fcl_lay_out_bins(b);
    const int64_t bytes = p->request->length * detail->channels;
    const int64_t wanted =
        groups_for(b, b->policy->bytes.from_bytes / 2, b->policy->bytes.groups_per_unit) / images;
    const int64_t needed =
        ceil_div(bytes, p->traits->quirks.most_turns ? 1024 * items : MOST_GROUP_ELEMENTS);
    detail->splits = max64(p->forced.splits ? p->forced.splits : wanted, needed);
    p->schedule->chosen.splits = (int)detail->splits;
    fcl_add_reading(b, "count_bytes", images, 1, 4 * 256 * (int64_t)detail->byte_copies);
    return FOLDCL_OK;
}

/* Lays out the counters, and gives a measure of how often memory is then read: INT_MAX if they need
 * a cache. */
static int try_counters(fcl_binner *b, bool is_compact, fcl_counters *counters)
{
    fcl_bins_detail *detail = b->detail;
    fcl_lay_out_counters(b->p->request, b->index_bits, is_compact, counters);
    detail->is_compact = is_compact;
    detail->team = fcl_bins_team(b, b->policy->items);
    detail->is_cached = !choose_entries(b, counters);
    return detail->is_cached ? INT_MAX
                             : (int)(detail->common.windows *
                                     ceil_div(b->policy->least_across, detail->team.across));
}

/* Compact counters must save a read or a cache, or give a cache more entries. */
static void choose_counters(fcl_binner *b, fcl_counters *counters)
{
    const int usual = try_counters(b, false, counters);
    const int usual_words = counters->near_words, compact = try_counters(b, true, counters);
    const bool is_cramped =
        usual == INT_MAX && local_words(b) / (usual_words + 1) < b->policy->counters.cached_entries;
    if (compact >= usual && !(is_cramped && counters->near_words < usual_words))
        try_counters(b, false, counters);
}

static foldcl_status plan_passes(fcl_binner *b, fcl_counters *counters)
{
    fcl_bins_detail *detail = b->detail;
    fcl_schedule *schedule = b->p->schedule;
    if (!b->p->model) {
        choose_counters(b, counters);
        detail->gathers_runs = detail->is_cached || !only_counts(counters);
    }
    TRY(detail->is_cached ? fcl_plan_cache(b, counters, b->policy->counters.cached_entries, 0)
                          : plan_entries(b, counters));
    fcl_add_counting_pass(b, counters, 0);
    schedule->loop.first = 1;
    schedule->loop.end = 2;
    schedule->loop.turns = counters->passes;
    return FOLDCL_OK;
}

/* Sums of reals have the costliest atomics, and a plain count reads only its labels. */
static bool gains_from_runs(const fcl_counters *counters)
{
    bool has_reals = false;
    for (int i = 0; i < counters->count; i++)
        has_reals |= counters->of[i].kind == COUNTER_REAL;
    return has_reals || only_counts(counters);
}

static foldcl_status plan_reading(fcl_binner *b, const fcl_counters *counters)
{
    const fcl_planner *p = b->p;
    const fcl_bins_policy *policy = b->policy;
    const bool is_plain = only_counts(counters) && p->request->bins != BINS_LABELS;
    const int block = is_plain ? policy->counters.count_block : policy->counters.block;
    TRY(fcl_read_for_bins(b, block, 0));
    const int64_t longer = min64(policy->counters.run_bytes / p->element_bytes, block);
    const bool has_whole_loads = p->recipe->vector * p->element_bytes == p->policy->load_bytes &&
                                 p->run_vectors >= 4 * longer;
    return !is_plain && !p->model && has_whole_loads && longer > p->recipe->vector &&
                   gains_from_runs(counters)
               ? fcl_read_for_bins(b, block, (int)longer)
               : FOLDCL_OK;
}

foldcl_status fcl_plan_counters(fcl_binner *b, fcl_counters *counters)
{
    const fcl_bins_policy *policy = b->policy;
    fcl_bins_detail *detail = b->detail;
    detail->method = BY_COUNTERS;
    detail->far_at_once = counters->count <= policy->counters.far_at_once_up_to;
    TRY(plan_reading(b, counters));
    b->p->element_turns = 2 + 4 * counters->count + (detail->binning == BINNING_SEARCH ? 24 : 0);
    detail->common.board = (uint32_t)b->cells;
    fcl_add_area(b, b->cells, 4 * (int64_t)counters->far_words);
    fcl_add_jobs(b, "clear_board", b->cells, counters->far_words);
    detail->channels = byte_channels(b, counters);
    TRY(detail->channels ? plan_bytes(b) : plan_passes(b, counters));
    fcl_add_jobs(b, "finish_cells", b->cells, 0);
    return FOLDCL_OK;
}

void fcl_add_counting_kernel(const fcl_outline *o)
{
    fcl_add_walk(o);
    fcl_include(o, "family/bins/counters/kernel.cl");
}

void fcl_add_counting(const fcl_outline *o)
{
    const fcl_bins_detail *detail = DETAIL_OF(const fcl_bins_detail, o->schedule);
    fcl_counters counters;
    fcl_lay_out_counters(o->request, o->schedule->recipe.index_bits, detail->is_compact, &counters);
    fcl_add_board(o, &counters);
    fcl_add_counters(o, &counters);
    fcl_include(o, "family/bins/counters/gather.cl");
    if (detail->method == BY_COUNTERS) {
        fcl_add_counting_kernel(o);
        return;
    }
    fcl_define_number(o, "CHANNELS", detail->channels);
    fcl_define_number(o, "COPIES", detail->byte_copies);
    fcl_define_number(o, "ITEMS", (int)detail->team.group_size);
    fcl_include(o, "family/bins/counters/bytes.cl");
}
