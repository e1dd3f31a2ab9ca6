/* The ranks that narrow.cl looks for: that of a q, or those that bracket it in a sample. */
/* Needs: SAMPLES. */

INLINE count_t first_rank(count_t count, uint number, table_t table, const select_t *s)
{
#if SAMPLES
    return clamp(bound_rank(count, number, BRACKET_SIGMAS, table, s), 0l, (long)count - 1);
#else
    return position_of(count, number, table, s).rank;
#endif
}
