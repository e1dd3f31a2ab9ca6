#include "family/select/quantile/passes.h"

#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/team.h"
#include "request/repeats.h"

#include "family/select/quantile/arguments.h"

_Static_assert(LEAST_LEDGER_BYTES == LEDGER_BYTES(1, 4, 8, 0), "the ledger has changed");

/* A team's local memory in count_digits has these counts before its bins. */
#define CENSUS_COUNTS 4

static int64_t ledgers_bytes(const fcl_request *request, int bits, int count_bytes, int brackets)
{
    const uint64_t depth = (uint64_t)request->q_count;
    return saturating_mul(request->outputs,
                          (int64_t)LEDGER_BYTES(depth, bits, count_bytes, (uint64_t)brackets));
}

static int64_t local_budget(const fcl_traits *traits)
{
    return min64(fcl_select_policy_of(traits)->passes.local_bytes, fcl_local_budget(traits));
}

/* The windows that each of so many teams can count at once. */
static int64_t slots_for(const fcl_traits *traits, int64_t teams, int bits, int count_bytes)
{
    const int64_t counts = local_budget(traits) / teams / count_bytes - CENSUS_COUNTS;
    return min64(counts / ((1 << bits) + SPARE_BINS), 32);
}

/* The digit that takes the fewest reads of the input, within a budget of scratch. Usually a q's two
 * windows are one, but a read is planned for both. */
static int choose_digit(const fcl_request *request, const fcl_traits *traits, int64_t teams,
                        int count_bytes, int64_t budget)
{
    const fcl_select_policy *policy = fcl_select_policy_of(traits);
    const int most = teams > 1 ? policy->passes.column_digit_bits : policy->team.most_digit_bits;
    int best = 4;
    int64_t fewest = INT64_MAX;
    for (int bits = 4; bits <= most; bits++) {
        const int64_t slots = slots_for(traits, teams, bits, count_bytes);
        if (slots < 2 || ledgers_bytes(request, bits, count_bytes, 0) > budget)
            break;
        const int64_t later = ceil_div(fcl_significant_bits(request), bits) - 1;
        const int64_t reads = 1 + later * ceil_div(2 * (int64_t)request->q_count, slots);
        best = reads - policy->passes.longest_digit < fewest ? bits : best;
        fewest = min64(reads, fewest);
    }
    return best;
}

/* It must be the same for all pieces, so it depends on no reduced axis and on no stride. */
static int streamed_digit(const fcl_request *request, const fcl_traits *traits)
{
    return choose_digit(request, traits, min64(request->outputs, 2), 8, request->scratch_limit);
}

fcl_passes fcl_streamed_passes(const fcl_request *slices, const fcl_traits *traits)
{
    const int bits = streamed_digit(slices, traits);
    return (fcl_passes){(int)ceil_div(fcl_significant_bits(slices), bits),
                        ledgers_bytes(slices, bits, 8, 0)};
}

/* A digit of so few bits would leave too much in a bin. */
#define LEAST_STEERED_BITS 6

/* Half of the scratch is left for candidates. */
static bool may_steer(const fcl_planner *p, int bits)
{
    const fcl_request *request = p->request;
    const fcl_select_policy *policy = fcl_select_policy_of(p->traits);
    return policy->steer.from_length && p->kept_is_inner && fcl_can_mark(p->recipe) &&
           !request->general && !request->pass.number && !p->traits->quirks.small_blocks &&
           fcl_significant_bits(request) > policy->passes.column_digit_bits &&
           ledgers_bytes(request, bits, p->recipe->index_bits / 8, 0) <= fcl_select_budget(p) / 2;
}

