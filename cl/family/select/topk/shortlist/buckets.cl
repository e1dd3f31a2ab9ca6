/* For a larger k, a shortlist cuts a range of keys into BUCKETS, the best first, and counts what falls
 * in each: first its peaks, and then its entries. Those then have only their own bucket's to be
 * compared with. The list's CAPACITY is FETCHED for each lane. See list.cl. */
/* Needs: BUCKETS, CHIEFS, FETCHED, LANES, LAST_INDEX, MASKS, PEAKS, TIE_BITS. */

#define MY_BUCKETS (BUCKETS / LANES)

/* With more in one bucket, a bitonic sort is faster. */
#define CROWD 40

typedef union {
    uint4 four[MY_BUCKETS / 4];
    uint at[MY_BUCKETS];
} counts_t;

/* The count before the first is 0, and that after the last is spare. */
INLINE __local uint *buckets_of(const shortlist_t *list)
{
    return list->work + 4;
}

INLINE __local uint4 *my_buckets(const shortlist_t *list, const team_t *team)
{
    return (__local uint4 *)buckets_of(list) + team->lane * (MY_BUCKETS / 4);
}

INLINE void prepare_work(const shortlist_t *list, const team_t *team)
{
    UNROLLED for (int i = 0; i < MY_BUCKETS / 4; i++)
        my_buckets(list, team)[i] = 0;
    if (team->lane == 0)
        buckets_of(list)[-1] = buckets_of(list)[BUCKETS] = 0;
}

/* Takes a lane's counts, each added to those before it in the lane, and leaves 0 in their place. */
INLINE counts_t take_counts(uint *most, const shortlist_t *list, const team_t *team)
{
    counts_t counts;
    UNROLLED for (int i = 0; i < MY_BUCKETS / 4; i++) {
        counts.four[i] = my_buckets(list, team)[i];
        my_buckets(list, team)[i] = 0;
    }
    *most = counts.at[0];
    UNROLLED for (int i = 1; i < MY_BUCKETS; i++) {
        *most = max(*most, counts.at[i]);
        counts.at[i] += counts.at[i - 1];
    }
    return counts;
}

/* Counts the peaks from `high` down to `low`, with any higher ones in the first bucket, and notes the bucket
 * of the k-th. True in a lane that finds too many to reach that bucket. */
INLINE bool find_bucket(shortlist_t *list, const KEY *peaks, KEY low, KEY high, const team_t *team)
{
    const UKEY range = (UKEY)high - low;
    const uint shift = max((int)(clz((UKEY)BUCKETS - 1) - clz(range)), 0);
    UNROLLED for (int p = 0; p < PEAKS; p++)
        atomic_inc(buckets_of(list) + (uint)min(((UKEY)high - min(peaks[p], high)) >> shift, (UKEY)BUCKETS));
    MEET(CLK_LOCAL_MEM_FENCE);
    uint most;
    const counts_t counts = take_counts(&most, list, team);
    uint sum = counts.at[MY_BUCKETS - 1];
    const uint before = sum_before(&sum, list->sums, team), wanted = list->k - before;
    if (before >= list->k || counts.at[MY_BUCKETS - 1] < wanted)
        return false;
    uint bucket = team->lane * MY_BUCKETS, reach = 0;
    UNROLLED for (int i = MY_BUCKETS - 1; i >= 0; i--) {
        bucket += counts.at[i] < wanted;
        reach = counts.at[i] < wanted ? reach : counts.at[i];
    }
    list->notes->high = high - ((UKEY)bucket << shift);
    list->notes->low = high - min(((UKEY)(bucket + 1) << shift) - 1, range);
    clear_least(list->notes->floor);
    return shift > 0 && before + reach > list->k + list->k / 4 + 4;
}

/* The first range reaches down to the least of k or more chiefs, each the best of a few peaks. A crowded
 * bucket becomes the next range. */
INLINE KEY find_floor(shortlist_t *list, const KEY *peaks, const team_t *team)
{
    __local notes_t *notes = list->notes;
    KEY low = HIGHEST(KEY), high = LOWEST(KEY);
    UNROLLED for (int i = 0; i < CHIEFS; i++) {
        KEY chief = peaks[i];
        UNROLLED for (int p = i + CHIEFS; p < PEAKS; p += CHIEFS)
            chief = max(chief, peaks[p]);
        low = min(low, chief);
        high = max(high, chief);
    }
    offer_least(notes->floor, as_unsigned(low));
    offer_least(notes->top, ~as_unsigned(high));
    MEET(CLK_LOCAL_MEM_FENCE);
    low = as_key(take_least(notes->floor, as_unsigned(low)));
    high = list->top = as_key(~take_least(notes->top, ~as_unsigned(high)));
    bool is_loose;
    do {
        is_loose = any_in_group(&list->poll, find_bucket(list, peaks, low, high, team));
        /* Peaks below the bucket wrap round to be further from its edge than any other. */
        const KEY edge = notes->low;
        UKEY nearest = HIGHEST(UKEY);
        UNROLLED for (int p = 0; p < PEAKS; p++)
            nearest = min(nearest, (UKEY)peaks[p] - edge);
        high = notes->high;
        if (nearest <= (UKEY)high - edge)
            offer_least(notes->floor, nearest);
        MEET(CLK_LOCAL_MEM_FENCE);
        low = edge + take_least(notes->floor, nearest);
    } while (is_loose);
    return low;
}

