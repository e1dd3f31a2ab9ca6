/* Turns the number of a worker or of a tile into offsets. */

typedef const __global long *table_t;
#define TABLE_ROW (AXIS_WORDS + TARGETS)

INLINE axis_t table_axis(table_t row)
{
    const axis_t axis = {row[0], row[1], row[2], row[3], row[4]};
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
    offset_t vector; /* the coordinate on kept[0] */
} spot_t;

/* A worker's place in a tensor with the given first two strides, whose others
 * stand at `word` in the table's rows. */
INLINE spot_t find_worker(number_t worker, long stride0, long stride1, int word, const geometry_t *g,
                          table_t table)
{
    spot_t spot = {(long)worker * stride0, worker};
    if (g->kept_rank == 1)
        return spot;
    spot.vector = split_off(&worker, &g->kept[0]);
    spot.offset = spot.vector * stride0;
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

/* The lowest offset of a worker's input. */
INLINE offset_t find_input(number_t worker, const geometry_t *g, table_t table)
{
    return g->first + find_worker(worker, g->kept[0].stride, g->kept[1].stride, 3, g, table).offset;
}

/* A tile's run, relative to the worker's input, and its number in that run. */
typedef struct {
    offset_t offset;
    INDEX index;
    offset_t number;
} tile_t;

INLINE void advance(tile_t *tile, offset_t coordinate, const axis_t *axis, bool counts_tiles)
{
    tile->offset += coordinate * axis->stride;
    tile->index += coordinate * axis->weight;
    tile->number = counts_tiles ? coordinate : tile->number;
}

INLINE tile_t find_tile(number_t number, const geometry_t *g, table_t table)
{
    tile_t tile = {0, g->first_index, number};
    if (ONE_RUN)
        return tile;
    advance(&tile, split_off(&number, &g->reduced[0]), &g->reduced[0], g->tile_axis == 0);
    if (g->reduced_rank == 2) {
        advance(&tile, number, &g->reduced[1], g->tile_axis == 1);
        return tile;
    }
    advance(&tile, split_off(&number, &g->reduced[1]), &g->reduced[1], g->tile_axis == 1);
    _Pragma("unroll 1") for (uint a = INLINE_AXES; a < g->reduced_rank; a++) {
        const axis_t axis = table_axis(table + (g->kept_rank + a) * TABLE_ROW);
        advance(&tile, split_off(&number, &axis), &axis, g->tile_axis == a);
    }
    return tile;
}
