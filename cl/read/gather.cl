/* Reads any layout, with a scalar load for each component. */
/* Needs: COLUMNS, MAY_REVERSE, ROWS, SRC_STORAGE, VECTOR. */

INLINE RAW FROM(fetch)(input_t in, offset_t at, const source_t *s)
{
    if (VECTOR == 1)
        return (RAW)(ELEMENTS(in)[at]);
    COMPONENTS_V(SRC_STORAGE) x;
    UNROLLED for (int j = 0; j < VECTOR; j++)
        x.at[j] = ELEMENTS(in)[at + FROM(component_at)(j, s)];
    return x.all;
}

INLINE bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *s)
{
    if (VECTOR == 1)
        return true;
    const offset_t down = (ROWS - 1) * (offset_t)s->run_stride, across = (COLUMNS - 1) * (offset_t)s->column_stride;
    if (!MAY_REVERSE)
        return high + down + across <= (offset_t)s->last;
    return low + SMALLER(down, 0) + SMALLER(across, 0) >= (offset_t)s->first &&
           high + LARGER(down, 0) + LARGER(across, 0) <= (offset_t)s->last;
}
