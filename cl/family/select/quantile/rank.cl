/* The ranks that narrow.cl looks for: that of a q, or those that bracket it in a sample. */
/* Needs: SAMPLES. */

/* In a sample of `count`, bound 2n lies below q number n, and bound 2n + 1 above it. The rank may be
 * outside the sample. */
INLINE long bound_rank(count_t count, uint bound, table_t table, const select_t *s)
{
    const long rank = scaled_by(table[s->q_at + bound / 2], count).rank;
    const long margin = BRACKET_SIGMAS * sqrt((float)rank * (count - rank) / count) + BRACKET_RANKS;
    return bound % 2 ? rank + margin : rank - margin;
}

INLINE count_t first_rank(count_t count, uint number, table_t table, const select_t *s)
{
    return SAMPLES ? clamp(bound_rank(count, number, table, s), 0l, (long)count - 1)
                   : position_of(count, number, table, s).rank;
}