/* Narrow types often tie. So the gap from one of their keys to the next is widened to TIE_BITS, and
 * shared out by index. */
#define WIDENING (IN_IS_REAL ? 0 : TIE_BITS)

/* How an entry's distance from the top is scaled to a bucket. A wide one is first cut to 32 bits. */
typedef struct {
    KEY top;
    uint shift, factor;
} scale_t;

INLINE scale_t scale_between(KEY top, KEY floor)
{
    const UKEY range = (UKEY)top - floor;
    const uint shift = BITS(KEY) == 32 ? 0 : max(32 - (int)clz(range), 0);
    const float distances = (float)(uint)(range >> shift) * (1 << WIDENING) + (1 << TIE_BITS);
    const scale_t scale = {top, shift, convert_uint_sat(native_divide(BUCKETS * 0x1p32f, distances))};
    return scale;
}

/* It never falls from an entry to a worse one. */
INLINE uint bucket_of(entry_t e, const scale_t *scale, const geometry_t *g)
{
    const KEY key = entry_key(e);
    uint distance = min(((UKEY)scale->top - min(key, scale->top)) >> scale->shift, (UKEY)UINT_MAX);
#if TIE_BITS
    const uint length = g->length, earlier = LAST_INDEX ? length - 1 - entry_index(e) : entry_index(e);
    distance = (distance << WIDENING) + (key > scale->top ? 0 : earlier << clz(length) >> (32 - TIE_BITS));
#endif
    return min(mul_hi(distance, scale->factor), (uint)BUCKETS - 1);
}

/* Puts the entries in the order of their buckets, and leaves where each bucket ends in its count. If one
 * of the group's is crowded, it sorts them instead, and says so. `size` becomes their number. */
INLINE bool fill_buckets(shortlist_t *list, uint *size, const entry_t *mine, const scale_t *scale, const team_t *team,
                         const geometry_t *g)
{
    uint bucket[FETCHED], place[FETCHED];
    UNROLLED for (uint i = 0; i < FETCHED; i++) {
        bucket[i] = bucket_of(mine[i], scale, g);
        place[i] = order_word(mine[i]) ? atomic_inc(buckets_of(list) + bucket[i]) : 0;
    }
    if (team->lane == 0)
        atomic_max(list->fullest, *size);
    MEET(CLK_LOCAL_MEM_FENCE);
    uint most;
    const counts_t counts = take_counts(&most, list, team);
    *size = counts.at[MY_BUCKETS - 1];
    const uint before = sum_before(size, list->sums, team);
    UNROLLED for (int i = 0; i < MY_BUCKETS / 4; i++)
        my_buckets(list, team)[i] = counts.four[i] + before;
    const bool is_crowded = any_in_group(&list->poll, most > CROWD);
    UNROLLED for (uint i = 0; i < FETCHED; i++) {
        const uint to = is_crowded ? place_of(i * LANES + team->lane) : (buckets_of(list) - 1)[bucket[i]] + place[i];
        if (is_crowded || order_word(mine[i]))
            list->entry[to] = mine[i];
    }
    MEET(CLK_LOCAL_MEM_FENCE);
    sort_lists(list->entry, 1, 0, is_crowded ? *list->fullest : 0, team->lane, LANES);
    return is_crowded;
}

INLINE void store_ranks(shortlist_t *list, uint size, KEY floor, const row_t *row, const team_t *team, const sink_t *sink,
                        const lists_t *lists, const geometry_t *g)
{
    const scale_t scale = scale_between(list->top, floor);
    entry_t mine[FETCHED];
    fetch_entries(mine, list, 0, size, row->in, &row->cursor, team, g);
    const bool is_sorted = fill_buckets(list, &size, mine, &scale, team, g);
    _Pragma("unroll 1") for (uint place = team->lane; place < (row->exists ? max(size, list->k) : 0); place += LANES) {
        const entry_t e = MASKS && place >= size ? NO_ENTRY : list->entry[is_sorted ? place_of(place) : place];
        uint rank = place;
        if (!is_sorted && !is_missing(e)) {
            const __local uint *ends = buckets_of(list) + bucket_of(e, &scale, g);
            rank = ends[-1];
            _Pragma("unroll 1") for (uint other = rank, end = rank < list->k ? *ends : 0; other < end; other++)
                rank += beats(list->entry[other], e);
        }
        if (rank < list->k)
            store_entry(e, row->number, rank, sink, lists, g);
    }
}
