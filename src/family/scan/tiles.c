#include "family/scan/tiles.h"

#include "core/local.h"
#include "family/scan/common.h"
#include "family/scan/walk.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/states.h"

/* An entry of a chain is read word by word, by one lane. */
#define MOST_CHAINED_BYTES 64
#define MOST_CHAIN_LEVELS 6

static int words_of(foldcl_dtype dtype)
{
    return (1 + fcl_is_complex(dtype)) * (int)ceil_div(fcl_dtype_of(fcl_part_of(dtype))->size, 4);
}

/* A place holds an element's values, and then its results. */
static int count_planes(const fcl_request *request)
{
    int values = fcl_masks(request), results = 0;
    for (int s = 0; s < request->slot_count; s++)
        values += fcl_channel_of(request, s) == s ? words_of(request->slots[s].element) : 0;
    for (int t = 0; t < fcl_full_targets(request); t++)
        results += words_of(fcl_target(request, t)->dtype);
    return (int)max64(max64(values, results), 1);
}

/* A chain keeps a state for each level too. */
static int64_t local_bytes(const fcl_planner *p, const fcl_scan_program *program)
{
    return 4 * (int64_t)program->planes * program->items * program->depth +
           TEAM_BYTES(program->items + (program->chained ? MOST_CHAIN_LEVELS : 0),
                      fcl_state_bytes(p, 1));
}

static int forced_items(const fcl_planner *p)
{
    return p->forced.group_size ? p->forced.group_size : p->forced.lanes;
}

/* Shrinks a tile until it fits local memory, as far as the caller lets it. */
static fcl_scan_program size_tile(const fcl_planner *p, bool chained)
{
    const fcl_scan_policy *policy = fcl_scan_policy_of(p->traits);
    const int planes = count_planes(p->request), unroll = p->request->choices.unroll;
    const int usual =
        p->traits->quirks.small_blocks
            ? 3
            : (int)max64((chained ? policy->chain.words : policy->tiles.words) / planes, 3);
    fcl_scan_program program = {
        SCAN_TILES,
        .items = forced_items(p) ? forced_items(p)
                                 : (int)min64(policy->tiles.items, p->traits->max_group),
        .depth = (unroll ? unroll : usual) | 1,
        .ahead = fcl_scan_stands_once(p) ? 1
                 : fcl_scan_is_light(p)  ? policy->tiles.ahead
                                         : (int)min64(policy->tiles.ahead, 4),
        .planes = planes,
        .rolled = !fcl_scan_is_light(p),
        .chained = chained};
    while (!forced_items(p) && program.items > 1 &&
           local_bytes(p, &program) > fcl_local_budget(p->traits))
        program.items /= 2;
    return program;
}

bool fcl_suits_scan_tiles(const fcl_planner *p)
{
    const fcl_scan_policy *policy = fcl_scan_policy_of(p->traits);
    const fcl_scan_program program = size_tile(p, false);
    const int64_t columns = fcl_scan_columns(p);
    const bool fills_lines = columns * p->element_bytes % 32 == 0 && fcl_has_enough_columns(p);
    const int most = fills_lines ? policy->tiles.most_aligned_across : policy->tiles.most_across;
    return columns <= most && columns <= program.items &&
           local_bytes(p, &program) <= fcl_local_budget(p->traits);
}

/* A scan that goes down through memory takes its slices and columns in that order too. */
static void face_one_way(fcl_planner *p)
{
    if (p->problem->reduced[0].stride >= 0)
        return;
    p->grouped = *p->problem;
    for (int a = 0; a < p->grouped.kept_rank; a++)
        fcl_reverse_axis(&p->grouped.kept[a], &p->grouped);
    p->problem = &p->grouped;
}

/* The fewest whole slices that leave a group's tiles well filled, or else those that fill them
 * best. */
static int64_t slices_per_group(const fcl_planner *p, int64_t tile_rows, int64_t slices)
{
    const fcl_scan_policy *policy = fcl_scan_policy_of(p->traits);
    const int64_t length = p->request->length;
    const int64_t most =
        slices / ((int64_t)p->traits->compute_units * policy->tiles.groups_per_unit);
    int64_t best = max64(tile_rows / length, 1), best_fill = 0;
    for (int64_t tiles = 1;
         tiles <= policy->tiles.most_joined && best_fill < policy->tiles.good_fill_percent;
         tiles++) {
        const int64_t count = tiles * tile_rows / length,
                      fill = 100 * count * length / (tiles * tile_rows);
        if (fill > best_fill && (tiles == 1 || count <= most)) {
            best = count;
            best_fill = fill;
        }
    }
    return best;
}

static int64_t chain_words(const fcl_planner *p, int64_t tiles)
{
    int64_t entries = 0;
    for (; tiles > 0; tiles >>= CHAIN_BITS)
        entries += tiles;
    return 1 + entries * (p->recipe->state_bytes / 4);
}

static bool has_enough_slices(const fcl_planner *p, int64_t slices)
{
    return slices >=
           (int64_t)p->traits->compute_units * fcl_scan_policy_of(p->traits)->tiles.slices_per_unit;
}

