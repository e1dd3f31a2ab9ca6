/* Converts results from OUT_FROM to one target's type, and stores them.
 * Compiled once per target. Integers wrap into narrower integers; reals are
 * truncated and saturate, and NaN becomes 0. */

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

INLINE void CAT(store_, TARGET)(W(OUT_FROM) x, const sink_t *sink, number_t worker, long shift,
                                const geometry_t *g)
{
    const target_t *target = &sink->targets->of[TARGET];
    const long stride = target->stride[0];
    const spot_t spot = find_worker(worker, stride * COLUMNS, target->stride[1],
                                    AXIS_WORDS + TARGET, g, sink->table);
    __global OUT_STORAGE *out =
        (__global OUT_STORAGE *)sink->data[TARGET] + (target->offset + spot.offset + shift);
    const LANES_W(OUT_STORAGE) result = {CAT(encode_, TARGET)(x)};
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
