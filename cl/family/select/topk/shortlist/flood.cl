/* Selects from a row whose hits did not fit its shortlist, which is most often because many tie with the
 * floor. It lists the elements above the floor, and raises that until they fit. The ties that win need no
 * ranking, so it stores those itself. */
/* Needs: CAPACITY, HOLDS, LANES, LAST_INDEX, PEAKS, SMALLEST, UNROLL, VALUE, VECTOR. */

typedef struct {
    hits_t above, tied;
    cursor_t cursor;
} sides_t;

/* A device may compare such a real as 0. */
INLINE bool is_denormal(KEY key)
{
    const UKEY magnitude = abs(SMALLEST ? ~key : key);
    return IN_IS_REAL && magnitude > 0 && magnitude >> FRACTION(VALUE) == 0;
}

/* Hits of the next key are only likely to be above the floor, so they are checked one by one. */
IN_TEAM void find_sides(sides_t *sides, KEY floor, number_t step, const row_t *row, uint lane, const geometry_t *g)
{
    keyed_t keys;
    read_keys(&keys, row->in, row->cursor.start, step, lane, true, g);
    const bool is_highest = floor == HIGHEST(KEY);
    const KEY next = floor + !(is_highest || is_denormal(floor));
    const hits_t likely = is_highest && !IN_IS_REAL ? keys.unread : hits_of(&keys, next);
    sides->above = 0;
    sides->tied = hits_of(&keys, floor) & ~likely;
    sides->cursor = keys.cursor;
    for (hits_t rest = likely; rest; rest &= rest - 1) {
        const entry_t e = first_hit(rest, row->in, &keys.cursor, g);
        sides->above |= !is_missing(e) && entry_key(e) > floor ? rest & -rest : 0;
        sides->tied |= !is_missing(e) && entry_key(e) == floor ? rest & -rest : 0;
    }
}

/* A list that has overflowed is full of entries above the floor, whose own peaks give a higher one. */
INLINE KEY raise_floor(shortlist_t *list, KEY floor, const row_t *row, const team_t *team, const geometry_t *g)
{
    const bool is_full = list->notes->size > CAPACITY;
    KEY peaks[PEAKS];
    UNROLLED for (int p = 0; p < PEAKS; p++)
        peaks[p] = floor + is_full;
    _Pragma("unroll 1") for (uint turn = 0; turn < (is_full ? CAPACITY / LANES : 0); turn++) {
        const KEY key = entry_key(entry_in_row(*row_in(list, turn * LANES + team->lane), row->in, &row->cursor, g));
        UNROLLED for (int p = 0; p < PEAKS; p++)
            peaks[p] = p == turn % PEAKS ? max(peaks[p], key) : peaks[p];
    }
    if (team->lane == 0)
        clear_least(list->notes->floor);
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
            *row_in(list, place) = row_of_bit(first_bit + bit, &sides->cursor);
            ties ^= 1u << bit;
        }
        size = max(size, min(size + sum, list->k));
        turn++;
    } while (any_in_group(&list->poll, size < list->k && turn < turns));
    return size;
}

/* Gives the size of the list, and leaves its k at the ranks that are still to be stored. The whole group
 * calls it, after a barrier. */
INLINE uint drain_flood(shortlist_t *list, KEY *floor, const row_t *row, const team_t *team, const sink_t *sink,
                        const lists_t *lists, const geometry_t *g)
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
    const uint above = list->notes->size, size = list_ties(list, &sides, *floor, row, team, g);
    _Pragma("unroll 1") for (uint rank = above + team->lane; rank < (row->exists ? list->k : 0); rank += LANES) {
        const entry_t e = rank < size ? make_entry(*floor, index_at(&row->cursor, *row_in(list, rank), g)) : NO_ENTRY;
        store_entry(e, row->number, rank, sink, lists, g);
    }
    MEET(CLK_LOCAL_MEM_FENCE);
    list->k = min(list->k, above);
    return above;
}
