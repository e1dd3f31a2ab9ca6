/* For a target of reals that are narrower than f32, which are rounded from one. A result that f32
 * cannot hold goes to whichever neighbour has an odd last bit. That is never a tie in the narrow
 * type, so the two roundings together are as one. */
/* Needs: OUT_FROM, TARGET. */

INLINE OUT(float) CAT(to_odd_float_, TARGET)(OUT(OUT_FROM) x)
{
#if !IS_REAL(OUT_FROM)
    /* POCL's abs takes the least integer not to occur. */
    const OUT(UNSIGNED(OUT_FROM)) bits = BITCAST(OUT(UNSIGNED(OUT_FROM)), x), one = 1;
    const OUT(UNSIGNED(OUT_FROM)) size = x < (OUT_FROM)0 ? -bits : bits;
    const OUT(UNSIGNED(OUT_FROM)) last = one << (BITS(OUT_FROM) - clz(size >> 24)), lost = size & (last - 1);
    const OUT(float) odd = CONVERT(OUT(float), lost != 0 ? (size - lost) | last : size);
    return PICK_OUT(float, x < (OUT_FROM)0, -odd, odd);
#elif BITS(OUT_FROM) == 64
    const OUT(float) nearest = CONVERT(OUT(float), x);
    const OUT(double) back = CONVERT(OUT(double), nearest);
    const OUT(uint) towards_zero = BITCAST(OUT(uint), nearest) - PICK_OUT(uint, fabs(back) > fabs(x), 1, 0);
    return BITCAST(OUT(float), towards_zero | PICK_OUT(uint, back != x, 1, 0));
#else
    return x;
#endif
}
