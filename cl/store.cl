/* Maps results from OUT_GIVEN to OUT_FROM, converts them to one target's type,
 * and stores them. Compiled once per target. Integers wrap into narrower
 * integers; reals are truncated and saturate, and NaN becomes 0. */

INLINE W(OUT_STORAGE) CAT(encode_, TARGET)(W(OUT_FROM) x)
{
#if OUT_KIND == KIND_BOOL
    return CONVERT(W(uchar), PICK_W(int, x != (OUT_FROM)0, 1, 0));
#elif OUT_KIND == KIND_HALF
    W(ushort) bits;
    CAT(W(vstore_half), _rte)(CONVERT(W(float), x), 0, (__private half *)&bits);
    return bits;
#elif OUT_KIND == KIND_BFLOAT
    const W(float) real = CONVERT(W(float), x);
    const W(uint) bits = BITCAST(W(uint), real);
    const W(uint) rounded = (bits + 0x7fffu + (bits >> 16 & 1u)) >> 16;
    return CONVERT(W(ushort), real == real ? rounded : (W(uint))0x7fc0u);
#elif OUT_KIND != KIND_FLOAT && IS_REAL(OUT_FROM)
    return CONVERT(CAT(W(OUT_STORAGE), _sat), x == x ? x : (W(OUT_FROM))0);
#else
    return CONVERT(W(OUT_STORAGE), x);
#endif
}

INLINE W(OUT_FROM) CAT(map_, TARGET)(W(OUT_GIVEN) x, const geometry_t *g)
{
#ifdef OUT_MAP
    LANES_W(OUT_FROM) mapped = {CONVERT(W(OUT_FROM), x)};
    UNROLLED for (int c = 0; c < COLUMNS; c++)
        mapped.lane[c] = OUT_MAP(0, mapped.lane[c] PARAMETER_VALUES(g));
    return mapped.all;
#else
    return x;
#endif
}

INLINE void CAT(store_, TARGET)(W(OUT_GIVEN) x, const sink_t *sink, number_t worker, long shift,
                                const geometry_t *g)
{
    const long stride = sink->targets->of[TARGET].stride[0];
    const spot_t spot = find_output(TARGET, sink, worker, g);
    __global OUT_STORAGE *out = (__global OUT_STORAGE *)sink->data[TARGET] + (spot.offset + shift);
    const LANES_W(OUT_STORAGE) result = {CAT(encode_, TARGET)(CAT(map_, TARGET)(x, g))};
#if WIDTH == 1
    *out = result.all;
#else
    const offset_t columns = (offset_t)g->columns - spot.vector * COLUMNS;
    if (COLUMNS == WIDTH && stride == 1 && columns >= WIDTH) {
#if ON_CPU
        W(vstore)(result.all, 0, out);
        return;
#else
        if ((size_t)out % sizeof result.all == 0) {
            *(__global W(OUT_STORAGE) *)out = result.all;
            return;
        }
#endif
    }
    UNROLLED for (int c = 0; c < COLUMNS; c++)
        if (c < columns)
            out[c * stride] = result.lane[c];
#endif
}