bool fcl_suits_passes(const fcl_planner *p)
{
    const fcl_select_policy *policy = fcl_select_policy_of(p->traits);
    const fcl_request *request = p->request;
    if (request->aux_count || p->forced.splits)
        return !request->aux_count && p->forced.splits > 1;
    const fcl_team team = fcl_team_for(p, request->length);
    const int64_t groups = ceil_div(p->workers, team.group_size / team.lanes);
    const int64_t steps = request->length / (team.lanes * p->recipe->unroll * p->recipe->vector);
    const bool leaves_idle =
        groups < (int64_t)p->traits->compute_units * policy->passes.below_groups_per_unit;
    const bool runs_long = fcl_least_splits(p, saturating_mul(steps, request->q_count)) > 1;
    const bool is_long_column =
        request->length >= policy->steer.from_length && may_steer(p, LEAST_STEERED_BITS);
    return (runs_long || is_long_column || (leaves_idle && steps >= policy->passes.from_steps)) &&
           ledgers_bytes(request, 6, p->recipe->index_bits / 8, 0) <= fcl_select_budget(p);
}

typedef struct {
    fcl_planner *p;
    const fcl_select_policy *policy;
    fcl_search_detail *search;
    fcl_team team, group; /* that reads, and one that has a group to itself */
    bool steers;
    int bits, count_bytes, ordinal_bytes;
    int64_t splits, share; /* and the steps of each */
} passes_t;

static int64_t tally_bytes(const passes_t *t)
{
    return (int64_t)TALLY_COUNTS(t->bits) * t->count_bytes;
}

/* The local memory of a group that searches a sample. */
static int64_t search_bytes(const passes_t *t)
{
    return GROUP_NOTES_BYTES + SEARCH_BYTES(tally_bytes(t));
}

/* The elements that a team reads in one step. */
static int64_t tile_of(const passes_t *t)
{
    return t->team.lanes * t->p->recipe->unroll * t->p->recipe->vector;
}

static void add_launch(const passes_t *t, const char *kernel, const fcl_team *team, int64_t jobs,
                       bool reads, int pass, int64_t local_bytes)
{
    fcl_planner *p = t->p;
    fcl_launch *launch =
        fcl_add_launch(p, kernel, team, jobs, 1, reads ? t->splits : 1, reads ? p->input_bytes : 0);
    launch->grid.tiles_per_split = (uint64_t)t->share;
    launch->local_bytes = local_bytes;
    fcl_note_launch(p, t->search, t->bits);
    t->search->notes[t->search->count - 1].pass = (uint16_t)pass;
    t->search->notes[t->search->count - 1].longest = fcl_whole_length(p->request);
}

/* The share of a slice that lies in the widest bracket, with room for chance, times 2^10. A
 * sample's middle rank deviates by half the root of its size. */
static int64_t bracket_share(int64_t sample)
{
    return (int64_t)(1.3F * 1024 * BRACKET_SIGMAS) / max64(floor_sqrt(sample), 1) + 1;
}

static bool may_sample(const passes_t *t)
{
    const fcl_planner *p = t->p;
    const fcl_request *request = p->request;
    const int64_t tile = tile_of(t);
    const int64_t least =
        (int64_t)p->traits->compute_units * t->policy->sample.from_elements_per_unit;
    const bool pays =
        request->q_count <= t->policy->sample.most_brackets &&
        request->length >= max64(tile * t->policy->sample.from_steps, least / p->workers) &&
        fcl_significant_bits(request) > t->bits && is_pow2(tile);
    const bool is_whole_group = t->team.lanes == t->team.group_size && t->team.lanes > 1;
    return pays && is_whole_group && !t->steers && fcl_can_mark(p->recipe) && !request->general &&
           !request->pass.number && !p->traits->quirks.small_blocks &&
           request->length <= INT64_C(1) << 36 && search_bytes(t) <= fcl_local_budget(p->traits);
}

static int64_t stock_bytes(const passes_t *t)
{
    return (int64_t)STOCK_BYTES(&t->search->common, (uint64_t)t->ordinal_bytes,
                                (uint64_t)t->count_bytes, t->p->request->q_count);
}

