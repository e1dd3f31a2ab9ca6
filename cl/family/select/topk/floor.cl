/* Finds a floor for a team: a key that at least k elements reach, and few more. Each lane has the
 * peaks of some parts of its block. A few of the peaks are tried as pivots, and the floor is the highest
 * that k peaks reach. Keys are cut to 32 bits. If k is small, only the first lanes are JUDGES, and they
 * take in the others' peaks. */
/* Needs: JUDGES, LANES, PEAKS, UNROLL, VALUE, VECTOR. */

/* With more JUDGES than pivots, several share the count for each. */
#define ALL_PEAKS (JUDGES * PEAKS)
#define PIVOTS (ALL_PEAKS < 32 ? ALL_PEAKS : 32)
#define SHARERS (JUDGES > PIVOTS ? JUDGES / PIVOTS : 1)
#define CUT_BITS (BITS(KEY) - 32)

/* Neighbouring elements go to different peaks, so that sorted data gives as good a floor as any. */
INLINE void find_peaks(KEY *peak, const block_t *b)
{
    UNROLLED for (int p = 0; p < PEAKS; p++)
        peak[p] = LOWEST(KEY);
    if (b->vectors == 0)
        return;
    VALUE best[PEAKS];
    UNROLLED for (int i = 0; i < (PEAKS <= VECTOR ? 1 : UNROLL) * VECTOR; i++) {
        const COMPONENTS_V(VALUE) x = {PEAKS <= VECTOR ? best_vector(b) : b->x[i / VECTOR]};
        /* A missing vector repeats the first, whose elements must not count twice. */
        const bool exists = i < VECTOR || i / VECTOR < b->vectors;
        const VALUE next = x.at[i % VECTOR];
        best[i % PEAKS] = i < PEAKS ? next : exists ? BETTER(next, best[i % PEAKS]) : best[i % PEAKS];
    }
    UNROLLED for (int p = 0; p < PEAKS; p++)
        peak[p] = p < UNROLL * VECTOR && p / VECTOR < b->vectors ? key_of(best[p]) : LOWEST(KEY);
}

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

/* It uses the area for FLOOR_BYTES, and `floor` starts as INT_MIN. The whole group calls it. */
INLINE KEY find_floor(const KEY *peak, uint k, __local int *area, __local int *floor, const team_t *team)
{
    __local int *peaks = area + team->number * LANES * PEAKS;
    const bool judges = team->lane < JUDGES && k < ALL_PEAKS && ALL_PEAKS >= 4;
    publish_peaks(peak, peaks, team->lane);
    int highest = INT_MIN;
#if SHARERS == 1
    _Pragma("unroll 1") for (uint number = team->lane; number < (judges ? PIVOTS : 0); number += JUDGES) {
        const int pivot = pivot_of(peaks, number, k);
        highest = count_reaching(peaks, 0, pivot) >= k ? max(highest, pivot) : highest;
    }
#else
    __local int *reach = peaks + team->teams * LANES * PEAKS;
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
