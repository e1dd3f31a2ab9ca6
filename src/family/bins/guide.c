#include "family/bins/guide.h"

/* More than a kernel's roundings can change a place by, as a share of it. */
#define DOUBT 0x1p-20

#define FRACTION_BITS 23
#define BITS_OF_ONE UINT32_C(0x3f800000)

/* Log2 of the stretches. With four for each bin, few have two edges unless those are crowded. A
 * guide grows past the `cheap` size only to have one for every four bins. */
static int stretch_bits(int64_t bins, int cheap)
{
    const int bits = floor_log2(ceil_pow2(bins));
    return (int)clamp64(bits - 2, min64(bits + 2, cheap), 20);
}

/* The stretch of a bin's first edge, if a kernel's roundings multiply its place by `factor`. */
static uint32_t stretch_of(const fcl_edges *e, const binning_t *b, int64_t bin, double factor)
{
    const foldcl_scalar scale = {.u32 = (uint32_t)b->scale};
    const double distance = e->edge_at(e->request, bin) - e->origin;
    const double place = (1 + (distance > 0 ? distance * (double)scale.f32 : 0)) * factor;
    const foldcl_scalar rounded = {.f32 = place > 1 ? (float)place : 1};
    return (uint32_t)min64((rounded.u32 - BITS_OF_ONE) >> b->stretch_shift, b->last_stretch);
}

/* The most edges that a value in one stretch has to be told from. */
static int64_t most_edges(const fcl_edges *e, const binning_t *b)
{
    int64_t most = 0;
    for (int64_t first = 1, bin = 1; bin <= b->last; bin++) {
        const uint32_t stretch = stretch_of(e, b, bin, 1 - DOUBT);
        while (stretch_of(e, b, first, 1 + DOUBT) < stretch)
            first++;
        most = max64(most, bin - first + 1);
    }
    return most;
}

/* Places run from 1 to a power of two, and each octave has equally many stretches. So one octave
 * makes those equally wide, and many suit edges that grow by a factor. */
void fcl_plan_guide(const fcl_edges *edges, int cheap_bits, binning_t *b)
{
    const double span = edges->edge_at(edges->request, b->last) - edges->origin;
    const int bits = stretch_bits(b->last, cheap_bits);
    const bool is_in_range = span > 1e-20 && span < 1e30;
    b->scale = b->stretch_shift = b->last_stretch = 0;
    b->shift = (uint32_t)floor_log2(b->last);
    for (int octaves_log2 = 0; is_in_range && b->shift > 0 && octaves_log2 <= 5; octaves_log2++) {
        const double top = (double)(INT64_C(1) << (1 << octaves_log2));
        const foldcl_scalar scale = {.f32 = (float)((top - 1) / span)};
        binning_t tried = *b;
        tried.scale = scale.u32;
        tried.stretch_shift = (uint32_t)(FRACTION_BITS + octaves_log2 - bits);
        tried.last_stretch = UINT32_C(1) << bits;
        tried.shift = (uint32_t)floor_log2(most_edges(edges, &tried));
        if (tried.shift < b->shift)
            *b = tried;
    }
}

void fcl_write_guide(const fcl_edges *edges, const binning_t *b, uint32_t *guide)
{
    for (uint32_t stretch = 0, bin = 0; stretch <= b->last_stretch; stretch++) {
        while (stretch > 0 && bin < b->last && stretch_of(edges, b, bin + 1, 1 + DOUBT) < stretch)
            bin++;
        guide[stretch] = bin;
    }
}
