/* Top-k on a CPU, of rows that fit its cache. A work-item copies a row's ordinals, and bisects the peaks
 * of that copy for a limit that at least k reach. It gathers those, and sorts them. */
/* Needs: INDEX, LAST_INDEX, MASKS, ORD, VECTOR. */

typedef struct {
    __global flipped_v *vector;
    uint vectors, length;
} copy_t;

/* For few ordinals, comparing all pairs is quicker than the chain of steps that bisects. */
INLINE FLIPPED kth_by_comparing(const __global flipped_v *x, uint vectors, uint k)
{
    flipped_v kth = HIGHEST(FLIPPED);
    for (uint v = 0; v < vectors; v++) {
        flipped_v up_to = 0;
        _Pragma("unroll 8") for (uint i = 0; i < vectors * VECTOR; i++)
            up_to += ((const __global FLIPPED *)x)[i] <= x[v];
        kth = min(kth, (VECTOR > 1 ? -up_to : up_to) >= (FLIPPED)k ? x[v] : kth);
    }
    return across_fewest(kth);
}

/* It takes about 4k peaks. Each is the best of the elements that lie so many apart. */
INLINE FLIPPED find_limit(__global flipped_v *peaks, const copy_t *copy, uint k)
{
    const bool are_few = k <= VECTOR;
    const uint wanted = are_few ? (3 * k + VECTOR - 1) / VECTOR : (k + VECTOR - 1) / VECTOR * 4;
    const uint count = min(wanted, copy->vectors);
    for (uint p = 0; p < count; p++) {
        flipped_v peak = copy->vector[p];
        for (uint v = p + count; are_few && v < copy->vectors; v += count)
            peak = min(peak, copy->vector[v]);
        peaks[p] = peak;
    }
    if (are_few)
        return kth_by_comparing(peaks, count, k);
    for (uint first = count; first < copy->vectors; first += count)
        for (uint p = 0; p < min(count, copy->vectors - first); p++)
            peaks[p] = min(peaks[p], copy->vector[first + p]);
    FLIPPED limit, next;
    bisect(&limit, &next, k - 1, peaks, count);
    return limit;
}

/* The vectors whose marks fill a word, or the four to which a copy is padded. */
#define MARKED (VECTOR < 16 ? 4 : 2)

INLINE uint marks_up_to(const __global flipped_v *x, FLIPPED limit)
{
    V(int) marks = 0;
    UNROLLED for (int v = 0; v < MARKED; v++)
        marks |= PICK_V(int, x[v] <= limit, component_bits() << (v * VECTOR), 0);
    return across_either(marks);
}

/* Gathers what is below the limit. Of what equals it, it skips so many and takes the `wanted` next. Stops
 * once it has more than `most`. */
OUTLINE uint gather_up_to(ranking_t list, uint most, FLIPPED limit, uint skip, uint wanted, const copy_t copy)
{
    const __global FLIPPED *x = (const __global FLIPPED *)copy.vector;
    uint count = 0;
    for (uint first = 0; first < copy.length && count <= most; first += MARKED * VECTOR) {
        const uint present = UINT_MAX >> (32 - min(copy.length - first, (uint)(MARKED * VECTOR)));
        uint hits = marks_up_to(copy.vector + first / VECTOR, limit) & present;
        if (wanted < UINT_MAX && hits) {
            uint ties = hits & ~(limit > LOWEST(FLIPPED) ? marks_up_to(copy.vector + first / VECTOR, limit - 1) : 0);
            hits ^= ties;
            if (skip >= popcount(ties)) {
                skip -= popcount(ties);
                ties = 0;
            }
            for (; ties && skip; skip--)
                ties &= ties - 1;
            for (; ties && wanted; wanted--, ties &= ties - 1)
                hits |= ties & -ties;
        }
        for (; hits; hits &= hits - 1) {
            const uint row = first + popcount(~hits & (hits - 1));
            list.ord[count] = x[row];
            list.row[count++] = row;
        }
    }
    return count;
}

/* Too many reach the limit, so this finds the k-th itself, and takes only the ties that win. */
INLINE uint gather_exactly(ranking_t list, FLIPPED limit, bool later_wins, const copy_t *copy, uint k)
{
    FLIPPED next;
    uint below = count_below(limit, copy->vector, copy->vectors);
    if (below >= k) {
        bisect(&limit, &next, k - 1, copy->vector, copy->vectors);
        below = count_below(limit, copy->vector, copy->vectors);
    }
    const bool is_last = limit == HIGHEST(FLIPPED);
    const uint up_to = is_last ? copy->length : count_below(limit + 1, copy->vector, copy->vectors);
    return gather_up_to(list, k, limit, later_wins ? up_to - k : 0, MASKS && is_last ? 0 : k - below, *copy);
}

OUTLINE void store_ranking(ranking_t best, uint count, const span_t span, const sink_t sink, const select_t s,
                           const geometry_t g)
{
    for (uint rank = 0; rank < s.depth; rank++) {
        const bool exists = !MASKS || rank < count;
        const INDEX index = (INDEX)g.first_index + (exists ? (INDEX)best.row[rank] : 0) * (INDEX)g.run_weight;
        store_rank(exists ? best.ord[rank] ^ ORD_TOP : 0, index, exists, rank, &span, &sink, &s, &g);
    }
}

/* A group is one work-item. Its scratch has a copy of `capacity` vectors, and then two rankings. The peaks
 * lie in their place. With a mask, no element may have the ordinal ABSENT. */
OUTLINE void sieve_share(const team_t team, __global uchar *scratch, input_t in, const sink_t sink, uint rounds,
                         const select_t s, geometry_t g)
{
    const uint k = s.depth, places = RANKING_PLACES(k);
    __global FLIPPED *area = (__global FLIPPED *)scratch + (ulong)s.capacity * VECTOR;
    const ranking_t list = {area, area + places}, spare = {area + 2 * places, area + 3 * places};
    const bool later_wins = LAST_INDEX == (g.run_weight > 0);
    for (uint round = 0; round < rounds && worker_of(&team, round) < g.workers; round++) {
        const span_t span = open_span(worker_of(&team, round), scratch, sink.table, &s, &g);
        census_t census;
        copy_t copy = {(__global flipped_v *)scratch, 0, g.length};
        copy.vectors = copy_span(copy.vector, &census, in, &span, &team, sink.table, &g);
        const FLIPPED limit = find_limit((__global flipped_v *)area, &copy, k);
        const uint most = places - SIEVE_SPARE;
        uint count = MASKS && limit == HIGHEST(FLIPPED) ? UINT_MAX : gather_up_to(list, most, limit, 0, UINT_MAX, copy);
        if (count > most)
            count = gather_exactly(list, limit, later_wins, &copy, k);
        store_ranking(sort_ranking(list, spare, count, later_wins), count, span, sink, s, g);
    }
}

__kernel void sieve_rows(SELECT_PARAMETERS)
{
    const sink_t sink = SINK;
    const ulong bytes = SIEVE_ORDINALS(selection.capacity * VECTOR, selection.depth) * sizeof(ORD);
    sieve_share(join_team(0, &grid), scratch + (grid.first_batch + get_group_id(0)) * bytes, INPUTS_OF_KERNEL, sink,
                grid.rounds, selection, geometry);
}
