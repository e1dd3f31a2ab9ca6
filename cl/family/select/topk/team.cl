/* Top-k by a team per row or split. Entries that beat the k-th best so far are
 * appended to a buffer in local memory. When a buffer overflows, all the
 * group's are sorted and cut back to k, so that every barrier is uniform. */
/* Needs: MERGE_EACH_STEP, PEAKS. */

typedef struct {
    __local entry_t *entries; /* of all the group's buffers */
    __local uint *count;      /* may pass the capacity */
    __local int *floor;
    __local uint *overflow; /* two round numbers, used in turn */
    __local uint *fullest;  /* the highest count in the group, of those that have grown */
    uint first, capacity, k;
    uint round, held; /* the first so many entries are sorted */
    entry_t worst;
} buffer_t;

/* Up to here, ranking by counting beats a sorting network. */
#define COUNTING_LIMIT 64

INLINE buffer_t open_buffer(__local ulong2 *room, const team_t *team, const lists_t *lists)
{
    __local uint *words = (__local uint *)room, *mine = words + BUFFER_SHARED_WORDS + team->number;
    const buffer_t b = {(__local entry_t *)((__local uchar *)room + BUFFER_WORDS_BYTES(team->teams)),
                        mine, (__local int *)mine + team->teams, words, words + 2,
                        team->number * lists->capacity, lists->capacity, (uint)lists->to_width, 0, 0, NO_ENTRY};
    if (team->lane == 0) {
        *b.count = 0;
        *b.floor = INT_MIN;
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
INLINE uint count_better(const buffer_t *b, uint count, entry_t e)
{
    uint better = 0;
    _Pragma("unroll 1") for (uint i = 0; i < count; i += 8)
        UNROLLED for (uint j = 0; j < 8; j++)
            better += beats(b->entries[(place_of(b->first + i) & ~7u) + j], e);
    return better;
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
    const bool by_counting = fullest <= min(team->lanes, (uint)COUNTING_LIMIT);
    const uint sorted = by_counting ? 0 : fullest;

    const bool ranks = by_counting && team->lane < count && count > b->held;
    const entry_t mine = ranks ? *entry_at(b, team->lane) : NO_ENTRY;
    const uint rank = count_better(b, ranks ? count : 0, mine);
    pad(b, count, sorted_size(sorted), team);
    MEET(CLK_LOCAL_MEM_FENCE);
    b->held = min(count, b->k);
    if (ranks)
        *entry_at(b, rank) = mine;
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
    else
        atomic_xchg(&b->overflow[b->round % 2], b->round + 1);
    return place < b->capacity;
}

/* Ends a round of offers. With two flags in turn, one barrier is enough. */
INLINE bool overflowed(buffer_t *b)
{
    MEET(CLK_LOCAL_MEM_FENCE);
    b->round++;
    return b->overflow[(b->round - 1) % 2] == b->round;
}

/* The scans are single loops, each turn of which offers and then may compact. They end with a
 * compaction. A block that has overflowed is read again, which keeps it out of the sort's registers. */
INLINE void scan_values(buffer_t *b, input_t in, place_t input, number_t split, bool busy, const team_t *team,
                        const grid_t *grid, const geometry_t *g)
{
    const range_t range = tiles_of(split, grid, g);
    const number_t begin = range.begin, count = range.end - range.begin;
    keyed_t keys;
    read_keys(&keys, in, input, begin + tile_in_turn(0, count), team->lane, busy && count > 0, g);
    KEY peaks[PEAKS];
    find_peaks(peaks, &keys.block);
    const KEY floor = find_floor(peaks, b->k, (__local int *)b->entries, b->floor, team);
    keys.peak = HIGHEST(KEY);
    hits_t hits = find_hits(&keys, floor, NO_ENTRY, g);
    for (number_t step = 0; step < count;) {
        bool crowded;
        do {
            if (b->round > 0) {
                read_keys(&keys, in, input, begin + tile_in_turn(step, count), team->lane, busy && hits, g);
                hits &= find_hits(&keys, floor, b->worst, g);
            }
            while (hits && offer(b, first_hit(hits, in, &keys.cursor, g)))
                hits &= hits - 1;
            crowded = overflowed(b);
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
    const KEY floor = find_floor(peaks, b->k, (__local int *)b->entries, b->floor, team);
    ulong next = team->lane;
    bool crowded;
    do {
        while (next < count && (entry_key(from.entry[next]) < floor || offer(b, from.entry[next])))
            next += team->lanes;
        crowded = overflowed(b);
        compact(b, team);
    } while (crowded);
}

INLINE void select_rows(bool from_entries, const team_t team, number_t split, input_t in,
                        __global uchar *scratch, const sink_t *sink,
                        __local ulong2 *room, const grid_t *grid, const lists_t *lists,
                        const geometry_t *g)
{
    _Pragma("unroll 1") for (uint round = 0; round < grid->rounds; round++) {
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
