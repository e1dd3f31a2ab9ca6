/* Reads an input that is broadcast along the inner part of a joined axis, as a channel's weight is
 * along its pixels. Offsets count each repeat: with 3 repeats, those from 0 to 5 hold a, a, a, b, b, b.
 * A vector holds at most COVERS different elements. If that is 1 or 2, its offsets are consecutive. */
/* Needs: COLUMNS, COVERS, SRC_STORAGE, VECTOR. */

/* The element at an offset, counted from the view's first. */
INLINE uint FROM(element_number)(offset_t at, const source_t *s)
{
    const uint repeats = REPEATS_OF(s), twice = 2 * (uint)LARGER(at - FIRST_OF(s), (offset_t)0);
    return mul_hi(twice, REPEATS_MAGIC_OF(s)) >> (32 - clz(repeats - 1));
}

INLINE SRC_STORAGE FROM(numbered)(input_t in, uint number, const source_t *s)
{
    return ELEMENTS(in)[min(number + FIRST_OF(s), (uint)s->last)];
}

INLINE RAW FROM(fetch)(input_t in, offset_t at, const source_t *s)
{
    const uint first = FROM(element_number)(at, s);
#if COVERS == 1 || VECTOR == 1
    return (RAW)FROM(numbered)(in, first, s);
#else
    COMPONENTS_V(SRC_STORAGE) x;
#if COVERS == 2
    const int before_next = (first + 1) * REPEATS_OF(s) - (uint)(at - FIRST_OF(s));
    const SRC_STORAGE a = FROM(numbered)(in, first, s), b = FROM(numbered)(in, first + 1, s);
    UNROLLED for (int j = 0; j < VECTOR; j++)
        x.at[j] = j < before_next ? a : b;
#else
    UNROLLED for (int j = 0; j < VECTOR; j++)
        x.at[j] = FROM(numbered)(in, FROM(element_number)(at + j % COLUMNS + j / COLUMNS * (offset_t)s->run_stride, s), s);
#endif
    return x.all;
#endif
}

INLINE bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *s)
{
    return true;
}
