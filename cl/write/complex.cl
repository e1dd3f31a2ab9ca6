/* As result.cl, where the results or the target are complex. It follows parts.cl. */
/* Needs: COLUMNS, OUT_FROM, OUT_GIVEN, OUT_STORAGE, STORED_PARTS, TARGET. */

INLINE void CAT(store_parts_, TARGET)(W(OUT_GIVEN) x, W(OUT_GIVEN) y, const sink_t *sink, number_t worker, long shift,
                                      const geometry_t *g)
{
    W(OUT_FROM) parts[2];
    CAT(map_parts_, TARGET)(parts, x, y, 1, g);
    const COMPONENTS_W(OUT_STORAGE) first = {CAT(encode_, TARGET)(parts[0])}, second = {CAT(encode_, TARGET)(parts[1])};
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
