/* Takes a worker's tiles into its state, straight from global memory. */
/* Needs: FIRST_TILE_APART, MERGE_EACH_STEP, ONE_RUN, ON_CPU, PACK, PEELS, READS_ALONE,
 * SPANS_RUNS, TRANSPOSES, UNROLL, VECTOR, WHOLE_SLICES. */

/* Another family may have blocks taken by something else, with the same type and functions. */
#ifndef TAKER
#define TAKER(name) fold_##name
#endif

/* Reads and takes whole vectors. */
INLINE void take_block(TAKER(t) *state, input_t in, const cursor_t *c, int vectors, const geometry_t *g)
{
    block_t block;
    read_block(&block, in, c, vectors, g);
#if TRANSPOSES || SPANS_RUNS || WHOLE_SLICES
    TAKER(take)(state, &block);
#else
    const uint declined = TAKER(try)(state, &block);
    _Pragma("nounroll") for (int v = 0; RARELY(declined) && v < vectors; v++) {
        cursor_t one = *c;
        one.row += v * c->spacing;
        read_block(&block, in, &one, 1, g);
        TAKER(take_declined)(state, &block, declined);
    }
#endif
}

/* Where vectors are dear to fetch, a short block goes in parts whose sizes are constants. A full
 * one never comes here, except near the end of the view. */
#define TAKES_PARTS (TRANSPOSES && PACK == 1 && !WHOLE_SLICES)

INLINE void take_parts(TAKER(t) *state, input_t in, cursor_t c, const geometry_t *g)
{
    UNROLLED for (int part = UNROLL / 2; part >= 1; part /= 2) {
        if (c.vectors & part) {
            take_block(state, in, &c, part, g);
            c.row += part;
        }
    }
}

/* Any tile: its whole vectors, and then its edges one by one. A run's head is an
 * edge of its last tile. So are whole vectors too near the end of the view. */
INLINE void take_tile(TAKER(t) *state, input_t in, place_t input, tile_t tile, uint lane,
                      const geometry_t *g)
{
    const cursor_t c = find_block(input, tile, lane, g);
    const int whole = WHOLE_SLICES || (c.vectors > 0 && (!TAKES_PARTS || c.vectors < UNROLL) && can_read(&c, c.vectors * PACK, g)) ? c.vectors : 0;
    const int mine = c.vectors + (c.tail > 0);
    const int end = mine + (c.head > 0 && lane == 0 && tile.number + 1 == (offset_t)g->run_tiles);
    if (whole && TAKES_PARTS)
        take_parts(state, in, c, g);
    else if (whole)
        take_block(state, in, &c, c.vectors * PACK, g);
#if VECTOR > 1 && !WHOLE_SLICES
    _Pragma("nounroll") for (int edge = whole * PACK; edge < end * PACK; edge++) {
        const int v = edge / PACK;
        block_t block;
        cursor_t within = c;
        FOR_PLACES(i)
            within.start.of[i] += edge % PACK;
        read_edge(&block, in, &within, PEELS && v == mine ? c.head - VECTOR : c.row + v * c.spacing, 0, g->run_length, g);
        TAKER(take)(state, &block);
    }
#endif
}

/* Takes up to `most` tiles of one run that are sure to be full, with no check
 * but this one, and returns how many. */
INLINE number_t take_full_tiles(TAKER(t) *state, input_t in, place_t input, tile_t tile, number_t most,
                                uint lane, const geometry_t *g)
{
    const number_t full = g->full_tiles;
    number_t count = min(most, full - min(full, (number_t)tile.number));
    cursor_t c = find_block(input, tile, lane, g);
    /* A work-item at the end of the view leaves only its last tile. If it left
     * them all, its neighbours would wait for it to read them alone. */
    count -= count > 0 && !can_read(&c, (offset_t)count * UNROLL, g);
    if (count == 0 || !can_read(&c, (offset_t)count * UNROLL, g))
        return 0;
    _Pragma("nounroll") for (number_t left = count; left > 0; left--) {
        take_block(state, in, &c, UNROLL, g);
        c.row += STEPS * c.spacing;
    }
    return count;
}

/* Every `abreast`-th tile of a range. For the reason above, all take the first tile
 * apart if shifted loads would reach before the view. */
IN_TEAM void take_tiles(TAKER(t) *state, input_t in, place_t input, number_t number, number_t end,
                       uint lane, uint abreast, const geometry_t *g, table_t table)
{
    if (ONE_RUN && !MERGE_EACH_STEP && !FIRST_TILE_APART && number < end)
        number += take_full_tiles(state, in, input, find_tile(number, g, table), end - number, lane, g);
    _Pragma("nounroll") while (number < end) {
        const tile_t tile = find_tile(number, g, table);
        number_t taken = 0;
        if (ONE_RUN ? FIRST_TILE_APART && number > 0 : ON_CPU && READS_ALONE && g->tile_axis == 0)
            taken = take_full_tiles(state, in, input, tile, end - number, lane, g);
        if (!taken)
            take_tile(state, in, input, tile, lane, g);
        number += taken ? taken : abreast;
    }
}

/* A team takes several tiles side by side when its runs are short, each with a part of its lanes. */
typedef struct {
    uint lane, part, abreast;
} seat_t;

INLINE seat_t seat_in(const team_t *team, const geometry_t *g)
{
    const bool parts = !ONE_RUN && !READS_ALONE;
    const seat_t seat = {parts ? team->lane & ((1u << g->run_lanes_log2) - 1) : team->lane,
                         parts ? team->lane >> g->run_lanes_log2 : 0, parts ? team->lanes >> g->run_lanes_log2 : 1};
    return seat;
}