/* Takes the smallest sample whose candidates fit a stock of so many bytes. */
static bool plan_regions(const passes_t *t, int64_t sample, int64_t room)
{
    const int64_t length = t->p->request->length;
    const int64_t regions =
        min64(floor_pow2(max64(fcl_slice_steps(t->p, &t->team) / 256, 1)), MOST_REGIONS);
    const int64_t most = room / t->ordinal_bytes / (t->p->request->q_count * regions) / 32 * 32;
    for (; sample <= t->policy->sample.most && length / regions <= INT32_MAX; sample *= 2) {
        const int64_t needed = max64(length / 1024 * bracket_share(sample), sample) / regions;
        if (needed > most)
            continue;
        t->search->common.sample_log2 = (uint16_t)floor_log2(sample);
        t->search->common.regions = (uint16_t)regions;
        t->search->common.capacity = (uint32_t)min64(most, ceil_div(2 * needed, 32) * 32);
        return true;
    }
    return false;
}

static void plan_sample(const passes_t *t, fcl_quantile_detail *detail)
{
    const fcl_planner *p = t->p;
    const fcl_request *request = p->request;
    const int64_t tile = tile_of(t);
    if (!may_sample(t))
        return;
    const int64_t ledgers = ledgers_bytes(request, t->bits, t->count_bytes, request->q_count);
    const int64_t room = (fcl_select_budget(p) - STOCKS_AT(ledgers)) / p->workers;
    const int64_t sample = max64(
        min64(floor_pow2(request->length / t->policy->sample.one_in), t->policy->sample.usual),
        tile);
    if (fcl_significant_bits(request) >= 32) {
        detail->sifts = plan_regions(t, sample, room);
        detail->brackets = detail->sifts ? request->q_count : 0;
        return;
    }
    const int64_t bytes = min64(t->policy->sample.squeezed_bytes, local_budget(p->traits) - 64);
    t->search->common.sample_log2 = (uint16_t)floor_log2(sample);
    t->search->common.capacity = (uint32_t)(bytes / t->count_bytes / 32 * 32);
    detail->brackets =
        stock_bytes(t) <= room && bytes >= t->team.lanes * t->count_bytes ? request->q_count : 0;
}

static void add_sample(const passes_t *t, bool sifts)
{
    const fcl_planner *p = t->p;
    const select_t *s = &t->search->common;
    const int64_t brackets = p->request->q_count, windows = 2 * p->workers * brackets;
    const fcl_team items = {t->group.group_size, 1, 1};
    add_launch(t, "draw_sample", &items, p->workers << s->sample_log2, false, 0, 0);
    add_launch(t, "find_bounds", &t->group, windows, false, 0, search_bytes(t));
    if (sifts) {
        add_launch(t, "sift_input", &t->team, p->workers, true, 0, 4 * brackets * t->count_bytes);
        add_launch(t, "judge_brackets", &items, windows, false, 0, 0);
    } else {
        add_launch(t, "count_squeezed", &t->team, p->workers, true, 0,
                   ((int64_t)s->capacity + CENSUS_COUNTS) * t->count_bytes);
        add_launch(t, "judge_squeezed", &t->group, windows, false, 0,
                   t->group.group_size * t->count_bytes);
    }
}

/* Copies of bins take the place of all windows but one, which the first pass does not need. */
static void add_count(const passes_t *t, int pass, bool sifts)
{
    const fcl_planner *p = t->p;
    const int64_t teams = t->team.group_size / t->team.lanes;
    const int64_t fit = slots_for(p->traits, teams, t->bits, t->count_bytes);
    const bool has_copies = pass == 0 && !sifts && !t->steers && teams == 1 && t->team.lanes > 1 &&
                            p->request->q_count <= t->policy->passes.copies_up_to_q;
    const int64_t copies = has_copies ? floor_pow2(fit) : 1;
    const int64_t slots =
        has_copies || (t->steers && pass == 0) ? 1 : min64(fit, 2 * (int64_t)p->request->q_count);
    const int64_t counts = slots * copies * ((1 << t->bits) + SPARE_BINS) + CENSUS_COUNTS;
    add_launch(t, t->steers && pass == 0 ? "count_steered" : "count_digits", &t->team, p->workers,
               true, pass, teams * counts * t->count_bytes);
    t->search->notes[t->search->count - 1].slots = (uint16_t)slots;
    t->search->notes[t->search->count - 1].copies_log2 = (uint16_t)floor_log2(copies);
}

