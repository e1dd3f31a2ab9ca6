/* A stable sort for a CPU, of ordinals and their rows. It has no branches on the data. */
/* Needs: LOW_BIT, ORD, VECTOR. */

typedef struct {
    __global FLIPPED *ord, *row;
} ranking_t;

/* Up to here, comparing all pairs in vectors beats counting digits. */
#define MOST_COMPARED (12 * VECTOR)

/* An ordinal's rank is how many are lower, or equal and before it. */
INLINE void sort_by_comparing(ranking_t to, ranking_t from, uint count)
{
    for (uint first = 0; first < count; first += VECTOR) {
        const flipped_v x = ((const __global flipped_v *)from.ord)[first / VECTOR];
        const flipped_v number = (FLIPPED)first + CONVERT(V(FLIPPED), component_rows());
        COMPONENTS_V(FLIPPED) rank = {0};
        const uint end = min(first + VECTOR, count);
        for (uint i = 0; i < first; i++)
            rank.all += from.ord[i] <= x;
        for (uint i = first; i < end; i++)
            rank.all += (from.ord[i] < x) | ((from.ord[i] == x) & ((FLIPPED)i < number));
        for (uint i = end; i < count; i++)
            rank.all += from.ord[i] < x;
        /* A comparison of vectors gives -1. */
        rank.all = VECTOR > 1 ? -rank.all : rank.all;
        for (uint i = first; i < end; i++) {
            to.ord[rank.at[i - first]] = from.ord[i];
            to.row[rank.at[i - first]] = from.row[i];
        }
    }
}

INLINE uint byte_of(FLIPPED ord, FLIPPED least, uint shift)
{
    return ((ORD)ord - (ORD)least) >> shift & 255;
}

INLINE void sort_by_byte(ranking_t to, ranking_t from, uint count, FLIPPED least, uint shift)
{
    uint place[256];
    for (int byte = 0; byte < 256; byte++)
        place[byte] = 0;
    for (uint i = 0; i < count; i++)
        place[byte_of(from.ord[i], least, shift)]++;
    for (uint byte = 0, sum = 0; byte < 256; byte++) {
        sum += place[byte];
        place[byte] = sum - place[byte];
    }
    for (uint i = 0; i < count; i++) {
        const uint at = place[byte_of(from.ord[i], least, shift)]++;
        to.ord[at] = from.ord[i];
        to.row[at] = from.row[i];
    }
}

INLINE void reverse(__global FLIPPED *x, uint count)
{
    for (uint i = 0; i < count / 2; i++) {
        const FLIPPED first = x[i];
        x[i] = x[count - 1 - i];
        x[count - 1 - i] = first;
    }
}

/* Gives whichever of the two then has the result. */
OUTLINE ranking_t sort_ranking(ranking_t list, ranking_t spare, uint count, bool later_wins)
{
    if (later_wins) {
        reverse(list.ord, count);
        reverse(list.row, count);
    }
    if (count <= MOST_COMPARED) {
        sort_by_comparing(spare, list, count);
        return spare;
    }
    FLIPPED least = HIGHEST(FLIPPED), most = LOWEST(FLIPPED);
    for (uint i = 0; i < count; i++) {
        least = min(least, list.ord[i]);
        most = max(most, list.ord[i]);
    }
    for (uint shift = LOW_BIT; shift < ORD_BITS - clz((ORD)most - (ORD)least); shift += 8) {
        const ranking_t sorted = spare;
        sort_by_byte(sorted, list, count, least, shift);
        spare = list;
        list = sorted;
    }
    return list;
}
