/* Stores a worker's results in one target, `shift` elements on from its first. */
/* Needs: COLUMNS, ON_CPU, OUT_GIVEN, OUT_STORAGE, TARGET, WIDTH. */

INLINE void CAT(store_, TARGET)(W(OUT_GIVEN) x, const sink_t *sink, number_t worker, long shift,
                                const geometry_t *g)
{
    const long stride = sink->targets->of[TARGET].stride[0];
    const spot_t spot = find_output(TARGET, sink, worker, g);
    __global OUT_STORAGE *out = (__global OUT_STORAGE *)sink->data[TARGET] + (spot.offset + shift);
    const COMPONENTS_W(OUT_STORAGE) result = {CAT(encode_, TARGET)(CAT(map_, TARGET)(x, 1, g))};
#if WIDTH == 1
    *out = result.all;
#else
    const offset_t columns = (offset_t)g->columns - spot.coordinate * COLUMNS;
    if (COLUMNS == WIDTH && stride == 1 && columns >= WIDTH) {
#if ON_CPU
        STORE_LOOSE(W(OUT_STORAGE), WIDTH, result.all, out);
        return;
#else
        if (!g->loose_targets && ((spot.offset + shift) & (WIDTH - 1)) == 0) {
            *(__global W(OUT_STORAGE) *)out = result.all;
            return;
        }
#endif
    }
    if (ON_CPU && COLUMNS < WIDTH && stride == 1 && columns >= COLUMNS) {
        UNROLLED for (int c = 0; c < COLUMNS; c++)
            out[c] = result.at[c];
        return;
    }
    if (ON_CPU && stride == 1) {
        /* The last few, in pieces whose sizes are constants. */
        UNROLLED for (int part = WIDTH / 2; part >= 1; part /= 2) {
            const int done = columns & -2 * part;
            if (columns & part)
                UNROLLED for (int c = 0; c < part; c++)
                    out[done + c] = result.at[done + c];
        }
        return;
    }
    UNROLLED for (int c = 0; c < COLUMNS; c++)
        if (c < columns)
            out[c * stride] = result.at[c];
#endif
}