static fcl_team team_that_moves(const passes_t *t, int64_t jobs)
{
    const int64_t small = t->policy->passes.small_group;
    const bool are_many =
        jobs > (int64_t)t->p->traits->compute_units * t->policy->passes.small_from_groups_per_unit;
    const bool is_free = !t->p->request->general;
    return small && small < t->group.group_size && are_many && is_free ? (fcl_team){small, small, 1}
                                                                       : t->group;
}

static void add_launches(const passes_t *t, const fcl_quantile_detail *detail)
{
    const fcl_request *request = t->p->request;
    const int64_t quantiles = t->p->workers * request->q_count;
    const int streamed = request->pass.number;
    const fcl_team mover = team_that_moves(t, quantiles);
    if (!streamed || (streamed == 1 && request->pass.opens))
        add_launch(t, "open_windows", &mover, quantiles, false, 0,
                   t->steers ? (STEERING_SAMPLE + 2) * t->ordinal_bytes : 0);
    if (detail->brackets)
        add_sample(t, detail->sifts);
    for (int pass = 0; (pass - t->steers) * t->bits < fcl_significant_bits(request); pass++) {
        if (streamed && pass != streamed - 1)
            continue;
        add_count(t, pass, detail->sifts);
        if (!streamed || request->pass.closes)
            add_launch(t, "choose_digits", &mover, quantiles, false, pass, tally_bytes(t));
    }
}

/* The longest that fits, or 0. */
static int steered_digit(const passes_t *t, int64_t teams)
{
    for (int bits = t->policy->team.most_digit_bits; bits >= LEAST_STEERED_BITS; bits--)
        if (may_steer(t->p, bits) && slots_for(t->p->traits, teams, bits, t->count_bytes) >= 2)
            return bits;
    return 0;
}

/* Gives the bytes of each slice's stock. */
static int64_t plan_keeping(const passes_t *t, int64_t ledgers)
{
    const fcl_planner *p = t->p;
    const int64_t place_bytes = KEPT_BYTES((int64_t)p->request->q_count, 1, t->ordinal_bytes);
    const int64_t fit = (fcl_select_budget(p) - STOCKS_AT(ledgers)) / p->workers / place_bytes;
    const int64_t useful = min64(p->request->length / 16, t->policy->steer.most_kept);
    t->search->common.capacity = (uint32_t)clamp64(fit, 0, useful);
    return t->search->common.capacity * place_bytes;
}

static foldcl_status plan_team(passes_t *t, int model_bits)
{
    fcl_planner *p = t->p;
    fcl_team *team = &t->team;
    /* Splits take the place of lanes, so columns can be read in wider stretches. */
    *team = fcl_team_for(p, INT32_MAX);
    t->steers = may_steer(p, LEAST_STEERED_BITS);
    const int64_t across = t->steers ? fcl_wide_strip(p) : 2 * team->across;
    if (p->kept_is_inner)
        team->across = min64(min64(across, team->group_size), ceil_pow2(p->problem->kept[0].size));
    t->bits = p->request->pass.number ? streamed_digit(p->request, p->traits) : model_bits;
    const int usual = t->steers ? t->policy->steer.digit_bits : t->policy->passes.column_digit_bits;
    while (team->across > 1 &&
           slots_for(p->traits, team->across, t->bits ? t->bits : usual, t->count_bytes) < 2)
        team->across /= 2;
    team->lanes = team->group_size / team->across;
    p->schedule->why_strategy = "each group counts a part of a long slice";
    TRY(fcl_settle_team(p, team, (fcl_team_needs){.no_exchange = true, .any_lanes = true}));
    const int64_t teams = team->group_size / team->lanes;
    if (t->steers)
        t->bits = steered_digit(t, teams);
    t->steers &= t->bits > 0;
    if (!t->bits)
        t->bits = choose_digit(p->request, p->traits, teams, t->count_bytes, fcl_select_budget(p));
    const int64_t slots = slots_for(p->traits, teams, t->bits, t->count_bytes);
    if (slots < 1)
        return UNSUPPORTED(p->error,
                           "%" PRId64 " teams in a group have too little local memory to count in",
                           teams);
    const int64_t size = p->recipe->strategy == FOLDCL_STRATEGY_WORK_ITEM ? 1 : team->group_size;
    t->group = (fcl_team){size, size, 1};
    return FOLDCL_OK;
}