/* For one column. Several are faster in splits. */
static bool may_chain(const fcl_planner *p)
{
    const fcl_scan_program program = size_tile(p, true);
    const int64_t tile_rows = (int64_t)program.items * program.depth;
    const int64_t tiles = ceil_div(p->request->outputs * p->request->length, tile_rows);
    const bool is_safe =
        p->traits->nvidia >= 7 && p->traits->exchange == FOLDCL_EXCHANGE_PTX && program.items >= 32;
    const bool is_free =
        !p->request->general && !p->forced.splits && p->forced.exchange != FOLDCL_EXCHANGE_LOCAL;
    const bool fits = p->recipe->state_bytes <= MOST_CHAINED_BYTES &&
                      tiles < INT64_C(1) << CHAIN_BITS * MOST_CHAIN_LEVELS &&
                      8 * chain_words(p, tiles) <= fcl_scratch_budget(p) &&
                      local_bytes(p, &program) <= fcl_local_budget(p->traits);
    const bool pays =
        p->request->length > tile_rows * fcl_scan_policy_of(p->traits)->chain.from_tiles &&
        !has_enough_slices(p, p->request->outputs);
    return is_safe && is_free && fits && (pays || p->forced.exchange == FOLDCL_EXCHANGE_PTX);
}

static foldcl_status choose_program(fcl_planner *p, fcl_scan_program *program, int64_t across)
{
    if (across == 1 && may_chain(p))
        *program = size_tile(p, true);
    if (local_bytes(p, program) > fcl_local_budget(p->traits))
        return UNSUPPORTED(p->error,
                           "a group of %d needs %" PRId64 " bytes of local memory, but %" PRId64
                           " are free",
                           program->items, local_bytes(p, program), fcl_local_budget(p->traits));
    program->step = fcl_scan_is_flat(p, across, 1) ? 1 : fcl_scan_is_flat(p, across, -1) ? -1 : 0;
    program->kept_rank = program->step ? 0 : fcl_scan_kept_rank(p);
    program->one_column = across == 1 && !p->request->general;
    p->recipe->strategy = FOLDCL_STRATEGY_WORK_GROUP;
    p->recipe->merge = FOLDCL_MERGE_TREE;
    p->recipe->exchange = program->chained ? FOLDCL_EXCHANGE_PTX : FOLDCL_EXCHANGE_LOCAL;
    return FOLDCL_OK;
}

static void add_chain(fcl_planner *p, int64_t tiles, fcl_scan_groups groups)
{
    fcl_scan_detail *d = fcl_scan_detail_of(p);
    const int64_t words = chain_words(p, tiles);
    d->argument.tiles = (uint32_t)tiles;
    d->argument.foreseen = (uint16_t)(fcl_scan_policy_of(p->traits)->chain.foreseen_per_unit *
                                      p->traits->compute_units);
    d->argument.levels = (uint16_t)ceil_div(floor_log2(ceil_pow2(tiles)), CHAIN_BITS);
    p->schedule->scratch_bytes = 8 * words;
    p->schedule->chosen.splits = 1;
    p->schedule->why_splits = "each tile looks back at those before it";
    const fcl_team team = {d->program.items, 1, 1};
    fcl_add_launch(p, "clear_chain", &team, words, 1, 1, 0)->grid.tiles_per_split = (uint64_t)words;
    groups.batches = tiles;
    fcl_add_scan_launches(p, "scan_tiles", groups, groups,
                          (fcl_scan_splits){1, p->request->length});
}

foldcl_status fcl_plan_scan_tiles(fcl_planner *p)
{
    const fcl_scan_policy *policy = fcl_scan_policy_of(p->traits);
    fcl_scan_detail *d = fcl_scan_detail_of(p);
    if (!p->model)
        d->program = size_tile(p, false);
    TRY(fcl_plan_scan_access(p, 1));
    const int64_t columns = fcl_scan_columns(p), across = columns <= d->program.items ? columns : 1;
    face_one_way(p);
    if (!p->model)
        TRY(choose_program(p, &d->program, across));
    fcl_lay_out_scan(p);

    const int64_t length = p->request->length, slices = p->request->outputs / across;
    const int64_t lanes = d->program.items / across, tile_rows = lanes * d->program.depth;
    fcl_scan_groups groups = {slices, 1, across, local_bytes(p, &d->program)};
    d->argument.rows = slices * length;
    for (int64_t row = 0; row < 32; row += length)
        d->argument.starts |= UINT32_C(1) << row;
    if (d->program.chained) {
        add_chain(p, ceil_div(d->argument.rows, tile_rows), groups);
        return FOLDCL_OK;
    }
    /* Two more launches take as long as a few tiles. */
    const int64_t units = p->traits->compute_units;
    const bool is_enough = has_enough_slices(p, slices) || length <= 4 * tile_rows;
    const int64_t wanted =
        units * (across == 1 ? policy->tiles.splits_per_unit : policy->tiles.groups_per_unit) /
        slices;
    fcl_scan_splits splits;
    TRY(fcl_settle_scan_splits(p, is_enough ? 1 : wanted, tile_rows, lanes, &splits));
    fcl_scan_groups summarising = groups;
    summarising.local_bytes = TEAM_BYTES(d->program.items, p->recipe->state_bytes);
    groups.rounds = splits.count > 1 ? 1 : slices_per_group(p, tile_rows, slices);
    groups.batches = ceil_div(slices, groups.rounds);
    fcl_add_scan_launches(p, "scan_tiles", groups, summarising, splits);
    return FOLDCL_OK;
}
