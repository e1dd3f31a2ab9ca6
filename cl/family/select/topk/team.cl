/* Top-k by a team per row or split. Entries that beat the k-th best so far are
 * appended to a buffer in local memory. When a buffer overflows, all the
 * group's are sorted and cut back to k, so that every barrier is uniform. */
/* Needs: LANES, LAST_INDEX, MERGE_EACH_STEP, PEAKS, RANKED, UNROLL, VECTOR. */

typedef struct {
    __local entry_t *entries; /* of all the group's buffers */
    __local uint *count;      /* may pass the capacity */
    __local uint *floor;      /* two words for least.cl */
    poll_t overflow;          /* it has a round for each round of offers */
    __local uint *fullest;    /* the highest count in the group, of those that have grown */
    uint first, capacity, k;
    uint held; /* the first so many entries are sorted */
    entry_t worst;
} buffer_t;

/* Up to here, ranking by counting beats a sorting network. A lane ranks RANKED entries. */
#define COUNTING_LIMIT (RANKED * LANES < 64 ? RANKED * LANES : 64)

INLINE buffer_t open_buffer(__local ulong2 *room, const team_t *team, const lists_t *lists)
{
    __local uint *words = (__local uint *)room, *mine = words + BUFFER_SHARED_WORDS + team->number;
    const buffer_t b = {(__local entry_t *)((__local uchar *)room + BUFFER_WORDS_BYTES(team->teams)),
                        mine, mine + team->teams + team->number, {words, 0}, words + 2,
                        team->number * lists->capacity, lists->capacity, (uint)lists->to_width, 0, NO_ENTRY};
    if (team->lane == 0) {
        *b.count = 0;
        clear_least(b.floor);
    }
    if (team->item == 0)
        words[0] = words[1] = words[2] = 0;
    MEET(CLK_LOCAL_MEM_FENCE);
    return b;
}

INLINE __local entry_t *entry_at(const buffer_t *b, uint number)
{
    return b->entries + place_of(b->first + number);
}

/* Pads the buffer from one number up to another. */
INLINE void pad(const buffer_t *b, uint from, uint to, const team_t *team)
{
    _Pragma("unroll 1") for (uint i = from + team->lane; i < to; i += team->lanes)
        *entry_at(b, i) = NO_ENTRY;
}

/* The buffer must be padded to a multiple of 8. */
INLINE void count_better(uint *better, const entry_t *mine, const buffer_t *b, uint count)
{
    _Pragma("unroll 1") for (uint i = 0; i < count; i += 8) {
        const __local entry_t *eight = b->entries + (place_of(b->first + i) & ~7u);
        UNROLLED for (uint j = 0; j < 8 * RANKED; j++)
            better[j % RANKED] += beats(eight[j / RANKED], mine[j % RANKED]);
    }
}

/* Sorts the buffer, and keeps its best k. */
INLINE void compact(buffer_t *b, const team_t *team)
{
    const uint count = min(*b->count, b->capacity);
    if (team->lane == 0 && count > b->held)
        atomic_max(b->fullest, count);
    pad(b, count, (count + 7) & ~7u, team);
    MEET(CLK_LOCAL_MEM_FENCE);
    const uint fullest = *b->fullest;
    const bool by_counting = fullest <= COUNTING_LIMIT;
    const uint sorted = by_counting ? 0 : fullest;

    const uint ranked = by_counting && team->lane < count && count > b->held ? count : 0;
    entry_t mine[RANKED];
    uint rank[RANKED];
    UNROLLED for (uint r = 0; r < RANKED; r++) {
        mine[r] = team->lane + r * LANES < ranked ? *entry_at(b, team->lane + r * LANES) : NO_ENTRY;
        rank[r] = 0;
    }
    count_better(rank, mine, b, ranked);
    pad(b, count, sorted_size(sorted), team);
    MEET(CLK_LOCAL_MEM_FENCE);
    b->held = min(count, b->k);
    UNROLLED for (uint r = 0; r < RANKED; r++)
        if (team->lane + r * LANES < ranked)
            *entry_at(b, rank[r]) = mine[r];
    if (team->lane == 0)
        *b->count = b->held;
    if (team->item == 0)
        *b->fullest = 0;
    sort_lists(b->entries, team->teams, b->capacity, sorted, team->item, team->teams * team->lanes);
    MEET(CLK_LOCAL_MEM_FENCE);
    if (count >= b->k)
        b->worst = *entry_at(b, b->k - 1);
}

/* False if the entry must be offered again after a compaction. */
INLINE bool offer(buffer_t *b, entry_t e)
{
    if (!beats(e, b->worst))
        return true;
    const uint place = atomic_inc(b->count);
    if (place < b->capacity)
        *entry_at(b, place) = e;
    return place < b->capacity;
}

/* Gives those that must be offered again. Rounds start at either end in turn, so that sorted data
 * soon offers its best. */
