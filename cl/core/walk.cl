/* Turns the number of a worker or of a tile into offsets. */
/* Needs: COLUMNS, INDEX, INPUTS, ONE_RUN, RAGGED, TARGETS. */

typedef const __global long *table_t;
#define TABLE_ROW (AXIS_WORDS + INPUTS + TARGETS)

INLINE axis_t table_axis(table_t row)
{
    const axis_t axis = {row[0], row[1], row[2], row[3]};
    return axis;
}

/* Takes the coordinate on one axis out of *rest. */
INLINE offset_t split_off(number_t *rest, const axis_t *axis)
{
    const uint short_magic = (axis->magic + UINT_MAX) >> 32;
    const number_t product = sizeof(number_t) == 4 ? (ulong)(uint)(*rest * 2) * short_magic >> 32
                                                   : mul_hi((ulong)*rest * 2, axis->magic);
    const number_t quotient = product >> (uint)axis->shift;
    const offset_t coordinate = *rest - quotient * (number_t)axis->size;
    *rest = quotient;
    return coordinate;
}

typedef struct {
    long offset;
    offset_t coordinate; /* on kept[0] */
} spot_t;

/* A worker's place in a tensor with the given first two strides, whose others
 * stand at `word` in the table's rows. */
INLINE spot_t find_worker(number_t worker, long stride0, long stride1, int word, const geometry_t *g,
                          table_t table)
{
    spot_t spot = {(long)worker * stride0, worker};
    if (g->kept_rank == 1)
        return spot;
    spot.coordinate = split_off(&worker, &g->kept[0]);
    spot.offset = spot.coordinate * stride0;
    if (g->kept_rank == 2) {
        spot.offset += (long)worker * stride1;
        return spot;
    }
    spot.offset += split_off(&worker, &g->kept[1]) * stride1;
    _Pragma("unroll 1") for (uint a = INLINE_AXES; a < g->kept_rank; a++) {
        const axis_t axis = table_axis(table + a * TABLE_ROW);
        spot.offset += split_off(&worker, &axis) * table[a * TABLE_ROW + word];
    }
    return spot;
}

/* Where a worker's input starts. */
INLINE place_t find_input(number_t worker, const geometry_t *g, table_t table)
{
    place_t place;
    FOR_PLACES(i) {
        const source_t *s = &g->source[i];
        place.of[i] = s->origin + find_worker(worker, s->kept_stride[0], s->kept_stride[1], AXIS_WORDS + i, g, table).offset;
    }
#if RAGGED
    place.columns = g->columns - find_worker(worker, 0, 0, AXIS_WORDS, g, table).coordinate * COLUMNS;
#endif
    return place;
}

/* A tile's run, relative to the worker's input, and its number in that run. */
typedef struct {
    place_t offset;
    INDEX index;
    offset_t number;
} tile_t;

INLINE tile_t tile_in_first_run(number_t number, const geometry_t *g)
{
    tile_t tile = {{{0}}};
    tile.index = g->first_index;
    tile.number = number;
    return tile;
}

INLINE void advance(tile_t *tile, offset_t coordinate, uint a, long weight, const geometry_t *g)
{
    tile->index += coordinate * weight;
    tile->number = g->tile_axis == a ? coordinate : tile->number;
}

INLINE void advance_inline(tile_t *tile, offset_t coordinate, uint a, const geometry_t *g)
{
    FOR_PLACES(i)
        tile->offset.of[i] += coordinate * g->source[i].reduced_stride[a];
    advance(tile, coordinate, a, g->reduced[a].weight, g);
}

INLINE tile_t find_tile(number_t number, const geometry_t *g, table_t table)
{
    tile_t tile = tile_in_first_run(number, g);
    if (ONE_RUN)
        return tile;
    advance_inline(&tile, split_off(&number, &g->reduced[0]), 0, g);
    if (g->reduced_rank == 2) {
        advance_inline(&tile, number, 1, g);
        return tile;
    }
    advance_inline(&tile, split_off(&number, &g->reduced[1]), 1, g);
    _Pragma("unroll 1") for (uint a = INLINE_AXES; a < g->reduced_rank; a++) {
        const table_t row = table + (g->kept_rank + a) * TABLE_ROW;
        const axis_t axis = table_axis(row);
        const offset_t coordinate = split_off(&number, &axis);
        FOR_PLACES(i)
            tile.offset.of[i] += coordinate * row[AXIS_WORDS + i];
        advance(&tile, coordinate, a, axis.weight, g);
    }
    return tile;
}
