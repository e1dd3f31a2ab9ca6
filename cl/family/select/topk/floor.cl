/* Finds a floor for a team by trying a few of its peaks as pivots: the highest that k peaks reach. With up
 * to 32 peaks, all are tried. If k is small, only the first lanes are JUDGES, and they
 * take in the others' peaks. */
/* Needs: JUDGES, LANES, PEAKS. */

/* With more JUDGES than pivots, several share the count for each. */
#define ALL_PEAKS (JUDGES * PEAKS)
#define PIVOTS (ALL_PEAKS < 32 ? ALL_PEAKS : 32)
#define SHARERS (JUDGES > PIVOTS ? JUDGES / PIVOTS : 1)

/* The best of a few peaks, since the floor lies in the upper half. */
INLINE KEY pivot_of(const __local KEY *peaks, uint number, uint k)
{
    const uint apart = ALL_PEAKS / PIVOTS, few = ALL_PEAKS >> (33 - clz(k - 1));
    KEY pivot = peaks[number * apart];
    _Pragma("unroll 1") for (uint i = 1; apart > 1 && i < min(few, apart); i++)
        pivot = max(pivot, peaks[number * apart + i]);
    return pivot;
}

typedef CAT(KEY, 4) __attribute__((aligned(16))) keys_t;

IN_TEAM uint count_reaching(const __local KEY *peaks, uint share, KEY pivot)
{
    const uint vectors = ALL_PEAKS / SHARERS / 4;
    uint reach = 0;
    _Pragma("unroll 8") for (uint i = 0; i < vectors; i++) {
        const keys_t four = ((const __local keys_t *)peaks)[share * vectors + i];
        reach += (four.x >= pivot) + (four.y >= pivot) + (four.z >= pivot) + (four.w >= pivot);
    }
    return reach;
}

INLINE void publish_peaks(const KEY *peak, __local KEY *peaks, uint lane)
{
    UNROLLED for (int p = 0; p < PEAKS; p++)
        peaks[lane * PEAKS + p] = peak[p];
    MEET(CLK_LOCAL_MEM_FENCE);
#if JUDGES < LANES
    if (lane < JUDGES) {
        KEY best = peak[0];
        UNROLLED for (uint i = JUDGES; i < LANES; i += JUDGES)
            best = max(best, peaks[lane + i]);
        peaks[lane] = best;
    }
    MEET(CLK_LOCAL_MEM_FENCE);
#endif
}

/* A team has room at `peaks` for all of those, and if it has SHARERS for as many counts. `least` has been
 * cleared for least.cl. The whole group calls it. */
INLINE KEY floor_by_pivots(const KEY *peak, uint k, __local KEY *peaks, __local uint *least, const team_t *team)
{
    const bool judges = team->lane < JUDGES && k < ALL_PEAKS && ALL_PEAKS >= 4;
    publish_peaks(peak, peaks, team->lane);
    KEY highest = LOWEST(KEY);
#if SHARERS == 1
    _Pragma("unroll 4") for (uint i = 0; i < PIVOTS / JUDGES && judges; i++) {
        const KEY pivot = pivot_of(peaks, i * JUDGES + team->lane, k);
        highest = count_reaching(peaks, 0, pivot) >= k ? max(highest, pivot) : highest;
    }
#else
    __local uint *reach = (__local uint *)(peaks + LANES * PEAKS);
    const KEY pivot = pivot_of(peaks, team->lane % PIVOTS, k);
    if (judges)
        reach[team->lane] = count_reaching(peaks, team->lane / PIVOTS, pivot);
    MEET(CLK_LOCAL_MEM_FENCE);
    uint sum = 0;
    UNROLLED for (uint i = 0; i < SHARERS; i++)
        sum += judges && team->lane < PIVOTS ? reach[team->lane + i * PIVOTS] : 0;
    highest = sum >= k ? pivot : highest;
#endif
    if (highest > LOWEST(KEY))
        offer_least(least, ~as_unsigned(highest));
    MEET(CLK_LOCAL_MEM_FENCE);
    return as_key(~take_least(least, ~as_unsigned(highest)));
}
