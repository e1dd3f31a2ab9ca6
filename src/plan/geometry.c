#include "plan/geometry.h"

#include <stdlib.h>
#include <string.h>

/* The magic is 2^(63 + shift) / size, rounded up, by long division. */
axis_t fcl_make_axis(int64_t size, int64_t weight)
{
    const uint64_t divisor = (uint64_t)max64(size, 1);
    const int shift = floor_log2(ceil_pow2(size));
    uint64_t magic = 1 / divisor, remainder = 1 % divisor;
    for (int bit = 0; bit < 63 + shift; bit++) {
        magic = 2 * magic + 2 * remainder / divisor;
        remainder = 2 * remainder % divisor;
    }
    return (axis_t){divisor, magic + (remainder != 0), (uint64_t)shift, weight};
}

_Static_assert(PLACES == MAX_INPUTS + MAX_FULL_TARGETS, "geometry_t has a source for each");

/* Returns where the row's strides go. */
static int64_t *table_row(fcl_planner *p, int row, const axis_t *axis)
{
    const int words = AXIS_WORDS + p->request->input_count + p->request->target_count;
    int64_t *start = &p->schedule->table[(size_t)row * (size_t)words];
    memcpy(start, axis, sizeof *axis);
    p->schedule->table_words = (row + 1) * words;
    return start + AXIS_WORDS;
}

static void lay_out_kept(fcl_planner *p, geometry_t *g)
{
    const fcl_problem *problem = p->problem;
    const int inputs = p->request->input_count;
    g->kept_rank = (uint16_t)problem->kept_rank;
    for (int t = 0; t < p->request->target_count; t++)
        p->schedule->targets[t].offset = problem->first_out[t];
    for (int a = 0; a < problem->kept_rank; a++) {
        const fcl_axis *kept = &problem->kept[a];
        const axis_t axis = fcl_make_axis(a == 0 ? p->workers_across : kept->size, 0);
        if (a >= INLINE_AXES) {
            int64_t *strides = table_row(p, a, &axis);
            memcpy(strides, kept->in, (size_t)inputs * sizeof *strides);
            memcpy(strides + inputs, kept->out, (size_t)p->request->target_count * sizeof *strides);
            continue;
        }
        for (int i = 0; i < fcl_places(p->request); i++)
            g->source[i].kept_stride[a] =
                fcl_stride_in(p, kept, i) *
                (a == 0 ? p->recipe->columns / max64(p->recipe->grouped, 1) : 1);
        g->kept[a] = axis;
        for (int t = 0; t < p->request->target_count; t++)
            p->schedule->targets[t].stride[a] = kept->out[t];
    }
}

/* The run's axis is replaced by one that counts its tiles, so that tiles too
 * are visited in memory order. The axes before `first` lie within a tile. */
static void lay_out_reduced(fcl_planner *p, int first, int64_t tiles_per_run)
{
    const fcl_problem *problem = p->problem;
    geometry_t *g = &p->schedule->geometry;
    g->reduced_rank = (uint16_t)(problem->reduced_rank - first);
    g->tile_axis = (uint32_t)(p->run_axis - first);
    g->in_order = p->run_axis == first && fcl_ordered_axes(problem) == problem->reduced_rank &&
                  problem->reduced[0].weight == 1;
    for (int a = 0; a < g->reduced_rank; a++) {
        const fcl_axis *reduced = &problem->reduced[first + a];
        const bool run = first + a == p->run_axis;
        const axis_t axis =
            fcl_make_axis(run ? tiles_per_run : reduced->size, run ? 0 : reduced->weight);
        int64_t *strides = a < INLINE_AXES ? NULL : table_row(p, problem->kept_rank + a, &axis);
        if (!strides)
            g->reduced[a] = axis;
        for (int i = 0; i < fcl_places(p->request); i++)
            *(strides ? &strides[i] : &g->source[i].reduced_stride[a]) =
                run ? 0 : fcl_stride_in(p, reduced, i);
    }
}

/* As REPEATS_OF reads them. */
static int64_t pack_repeats(int64_t repeats)
{
    const uint64_t magic = (fcl_make_axis(repeats, 0).magic + UINT32_MAX) >> 32;
    return (int64_t)(magic << 32 | (uint64_t)repeats);
}

typedef struct {
    int first_axis; /* the reduced axes before it lie within a tile */
    int64_t lanes, rows;
    int64_t beyond; /* how far past the view offsets are worked out; 0: as for blocks */
} tiling_t;

