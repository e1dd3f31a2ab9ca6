/* Finds a floor for a team by trying a few of its peaks as pivots: the highest that k peaks reach. With up
 * to 32 peaks, all are tried. Keys are cut to 32 bits. If k is small, only the first lanes are JUDGES,
 * and they take in the others' peaks. */
/* Needs: JUDGES, LANES, PEAKS. */

/* With more JUDGES than pivots, several share the count for each. */
#define ALL_PEAKS (JUDGES * PEAKS)
#define PIVOTS (ALL_PEAKS < 32 ? ALL_PEAKS : 32)
#define SHARERS (JUDGES > PIVOTS ? JUDGES / PIVOTS : 1)
#define CUT_BITS (BITS(KEY) - 32)

/* The best of a few peaks, since the floor lies in the upper half. */
INLINE int pivot_of(const __local int *peaks, uint number, uint k)
{
    const uint apart = ALL_PEAKS / PIVOTS, few = ALL_PEAKS >> (33 - clz(k - 1));
    int pivot = peaks[number * apart];
    _Pragma("unroll 1") for (uint i = 1; i < min(few, apart); i++)
        pivot = max(pivot, peaks[number * apart + i]);
    return pivot;
}

IN_TEAM uint count_reaching(const __local int *peaks, uint share, int pivot)
{
    const uint vectors = ALL_PEAKS / SHARERS / 4;
    int4 reach = 0;
    _Pragma("unroll 8") for (uint i = 0; i < vectors; i++)
        reach -= ((const __local int4 *)peaks)[share * vectors + i] >= pivot;
    return reach.x + reach.y + reach.z + reach.w;
}

INLINE void publish_peaks(const KEY *peak, __local int *peaks, uint lane)
{
    UNROLLED for (int p = 0; p < PEAKS; p++)
        peaks[lane * PEAKS + p] = peak[p] >> CUT_BITS;
    MEET(CLK_LOCAL_MEM_FENCE);
#if JUDGES < LANES
    int best = peak[0] >> CUT_BITS;
    UNROLLED for (uint i = JUDGES; i < LANES; i += JUDGES)
        best = max(best, lane < JUDGES ? peaks[lane + i] : best);
    if (lane < JUDGES)
        peaks[lane] = best;
    MEET(CLK_LOCAL_MEM_FENCE);
#endif
}

/* A team has two words at `peaks` for each of those, or one if it has no SHARERS. `floor` starts as
 * INT_MIN, and never falls. The whole group calls it. */
INLINE KEY floor_by_pivots(const KEY *peak, uint k, __local int *peaks, __local int *floor, const team_t *team)
{
    const bool judges = team->lane < JUDGES && k < ALL_PEAKS && ALL_PEAKS >= 4;
    publish_peaks(peak, peaks, team->lane);
    int highest = INT_MIN;
#if SHARERS == 1
    _Pragma("unroll 1") for (uint number = team->lane; number < (judges ? PIVOTS : 0); number += JUDGES) {
        const int pivot = pivot_of(peaks, number, k);
        highest = count_reaching(peaks, 0, pivot) >= k ? max(highest, pivot) : highest;
    }
#else
    __local int *reach = peaks + LANES * PEAKS;
    const int pivot = pivot_of(peaks, team->lane % PIVOTS, k);
    if (judges)
        reach[team->lane] = count_reaching(peaks, team->lane / PIVOTS, pivot);
    MEET(CLK_LOCAL_MEM_FENCE);
    uint sum = 0;
    UNROLLED for (uint i = 0; i < SHARERS; i++)
        sum += judges && team->lane < PIVOTS ? reach[team->lane + i * PIVOTS] : 0;
    highest = sum >= k ? pivot : highest;
#endif
    if (highest > INT_MIN)
        atomic_max(floor, highest);
    MEET(CLK_LOCAL_MEM_FENCE);
    return (KEY)((UKEY)*floor << CUT_BITS);
}