foldcl_status fcl_plan_passes(fcl_planner *p, fcl_quantile_detail *detail)
{
    passes_t t = {p, fcl_select_policy_of(p->traits), &detail->search,
                  .count_bytes = p->recipe->index_bits / 8,
                  .ordinal_bytes = fcl_ordinal_bits(p->request, p->recipe) / 8};
    TRY(plan_team(
        &t,
        p->model ? DETAIL_OF(const fcl_quantile_detail, p->model)->search.notes[0].digit_bits : 0));
    fcl_plan_geometry(p, fcl_run_lanes(p, t.team.lanes));
    fcl_start_search(p, t.search);

    const int64_t steps = fcl_slice_steps(p, &t.team), windows = 2 * (int64_t)p->request->q_count;
    const int64_t groups = ceil_div(p->workers, t.team.group_size / t.team.lanes);
    const int per_unit =
        may_sample(&t) ? t.policy->sample.groups_per_unit : t.policy->passes.groups_per_unit;
    const int64_t wanted = (int64_t)p->traits->compute_units * per_unit / groups;
    t.splits = max64(clamp64(wanted, 1, steps / t.policy->passes.least_steps),
                     fcl_least_splits(p, steps * windows));
    t.splits = p->forced.splits ? p->forced.splits : clamp64(t.splits, 1, max64(steps, 1));
    t.share = ceil_div(steps, t.splits);
    p->schedule->chosen.splits = (int)t.splits;
    p->schedule->why_splits =
        p->forced.splits ? "forced" : "the slices alone would not fill the device";

    plan_sample(&t, detail);
    add_launches(&t, detail);
    const int64_t ledgers =
        min64(ledgers_bytes(p->request, t.bits, t.count_bytes, detail->brackets), MAX_ELEMENTS);
    const int64_t stock = t.steers           ? plan_keeping(&t, ledgers)
                          : detail->brackets ? stock_bytes(&t)
                                             : 0;
    p->schedule->scratch_bytes = stock ? STOCKS_AT(ledgers) + p->workers * stock : ledgers;
    detail->steers = t.steers;
    return fcl_check_steps(p, t.share * windows);
}

void fcl_add_passes(const fcl_outline *o, const fcl_quantile_detail *detail)
{
    fcl_define_number(o, "BRACKETS", detail->brackets);
    fcl_define_number(o, "SIFTS", detail->sifts);
    fcl_define_number(o, "STREAMED", o->request->pass.number > 0);
    fcl_define_number(o, "STEERS", detail->steers);
    fcl_include(o, "family/select/quantile/ledger.cl");
    if (detail->brackets || detail->steers) {
        fcl_include(o, "family/select/scramble.cl");
        fcl_include(o, "family/select/quantile/draw.cl");
    }
    if (detail->steers)
        fcl_include(o, "family/select/quantile/steer.cl");
    fcl_include(o, "family/select/quantile/windows.cl");
    fcl_include(o, "family/select/quantile/passes.cl");
    if (!detail->brackets)
        return;
    fcl_define_number(o, "SAMPLES", true);
    fcl_include(o, "family/select/quantile/rank.cl");
    fcl_include(o, "family/select/quantile/sample.cl");
    fcl_add_narrowing(o, &detail->search);
    fcl_include(o, "family/select/quantile/bounds.cl");
    fcl_include(o, detail->sifts ? "family/select/quantile/bracket.cl"
                                 : "family/select/quantile/squeeze.cl");
}
