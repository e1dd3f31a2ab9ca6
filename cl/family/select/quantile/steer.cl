/* Steers the first pass over a slice to where a small sample puts its quantiles. That pass spends its bins
 * on this range, and counts all that is outside in the first and the last. The bin of a rank then usually
 * has few enough ordinals to be kept in the second pass. */
/* Needs: LOW_BIT, ORD, VECTOR. */

/* Gives every lane the range, or all ordinals if the sample is too small to tell. The room has
 * STEERING_SAMPLE + 2 ordinals. The whole group calls it. */
INLINE void sample_range(ORD range[2], __local ORD *room, input_t in, const span_t *span, const team_t *team,
                         table_t table, const select_t *s, const geometry_t *g)
{
    /* With its number in its last bits, no ordinal equals another. */
    const ORD last_bits = STEERING_SAMPLE - 1;
    __local ORD *found = room + STEERING_SAMPLE;
    for (uint i = team->lane; i < STEERING_SAMPLE; i += team->lanes) {
        const ORD ord = draw_ord(i, in, span, table, g);
        room[i] = LEAVES_OUT && ord == ABSENT ? ABSENT : (ord & ~last_bits) | i;
    }
    meet();
    uint taken = STEERING_SAMPLE;
    _Pragma("unroll 8") for (uint i = 0; i < (LEAVES_OUT ? STEERING_SAMPLE : 0); i++)
        taken -= room[i] == ABSENT;
    long first = STEERING_SAMPLE, last = -1;
    _Pragma("unroll 1") for (uint number = 0; number < (taken ? s->depth : 0); number++) {
        first = min(first, bound_rank(taken, 2 * number, STEERING_SIGMAS, table, s));
        last = max(last, bound_rank(taken, 2 * number + 1, STEERING_SIGMAS, table, s));
    }
    const bool tells = taken > 0 && first >= 0 && last < taken;
    for (uint i = team->lane; i < (tells ? STEERING_SAMPLE : 0); i += team->lanes) {
        const ORD mine = room[i];
        uint rank = 0;
        _Pragma("unroll 16") for (uint j = 0; j < STEERING_SAMPLE; j++)
            rank += room[j] < mine;
        if (rank == first || rank == last)
            found[rank == last] = mine;
    }
    meet();
    range[0] = tells ? found[0] & ~last_bits & ORD_DIGITS : 0;
    range[1] = (tells ? found[1] | last_bits : ABSENT) & ORD_DIGITS;
}

/* A lens maps ordinals to distances that the bins share out evenly. It passes two stretches of ordinals, and
 * flattens what lies before, between and after them. */
typedef struct {
    ORD low[2], high[2];
} lens_t;

INLINE ORD width_of(const lens_t *lens)
{
    return lens->high[0] - lens->low[0] + (lens->high[1] - lens->low[1]);
}

/* Most ordinals of a range of reals that holds 0 stand for tiny numbers, so only these octaves are passed. */
#define OCTAVES_PASSED ((ORD)7 << (ORD_BITS == 64 ? 52 : 23))

INLINE lens_t lens_of(const __global window_t *window)
{
    const ORD low = window->low, high = window->high;
    lens_t lens = {{low, low}, {low, high}};
    if (IN_IS_REAL && low > 0 && low <= ORD_TOP && high >= ORD_TOP) {
        const ORD tiny = sub_sat(max(ORD_TOP - low, high - ORD_TOP), OCTAVES_PASSED);
        lens.high[0] = max(ORD_TOP - tiny, low);
        lens.low[1] = min(ORD_TOP + tiny, high);
    }
    /* Ties can put a rank at the very end of the range, whose bin should still be narrow. */
    const ORD margin = (width_of(&lens) / 16 & ORD_DIGITS) + ((ORD)1 << LOW_BIT);
    lens.low[0] = sub_sat(low, margin);
    lens.high[1] = add_sat(high, margin) & ORD_DIGITS;
    return lens;
}

IN_TEAM void count_through(const hand_t *hand, const lens_t *lens, uint shift, const bins_t *to)
{
    UNROLLED for (int i = 0; i < HAND; i++) {
        const ORD ord = ord_at(hand, i);
        const ORD distance = min(max(ord, lens->low[0]), lens->high[0]) + min(max(ord, lens->low[1]), lens->high[1]) -
                             (lens->low[0] + lens->low[1]);
        if (IS_COUNTED(hand, i / VECTOR))
            count_one(to->first + (uint)(distance >> shift));
    }
}

/* The lowest ordinal at a distance from 1 to the width. */
INLINE ORD ord_behind(ORD distance, const lens_t *lens)
{
    const ORD first = lens->high[0] - lens->low[0];
    return distance <= first ? lens->low[0] + distance : lens->low[1] + (distance - first);
}

/* The ordinals of a bin. */
INLINE void range_behind(ORD range[2], uint bin, uint shift, const lens_t *lens)
{
    range[0] = bin == 0 ? 0 : ord_behind((ORD)bin << shift, lens);
    range[1] = bin >= width_of(lens) >> shift ? ABSENT : ord_behind((ORD)(bin + 1) << shift, lens) - 1;
}
