/* The usual block: its vectors lie along a run, with those of the team's other lanes between. */
/* Needs: UNROLL, WHOLE_SLICES. */

INLINE void FROM(read_vectors)(FROM(vector) x[UNROLL], RAW raw[UNROLL], input_t in, const cursor_t *c,
                               int vectors, const geometry_t *g)
{
    if (WHOLE_SLICES)
        FROM(fetch_slices)(raw, in, c, g);
    else
        FROM(fetch_whole)(raw, in, c, vectors, g);
    UNROLLED for (int v = 0; v < UNROLL; v++)
        x[v] = FROM(decode)(raw[v]);
}
