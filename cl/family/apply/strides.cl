/* Compiles in the strides along the run that are 0 or 1. The offsets within a block are then constants,
 * and an input that is the same all along the run is read once for the block. */
/* Needs: UNIT_STRIDES, ZERO_STRIDES. */

INLINE void fix_strides(geometry_t *g)
{
    FOR_PLACES(i)
        g->source[i].run_stride = UNIT_STRIDES >> i & 1 ? 1 : ZERO_STRIDES >> i & 1 ? 0 : g->source[i].run_stride;
}
