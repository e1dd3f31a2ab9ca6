/* Finds a floor for a team: a key that at least k elements reach, and few more. Each lane has the
 * peaks of some parts of its block. A few of the peaks are tried as pivots, and the floor is the highest
 * that k peaks reach. Keys are cut to 32 bits. */
/* Needs: PEAKS, UNROLL, VALUE, VECTOR. */

#define MOST_PIVOTS 32
#define CUT_BITS (BITS(KEY) - 32)

/* Neighbouring elements go to different peaks, so that sorted data gives as good a floor as any. */
INLINE void find_peaks(KEY *peak, const block_t *b)
{
    VALUE best[PEAKS];
    UNROLLED for (int i = 0; i < UNROLL * VECTOR; i++) {
        const COMPONENTS_V(VALUE) x = {b->x[i / VECTOR]};
        /* A missing vector repeats the first, whose elements must not count twice. */
        const bool exists = PEAKS <= VECTOR || i / VECTOR < b->vectors;
        best[i % PEAKS] = i < PEAKS ? x.at[i % VECTOR] : exists ? BETTER(x.at[i % VECTOR], best[i % PEAKS]) : best[i % PEAKS];
    }
    UNROLLED for (int p = 0; p < PEAKS; p++)
        peak[p] = p < UNROLL * VECTOR && p / VECTOR < b->vectors ? key_of(best[p]) : LOWEST(KEY);
}

/* The best of a few peaks, since the floor lies in the upper half. */
INLINE int pivot_of(const __local int *peaks, uint few)
{
    int pivot = peaks[0];
    _Pragma("unroll 1") for (uint i = 1; i < few; i++)
        pivot = max(pivot, peaks[i]);
    return pivot;
}

IN_TEAM int count_reaching(const __local int *peaks, uint count, int pivot)
{
    int4 reach = 0;
    _Pragma("unroll 4") for (uint i = 0; i < count / 4; i++)
        reach -= ((const __local int4 *)peaks)[i] >= pivot;
    return reach.x + reach.y + reach.z + reach.w;
}

/* It uses the area for FLOOR_BYTES, and `floor` starts as INT_MIN. The whole group calls it. */
INLINE KEY find_floor(const KEY *peak, uint k, __local int *area, __local int *floor, const team_t *team)
{
    const uint count = team->lanes * PEAKS, pivots = k < count && count >= 4 ? min(count, (uint)MOST_PIVOTS) : 0;
    const uint apart = max(count / MOST_PIVOTS, 1u), few = min(count >> (33 - clz(k - 1)), apart);
    /* With more lanes than pivots, several share the count for each. */
    const uint jobs = pivots ? max(pivots, team->lanes) : 0, share = min(count, (uint)MOST_PIVOTS * PEAKS);
    __local int *peaks = area + team->number * count, *reach = peaks + team->teams * count;
    UNROLLED for (int p = 0; p < PEAKS; p++)
        peaks[team->lane * PEAKS + p] = peak[p] >> CUT_BITS;
    MEET(CLK_LOCAL_MEM_FENCE);
    _Pragma("unroll 1") for (uint job = team->lane; job < jobs; job += team->lanes)
        reach[job] = count_reaching(peaks + job / MOST_PIVOTS * share, share, pivot_of(peaks + job % MOST_PIVOTS * apart, few));
    MEET(CLK_LOCAL_MEM_FENCE);
    int highest = INT_MIN;
    _Pragma("unroll 1") for (uint number = team->lane; number < pivots; number += team->lanes) {
        uint sum = 0;
        _Pragma("unroll 1") for (uint job = number; job < jobs; job += MOST_PIVOTS)
            sum += reach[job];
        highest = sum >= k ? max(highest, pivot_of(peaks + number * apart, few)) : highest;
    }
    if (highest > INT_MIN)
        atomic_max(floor, highest);
    MEET(CLK_LOCAL_MEM_FENCE);
    return (KEY)((UKEY)*floor << CUT_BITS);
}
