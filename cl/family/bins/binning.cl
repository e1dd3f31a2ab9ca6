/* Finds the bins of a block's elements, from their labels or from a histogram's values. The defines of
 * an operator describe those here. */
/* Needs: BINNING, VALUE, VALUES. */

#define NO_BIN UINT_MAX

typedef VALUE binned_t;
typedef const __global binned_t *constants_t; /* the least value of each bin, and then any guide */

#define BINS_PARAMETERS PARAMETERS, constants_t restrict constants, const bins_t bins

#define BINNED(bits) BITCAST(VALUE, (UNSIGNED(VALUE))(bits))

#if IN_IS_REAL
#define DISTANCE(x, from) ((x) - (from))
#else
#define DISTANCE(x, from) ((UNSIGNED(VALUE))(x) - (UNSIGNED(VALUE))(from))
#endif

/* A work-item reads a guide's numbers once, since a compiler would load them again after each atomic. */
typedef struct {
    constants_t least;
    const __global uint *first_bins; /* of the zones */
    ulong origin;                    /* the bits of the second bin's least value */
    guide_t guide;
} edges_t;

/* A launch that only warms the kernel has no cells, and reads nothing. */
INLINE void open_edges(edges_t *edges, constants_t constants, const bins_t *bins)
{
    edges->least = constants;
    if (BINNING != BINNING_SEARCH || !bins->cells)
        return;
    const __global guide_t *guide = (const __global guide_t *)(constants + (1u << bins->binning.shift));
    edges->first_bins = (const __global uint *)(guide + 1);
    edges->origin = BITCAST(UNSIGNED(VALUE), constants[1]);
    edges->guide.scale = guide->scale;
    edges->guide.shift = guide->shift;
    edges->guide.last_zone = guide->last_zone;
    edges->guide.step_log2 = guide->step_log2;
}

/* Any number that is not below the count stands for no bin. */
INLINE uint any_bin_of(binned_t x, const edges_t *edges, const bins_t *bins)
{
    const binning_t *b = &bins->binning;
#if BINNING == BINNING_LABELS || BINNING == BINNING_OFFSET
    const UNSIGNED(VALUE) offset = (UNSIGNED(VALUE))x - (BINNING == BINNING_OFFSET ? (UNSIGNED(VALUE))b->lowest : 0);
    return min(offset, (UNSIGNED(VALUE))NO_BIN);
#elif BINNING == BINNING_SHIFT
    /* The bins hold equally many integers, a power of two. */
    const UNSIGNED(VALUE) offset = (UNSIGNED(VALUE))x - (UNSIGNED(VALUE))b->lowest;
    return offset <= (UNSIGNED(VALUE))(b->highest - b->lowest) ? min((uint)(offset >> b->shift), b->last) : NO_BIN;
#elif BINNING == BINNING_GUESS
    /* The bins are about equally wide. A guess at the value's place among the edges is within the margin
     * of the truth, so only one that is so near an edge has to be compared with it. */
    const bool inside = (x >= BINNED(b->lowest)) & (x <= BINNED(b->highest));
#if !IN_IS_REAL
    const float place = (float)((UNSIGNED(VALUE))x - (UNSIGNED(VALUE))b->lowest) * as_float((uint)b->scale) + b->start;
#else
    const float place = (x - BINNED(b->lowest)) * BINNED(b->scale) + b->start;
#endif
    const float rounder = 0x1.8p23f, rounded = place + rounder, beyond = place - (rounded - rounder);
    const uint nearest = as_uint(rounded) - as_uint(rounder);
    uint bin = nearest - (beyond < 0);
    if (RARELY(inside & (fabs(beyond) <= b->margin)))
        bin = min(nearest, b->last) - (x < edges->least[min(nearest, b->last)]);
    return inside ? min(bin, b->last) : NO_BIN;
#else
    /* The value's zone gives a bin to search from. The steps add up comparisons, since a CPU's compiler would make
     * choices into branches. */
    const guide_t *guide = &edges->guide;
    const binned_t origin = BINNED(edges->origin);
    const float place = (float)DISTANCE(LARGER(x, origin), origin) * guide->scale + 1;
    uint bin = edges->first_bins[min((as_uint(place) - as_uint(1.0f)) >> guide->shift, guide->last_zone)];
    _Pragma("unroll 1") for (uint shift = guide->step_log2; shift > 0; shift--)
        bin += (uint)(edges->least[bin + (1u << shift)] <= x) << shift;
    bin += edges->least[(size_t)bin + 1] <= x;
    return ((x >= BINNED(b->lowest)) & (x <= BINNED(b->highest))) ? min(bin, b->last) : NO_BIN;
#endif
}

INLINE uint known_bin(uint bin, const bins_t *bins)
{
    return BINNING > BINNING_OFFSET || bin < bins->count ? bin : NO_BIN;
}

/* For component j of a vector, which has no bin if it takes no part. */
INLINE uint any_bin_at(const block_t *b, int v, int j, const edges_t *edges, const bins_t *bins)
{
    const COMPONENTS_V(VALUE) x = {b->VALUES[v]};
    const COMPONENTS_V(int) is_chosen = {chosen(b, v)};
    const uint bin = any_bin_of(x.at[j], edges, bins);
    return is_chosen.at[j] ? bin : NO_BIN;
}

INLINE uint bin_at(const block_t *b, int v, int j, const edges_t *edges, const bins_t *bins)
{
    return known_bin(any_bin_at(b, v, j, edges, bins), bins);
}
