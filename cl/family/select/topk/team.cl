/* Top-k by a team per row or split. Entries that beat the k-th best so far are
 * appended to a buffer in local memory. When a buffer overflows, all the
 * group's are sorted and cut back to k, so that every barrier is uniform. */
/* Needs: MERGE_EACH_STEP. */

typedef struct {
    __local entry_t *entry;
    __local uint *count;    /* may pass the capacity */
    __local uint *overflow; /* two round numbers, used in turn */
    __local uint *fullest;  /* the highest count in the group */
    uint capacity, k;
    uint round;
    entry_t worst;
} buffer_t;

/* Up to here, ranking by counting beats a sorting network. */
#define COUNTING_LIMIT 128

INLINE buffer_t open_buffer(__local ulong2 *room, const team_t *team, const lists_t *lists)
{
    __local entry_t *entries = (__local entry_t *)room;
    __local uint *words = (__local uint *)(entries + team->teams * lists->capacity);
    const buffer_t b = {entries + team->number * lists->capacity, words + BUFFER_SHARED_WORDS + team->number,
                        words, words + 2, lists->capacity, (uint)lists->to_width, 0, NO_ENTRY};
    if (team->lane == 0)
        *b.count = 0;
    if (team->item == 0)
        words[0] = words[1] = words[2] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    return b;
}

/* Sorts the buffer, keeps its best k, and returns how many that is. */
INLINE uint compact(buffer_t *b, const team_t *team)
{
    const uint count = min(*b->count, b->capacity);
    if (team->lane == 0)
        atomic_max(b->fullest, count);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint fullest = *b->fullest;
    const bool by_counting = fullest <= min(team->lanes, (uint)COUNTING_LIMIT);
    const uint size = by_counting ? 0 : 2u << (31 - clz(fullest - 1));

    const bool ranks = by_counting && team->lane < count;
    const entry_t mine = ranks ? b->entry[team->lane] : NO_ENTRY;
    uint rank = 0;
    _Pragma("unroll 8") for (uint i = 0; i < (ranks ? count : 0); i++)
        rank += beats(b->entry[i], mine);
    for (uint i = count + team->lane; i < size; i += team->lanes)
        b->entry[i] = NO_ENTRY;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ranks)
        b->entry[rank] = mine;
    if (team->lane == 0)
        *b->count = min(count, b->k);
    if (team->item == 0)
        *b->fullest = 0;
    sort_bitonic(b->entry, size, team);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (count >= b->k)
        b->worst = b->entry[b->k - 1];
    return min(count, b->k);
}

/* False if the entry must be offered again after a compaction. */
INLINE bool offer(buffer_t *b, entry_t e)
{
    if (!beats(e, b->worst))
        return true;
    const uint place = atomic_inc(b->count);
    if (place < b->capacity)
        b->entry[place] = e;
    else
        atomic_xchg(&b->overflow[b->round % 2], b->round + 1);
    return place < b->capacity;
}

/* Ends a round of offers. With two flags in turn, one barrier is enough. */
INLINE bool overflowed(buffer_t *b)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    b->round++;
    return b->overflow[(b->round - 1) % 2] == b->round;
}

/* A key that at least k elements reach: the k-th highest of the lanes' peaks,
 * cut to 32 bits. It spares the buffer most of the first tile. Uses the empty
 * buffer. */
INLINE KEY first_floor(KEY key, const buffer_t *b, const team_t *team)
{
    const int dropped = 8 * sizeof(KEY) - 32;
    const bool possible = b->k <= team->lanes && team->lanes >= 4;
    const uint judges = possible ? min(team->lanes, max(32u, 4u << (31 - clz(b->k)))) : 0;
    __local int *peaks = (__local int *)b->entry, *kth = peaks + team->lanes;
    int peak = key >> dropped;
    peaks[team->lane] = peak;
    if (team->lane == 0)
        *kth = possible ? INT_MAX : INT_MIN;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (team->lane < judges) {
        for (uint i = team->lane + judges; i < team->lanes; i += judges)
            peak = max(peak, peaks[i]);
        peaks[team->lane] = peak;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int4 higher = 0;
    for (uint i = 0; i < (team->lane < judges ? judges / 4 : 0); i++)
        higher -= ((__local int4 *)peaks)[i] > peak;
    if (team->lane < judges && higher.x + higher.y + higher.z + higher.w < (int)b->k)
        atomic_min(kth, peak);
    barrier(CLK_LOCAL_MEM_FENCE);
    const KEY floor = (KEY)((UKEY)*kth << dropped);
    barrier(CLK_LOCAL_MEM_FENCE);
    return floor;
}

/* The scans are single loops, each turn of which offers and then may compact.
 * They end with a compaction, and return the number of entries held. */
INLINE uint scan_values(buffer_t *b, input_t in, place_t input, number_t split, bool busy, const team_t *team,
                        const grid_t *grid, const geometry_t *g)
{
    const range_t range = tiles_of(split, grid, g);
    const number_t begin = range.begin, count = range.end - range.begin;
    keyed_t keys;
    read_keys(&keys, in, input, begin + tile_in_turn(0, count), team->lane, busy && count > 0, g);
    const KEY floor = first_floor(keys.peak, b, team);
    hits_t hits = find_hits(&keys, floor, b->worst, g);
    uint held = 0;
    for (number_t step = 0; step < count;) {
        bool crowded;
        do {
            while (hits && offer(b, first_hit(hits, in, &keys.cursor, g)))
                hits &= hits - 1;
            crowded = overflowed(b);
            if (!crowded && ++step < count) {
                read_keys(&keys, in, input, begin + tile_in_turn(step, count), team->lane, busy, g);
                hits = find_hits(&keys, floor, b->worst, g);
            }
        } while (!MERGE_EACH_STEP && !crowded && step < count);
        held = compact(b, team);
    }
    return held;
}

INLINE uint scan_entries(buffer_t *b, candidates_t from, bool busy, const team_t *team)
{
    const ulong count = busy ? from.count : 0;
    KEY peak = LOWEST(KEY);
    for (ulong i = team->lane; i < count; i += team->lanes)
        peak = LARGER(peak, entry_key(from.entry[i]));
    const KEY floor = first_floor(peak, b, team);
    ulong next = team->lane;
    uint held;
    bool crowded;
    do {
        while (next < count && (entry_key(from.entry[next]) < floor || offer(b, from.entry[next])))
            next += team->lanes;
        crowded = overflowed(b);
        held = compact(b, team);
    } while (crowded);
    return held;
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
        const uint held =
            from_entries ? scan_entries(&buffer, find_candidates(scratch, row, split, grid, lists), busy, &team)
                         : scan_values(&buffer, in, find_input(row, g, sink->table), split, busy, &team, grid, g);
        __global entry_t *list = list_to_write(scratch, row, split, grid, lists);
        for (uint rank = team.lane; rank < (busy ? buffer.k : 0); rank += team.lanes)
            emit(rank < held ? buffer.entry[rank] : NO_ENTRY, row, rank, list, sink, lists, g);
    }
}