static void lay_out(fcl_planner *p, tiling_t tiling)
{
    const fcl_axis *run = fcl_run_of(p), *kept = &p->problem->kept[0];
    const int64_t tile_rows = tiling.rows, tiles_per_run = ceil_div(run->size, tile_rows);
    fcl_recipe *r = p->recipe;
    p->schedule->geometry = (geometry_t){
        .length = p->request->length,
        .run_length = run->size,
        .run_weight = run->weight,
        .first_index = p->problem->first_index,
        .columns = kept->size,
        .workers = (uint64_t)p->workers,
        .tiles = (uint64_t)(tiles_per_run * p->runs),
        .run_tiles = (uint64_t)tiles_per_run,
        .full_tiles = (uint64_t)(max64(run->size - (r->peels ? r->vector - 1 : 0), 0) / tile_rows),
        .run_lanes_log2 = (uint32_t)floor_log2(tiling.lanes),
    };
    const int64_t most = INT32_MAX / 4;
    bool small =
        run->size < 3 * most && p->request->outputs < 2 * most && tiles_per_run * p->runs < most;
    for (int i = 0; i < fcl_places(p->request); i++) {
        const int target = i - p->request->input_count;
        const fcl_view *view = target < 0 ? &p->request->views[i] : fcl_target(p->request, target);
        source_t *s = &p->schedule->geometry.source[i];
        *s = (source_t){.lowest = view->empty ? 0 : view->low,
                        .last = view->empty ? 0 : view->high,
                        .origin = target < 0 ? p->problem->first_in[i] : 0,
                        .run_stride = fcl_stride_in(p, run, i),
                        .column_stride = fcl_stride_in(p, kept, i)};
        /* Idle lanes work out offsets up to a tile past a run, and a vector past a row. */
        const int64_t beyond = saturating_mul(2 * tile_rows + 16, max64(llabs(s->run_stride), 1));
        const int64_t span = view->high - view->low;
        small = small && span < 3 * most &&
                (tiling.beyond ? tiling.beyond < 4 * most - span - 64 : beyond < most / 2) &&
                llabs(s->column_stride) * (r->columns - 1) < most / 2;
        if (target < 0 && p->problem->repeats[i])
            s->column_stride = pack_repeats(p->problem->repeats[i]);
    }
    lay_out_kept(p, &p->schedule->geometry);
    lay_out_reduced(p, tiling.first_axis, tiles_per_run);
    /* Another shape's runs may be longer, or have more tiles. */
    small = small && !(p->request->general && p->request->length >= most);
    /* Equal widths leave no padding in the structs that hold both. */
    small = small && !(p->traits->quirks.breaks_padding && r->index_bits == 64);
    r->offset_bits = small && p->policy->short_offsets ? 32 : 64;
    r->ragged = (p->request->has_code || fcl_full_targets(p->request)) &&
                (p->request->general ? r->columns > 1 : kept->size % r->columns != 0);
}

void fcl_plan_geometry(fcl_planner *p, int64_t run_lanes)
{
    fcl_recipe *r = p->recipe;
    lay_out(p, (tiling_t){r->pack > 0, run_lanes, run_lanes * fcl_block_steps(r) * r->rows});
    /* Axes that continue each other in one shape may not in another. */
    const uint32_t long_axes = p->request->long_axes & p->request->reduced;
    r->one_run = p->schedule->geometry.reduced_rank == 1 && (long_axes & (long_axes - 1)) == 0;
    r->backward = fcl_run_of(p)->weight < 0;
}

void fcl_plan_box_geometry(fcl_planner *p, int64_t rows, int64_t reach)
{
    lay_out(p, (tiling_t){p->run_axis, 1, rows, reach});
    p->recipe->backward = p->problem->reduced[0].weight < 0;
}

void fcl_plan_row_geometry(fcl_planner *p, int64_t reach)
{
    lay_out(p, (tiling_t){0, 1, 1, reach});
}

void fcl_lay_out_workers(fcl_planner *p, geometry_t *g)
{
    const fcl_axis *kept = &p->problem->kept[0];
    *g = (geometry_t){.length = p->request->length,
                      .columns = kept->size,
                      .workers = (uint64_t)p->workers,
                      .source[0].column_stride = kept->in[0]};
    lay_out_kept(p, g);
}

bool fcl_has_flat_targets(const fcl_planner *p)
{
    const fcl_axis *kept = p->problem->kept;
    bool flat = true;
    for (int t = 0; t < p->request->target_count; t++)
        for (int a = 1; a < p->problem->kept_rank; a++)
            flat = flat && kept[a].out[t] == kept[a - 1].out[t] * kept[a - 1].size;
    return flat;
}
