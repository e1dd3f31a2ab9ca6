/* Draws a sample of a slice, and says where in it a q is very likely to lie. */
/* Needs: ONE_RUN, ORD, VALUE. */

INLINE ORD draw_ord(uint number, input_t in, const span_t *span, table_t table, const geometry_t *g)
{
    const ulong drawn = scramble(number);
    /* Any tile stands for its run, since all runs have as many. */
    const tile_t tile = find_tile(ONE_RUN ? 0 : mul_hi(rotate(drawn, 32ul), g->tiles), g, table);
    const cursor_t c = find_block(span->input, tile, 0, g);
    VALUE x = 0;
    const bool chosen = read_element(&x, in, &c, mul_hi(drawn, (ulong)g->run_length), g);
    census_t census;
    start_census(&census);
    const COMPONENTS_V(ORD) ord = {ords_of((value_v)x, (V(int))chosen != 0, false, &census)};
    return ord.at[0];
}

/* In a sample of `count`, bound 2n lies below q number n, and bound 2n + 1 above it. The rank may be
 * outside the sample. */
INLINE long bound_rank(count_t count, uint bound, float sigmas, table_t table, const select_t *s)
{
    const long rank = scaled_by(table[s->q_at + bound / 2], count).rank;
    const long margin = sigmas * sqrt((float)rank * (count - rank) / count) + BRACKET_RANKS;
    return bound % 2 ? rank + margin : rank - margin;
}
