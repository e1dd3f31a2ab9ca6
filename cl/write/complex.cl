/* As result.cl, where the results or the target are complex. Either may have only a real part. */
/* Needs: COLUMNS, GIVEN_PARTS, OUT_FROM, OUT_GIVEN, OUT_MAP, OUT_STORAGE, PARAMETER_VALUES,
 * STORED_PARTS, TARGET. */

#undef IN_PARTS
#if GIVEN_PARTS == 2
#define IN_PARTS(real, imaginary) (CAT(OUT_FROM, 2))(real, imaginary)
#else
#define IN_PARTS(real, imaginary) real
#endif

INLINE void CAT(store_parts_, TARGET)(W(OUT_GIVEN) x, W(OUT_GIVEN) y, const sink_t *sink, number_t worker, long shift,
                                      const geometry_t *g)
{
    COMPONENTS_W(OUT_FROM) real = {CONVERT(W(OUT_FROM), x)}, imaginary = {CONVERT(W(OUT_FROM), y)};
#ifdef OUT_MAP
    UNROLLED for (int c = 0; c < CALLS(COLUMNS); c++) {
        const CAT(OUT_FROM, 2) mapped = OUT_MAP(0, IN_PARTS(real.at[c], imaginary.at[c]) PARAMETER_VALUES(g));
        real.at[c] = mapped.x;
        imaginary.at[c] = mapped.y;
    }
#endif
    const COMPONENTS_W(OUT_STORAGE) first = {CAT(encode_, TARGET)(real.all)}, second = {CAT(encode_, TARGET)(imaginary.all)};
    const long stride = sink->targets->of[TARGET].stride[0] * STORED_PARTS;
    const spot_t spot = find_output(TARGET, sink, worker, g);
    __global OUT_STORAGE *out = (__global OUT_STORAGE *)sink->data[TARGET] + (spot.offset + shift) * STORED_PARTS;
    const offset_t columns = (offset_t)g->columns - spot.coordinate * COLUMNS;
    UNROLLED for (int c = 0; c < COLUMNS; c++) {
        if (c > 0 && c >= columns)
            continue;
#if STORED_PARTS == 2
        *(__global CAT(OUT_STORAGE, 2) *)(out + c * stride) = (CAT(OUT_STORAGE, 2))(first.at[c], second.at[c]);
#else
        out[c * stride] = first.at[c];
#endif
    }
}

INLINE void CAT(store_, TARGET)(W(OUT_GIVEN) x, const sink_t *sink, number_t worker, long shift, const geometry_t *g)
{
    CAT(store_parts_, TARGET)(x, 0, sink, worker, shift, g);
}
