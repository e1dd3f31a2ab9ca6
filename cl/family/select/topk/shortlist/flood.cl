/* Fills a shortlist whose hits did not fit, which is most often because many tie with the floor. It takes
 * the elements above the floor, and raises that until they fit. Then it adds the ties that win. */
/* Needs: CAPACITY, HOLDS, LANES, LAST_INDEX, MASKS, PEAKS, UNROLL, VALUE, VECTOR. */

typedef struct {
    hits_t above, tied;
    cursor_t cursor;
} sides_t;

/* Unlike find_misses(), this is exact. */
IN_TEAM void find_sides(sides_t *sides, KEY floor, number_t step, const row_t *row, uint lane, const geometry_t *g)
{
    keyed_t keys;
    read_keys(&keys, row->in, row->cursor.start, step, lane, true, g);
    hits_t above = 0, tied = 0;
    if (keys.block.vectors > 0) {
        UNROLLED for (int i = 0; i < UNROLL * VECTOR; i++) {
            const COMPONENTS_V(VALUE) x = {keys.block.x[i / VECTOR]};
            const KEY key = key_of(x.at[i % VECTOR]);
            if (key > floor)
                above |= (hits_t)1 << i;
            if (key == floor)
                tied |= (hits_t)1 << i;
        }
        const hits_t taken = lowest_bits(keys.block.vectors * VECTOR) & ~(MASKS ? find_misses(&keys.block, LOWEST(KEY)) : 0);
        above &= taken;
        tied &= taken;
    }
    for (hits_t rest = keys.unread; rest; rest &= rest - 1) {
        const entry_t e = first_hit(rest, row->in, &keys.cursor, g);
        above |= !is_missing(e) && entry_key(e) > floor ? rest & -rest : 0;
        tied |= !is_missing(e) && entry_key(e) == floor ? rest & -rest : 0;
    }
    sides->above = above;
    sides->tied = tied;
    sides->cursor = keys.cursor;
}

/* A list that has overflowed is full of entries above the floor, whose own peaks give a higher one. */
INLINE KEY raise_floor(shortlist_t *list, KEY floor, const row_t *row, const team_t *team, const geometry_t *g)
{
    const bool is_full = list->notes->size > CAPACITY;
    KEY peaks[PEAKS];
    UNROLLED for (int p = 0; p < PEAKS; p++)
        peaks[p] = floor + is_full;
    _Pragma("unroll 1") for (uint place = team->lane, turn = 0; place < (is_full ? CAPACITY : 0); place += LANES, turn++) {
        const KEY key = entry_key(entry_in_row((uint)list->entry[place], row->in, &row->cursor, g));
        UNROLLED for (int p = 0; p < PEAKS; p++)
            peaks[p] = p == turn % PEAKS ? max(peaks[p], key) : peaks[p];
    }
    if (team->lane == 0)
        list->notes->low = HIGHEST(KEY);
    MEET(CLK_LOCAL_MEM_FENCE);
    return find_floor(list, peaks, team);
}

/* Adds ties up to a size of k, one vector of each lane at a time, from the end of the row at which they
 * win. Gives the size. */
INLINE uint list_ties(shortlist_t *list, sides_t *sides, KEY floor, const row_t *row, const team_t *team,
                      const geometry_t *g)
{
    const bool from_end = LAST_INDEX != (g->run_weight < 0);
    const uint turns = steps_in_row(g) * UNROLL;
    uint size = list->notes->size, turn = 0;
    do {
        const uint number = from_end ? turns - 1 - turn : turn, first_bit = number % UNROLL * VECTOR;
        if (!HOLDS && turn % UNROLL == 0)
            find_sides(sides, floor, number / UNROLL, row, team->lane, g);
        uint ties = (uint)(sides->tied >> first_bit) & ((1u << VECTOR) - 1), sum = popcount(ties);
        const uint before = sum_before(&sum, list->sums, team);
        for (uint place = size + (from_end ? sum - before - popcount(ties) : before); ties && place < list->k; place++) {
            const uint bit = from_end ? highest_bit(ties) : lowest_bit(ties);
            list->entry[place] = (uint)row_of_bit(first_bit + bit, &sides->cursor);
            ties ^= 1u << bit;
        }
        size = max(size, min(size + sum, list->k));
        turn++;
    } while (any_in_group(&list->poll, size < list->k && turn < turns));
    return size;
}

/* Gives the size. The whole group calls it, after a barrier. */
INLINE uint list_flood(shortlist_t *list, KEY *floor, const row_t *row, const team_t *team, const geometry_t *g)
{
    sides_t sides;
    bool overflows;
    do {
        if (team->lane == 0)
            list->notes->size = 0;
        MEET(CLK_LOCAL_MEM_FENCE);
        bool fits = true;
        _Pragma("unroll 1") for (number_t step = 0; step < steps_in_row(g); step++) {
            find_sides(&sides, *floor, step, row, team->lane, g);
            fits &= list_hits(list, sides.above, &sides.cursor);
        }
        overflows = any_in_group(&list->poll, !fits);
        ONCE_IF(overflows)
            *floor = raise_floor(list, *floor, row, team, g);
    } while (overflows);
    return list_ties(list, &sides, *floor, row, team, g);
}