INLINE hits_t offer_hits(buffer_t *b, hits_t hits, input_t in, const cursor_t *c, const geometry_t *g)
{
    while (hits) {
        const uint bit = highest_bit(b->overflow.round % 2 ? hits : hits & -hits);
        if (!offer(b, entry_of_bit(bit, in, c, g)))
            break;
        hits ^= (hits_t)1 << bit;
    }
    return hits;
}

/* A lane with a flood of hits first offers only those at the ends of its tile, and this gives the rest.
 * If all are hits, the data is sorted or constant, so the first or the last k rule the rest out. If only
 * many are, they are likely tied, and about half of the elements at the winning end are among them. */
IN_TEAM hits_t put_off(const buffer_t *b, hits_t hits, const cursor_t *c, const team_t *team, const geometry_t *g)
{
    if (popcount(hits) <= max((uint)FEW_HITS, 4 * b->k / LANES + 2))
        return 0;
    const offset_t begin = c->row - team->lane * VECTOR;
    const offset_t end = begin + min((offset_t)g->run_length - begin, (offset_t)(LANES * UNROLL * VECTOR));
    const bool are_all = hits == all_of(c, true);
    const offset_t winning = are_all ? b->k : 3 * b->k + 12, losing = are_all ? b->k : 0;
    return hits & ~bits_before(begin + (LAST_INDEX ? losing : winning), c) &
           bits_before(end - (LAST_INDEX ? winning : losing), c);
}

/* It is found in the buffers' place. */
INLINE KEY floor_of(const KEY *peaks, const buffer_t *b, const team_t *team)
{
    return floor_by_pivots(peaks, b->k, (__local KEY *)b->entries + team->number * 2 * LANES * PEAKS, b->floor, team);
}

/* The scans are single loops, each turn of which offers and then may compact. They end with a
 * compaction. A block that is not done with is then read again, to test it against the new worst. */
INLINE void scan_values(buffer_t *b, input_t in, place_t input, number_t split, bool busy, const team_t *team,
                        const grid_t *grid, const geometry_t *g)
{
    const range_t range = tiles_of(split, grid, g);
    const number_t begin = range.begin, count = range.end - range.begin;
    keyed_t first;
    read_keys(&first, in, input, begin + tile_in_turn(0, count), team->lane, busy && count > 0, g);
    KEY peaks[PEAKS];
    find_peaks(peaks, &first.block);
    const KEY floor = floor_of(peaks, b, team);
    hits_t hits = hits_of(&first, floor);
    cursor_t cursor = first.cursor;
    bool crowded = false;
    for (number_t step = 0; step < count;) {
        do {
            if (b->overflow.round > 0)
                hits &= read_hits(&cursor, in, input, begin + tile_in_turn(step, count), team->lane, busy && hits,
                                  floor, b->worst, g);
            const hits_t later = crowded ? 0 : put_off(b, hits, &cursor, team, g);
            hits = offer_hits(b, hits & ~later, in, &cursor, g) | later;
            crowded = any_in_group(&b->overflow, hits != 0);
            step += !crowded;
            hits = crowded ? hits : ~(hits_t)0;
        } while (!MERGE_EACH_STEP && !crowded && step < count);
        compact(b, team);
    }
}

INLINE void scan_entries(buffer_t *b, candidates_t from, bool busy, const team_t *team)
{
    const ulong count = busy ? from.count : 0;
    KEY peaks[PEAKS];
    UNROLLED for (int p = 0; p < PEAKS; p++) {
        peaks[p] = LOWEST(KEY);
        for (ulong i = team->lane * PEAKS + p; i < count; i += team->lanes * PEAKS)
            peaks[p] = LARGER(peaks[p], entry_key(from.entry[i]));
    }
    const KEY floor = floor_of(peaks, b, team);
    ulong next = team->lane;
    bool crowded;
    do {
        while (next < count && (entry_key(from.entry[next]) < floor || offer(b, from.entry[next])))
            next += team->lanes;
        crowded = any_in_group(&b->overflow, next < count);
        compact(b, team);
    } while (crowded);
}

INLINE void select_rows(bool from_entries, team_t team, number_t split, input_t in, __global uchar *scratch,
                        const sink_t *sink, __local ulong2 *room, const grid_t *grid, const lists_t *lists,
                        geometry_t *g)
{
    team = join_fixed_team(team.item, grid, g);
    FOR_ROUNDS(round, grid->rounds) {
        const bool busy = worker_of(&team, round) < g->workers;
        const number_t row = busy ? worker_of(&team, round) : 0;
        buffer_t buffer = open_buffer(room, &team, lists);
        if (from_entries)
            scan_entries(&buffer, find_candidates(scratch, row, split, grid, lists), busy, &team);
        else
            scan_values(&buffer, in, find_input(row, g, sink->table), split, busy, &team, grid, g);
        __global entry_t *list = list_to_write(scratch, row, split, grid, lists);
        for (uint rank = team.lane; rank < (busy ? buffer.k : 0); rank += team.lanes)
            emit(rank < buffer.held ? *entry_at(&buffer, rank) : NO_ENTRY, row, rank, list, sink, lists, g);
    }
}
