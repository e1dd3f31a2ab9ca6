#include "family/bins/guide.h"

/* More than a kernel's roundings can change a place by, as a share of it. */
#define DOUBT 0x1p-20

#define FRACTION_BITS 23
#define BITS_OF_ONE UINT32_C(0x3f800000)

/* Log2 of the zones. With four for each bin, few have two edges unless those are crowded. A
 * guide grows past the `cheap` size only to have one for every four bins. */
static int zone_bits(int64_t bins, int cheap)
{
    const int bits = floor_log2(ceil_pow2(bins));
    return (int)clamp64(bits - 2, min64(bits + 2, cheap), 20);
}

/* The zone of a bin's first edge, if a kernel's roundings multiply its place by `factor`. */
static uint32_t zone_of(const fcl_edges *e, const guide_t *guide, int64_t bin, double factor)
{
    const double distance = e->edge_at(e->request, bin) - e->origin;
    const double place = (1 + (distance > 0 ? distance * (double)guide->scale : 0)) * factor;
    const foldcl_scalar rounded = {.f32 = place > 1 ? (float)place : 1};
    return (uint32_t)min64((rounded.u32 - BITS_OF_ONE) >> guide->shift, guide->last_zone);
}

/* The most edges that a value in one zone has to be told from. */
static int64_t most_edges(const fcl_edges *e, const guide_t *guide)
{
    int64_t most = 0;
    for (int64_t first = 1, bin = 1; bin <= e->last; bin++) {
        const uint32_t zone = zone_of(e, guide, bin, 1 - DOUBT);
        while (zone_of(e, guide, first, 1 + DOUBT) < zone)
            first++;
        most = max64(most, bin - first + 1);
    }
    return most;
}

/* Places run from 1 to a power of two, and each octave has equally many zones. So one octave
 * makes those equally wide, and many suit edges that grow by a factor. */
guide_t fcl_plan_guide(const fcl_edges *edges, int cheap_bits)
{
    const double span = edges->edge_at(edges->request, edges->last) - edges->origin;
    const int bits = zone_bits(edges->last, cheap_bits);
    const bool is_in_range = span > 1e-20 && span < 1e30;
    guide_t best = {.step_log2 = (uint32_t)floor_log2(edges->last)};
    for (int octaves_log2 = 0; is_in_range && best.step_log2 > 0 && octaves_log2 <= 5;
         octaves_log2++) {
        const double top = (double)(INT64_C(1) << (1 << octaves_log2));
        guide_t tried = {(float)((top - 1) / span), (uint32_t)(FRACTION_BITS + octaves_log2 - bits),
                         UINT32_C(1) << bits};
        tried.step_log2 = (uint32_t)floor_log2(most_edges(edges, &tried));
        if (tried.step_log2 < best.step_log2)
            best = tried;
    }
    return best;
}

void fcl_write_guide(const fcl_edges *edges, const guide_t *guide, int64_t values, uint32_t *bins)
{
    for (uint32_t zone = 0, bin = 0; zone <= guide->last_zone; zone++) {
        while (zone > 0 && bin < edges->last && zone_of(edges, guide, bin + 1, 1 + DOUBT) < zone)
            bin++;
        bins[zone] = (uint32_t)min64(bin, values - (INT64_C(2) << guide->step_log2));
    }
}
