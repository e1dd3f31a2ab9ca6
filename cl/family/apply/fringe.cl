/* Lets a team hold a row of any length in aligned vectors. The elements before and after those are its
 * fringe. Each lane takes up to FRINGE of them, one by one, as the last vector of its block.
 *
 * With vectors of 4, a row of 16 that starts one element before an aligned address has 3 whole vectors,
 * from element 1 on. Its fringe is elements 0, 13, 14 and 15. Wherever a row of 16 starts, it has
 * 3 vectors and a fringe of 4. The fringe also takes a MARGIN at each end, if some reader reaches beyond
 * its vectors. */
/* Needs: EACH_INPUT, FRINGE, LANES_LOG2, LEAD, MARGIN, ROWS, VECTOR. */

INLINE uint whole_vectors(const geometry_t *g)
{
    return ((uint)g->run_length - (FRINGE ? 2 * MARGIN + ROWS - 1 : 0)) / ROWS;
}

/* The elements before the first whole vector. */
INLINE int head_of(place_t input)
{
    return FRINGE ? (-input.of[LEAD] & (VECTOR - 1)) + MARGIN : 0;
}

/* Beyond the run, if the lane has no such element. */
INLINE int fringe_row(const cursor_t *c, int j, const geometry_t *g)
{
    const int number = (uint)(c->row - c->head) / ROWS + (j << LANES_LOG2);
    return number < c->head ? number : number + whole_vectors(g) * ROWS;
}

#define FOR_FRINGE(j, c, g) UNROLLED for (int j = 0; j < FRINGE; j++) if (fringe_row(c, j, g) < (int)(g)->run_length)

INLINE int fringe_size(const cursor_t *c, const geometry_t *g)
{
    int size = 0;
    FOR_FRINGE(j, c, g)
        size++;
    return size;
}

#define READ_FRINGE(i)                                                                    \
    INLINE vector_##i read_fringe_##i(input_t in, const cursor_t *c, const geometry_t *g) \
    {                                                                                     \
        union { vector_##i all; element_##i at[VECTOR]; } x = {0};                        \
        FOR_FRINGE(j, c, g)                                                               \
            x.at[j] = read_element_##i(in, c, fringe_row(c, j, g), g);                    \
        return x.all;                                                                     \
    }
EACH_INPUT(READ_FRINGE)

INLINE void store_fringe(const results_t *results, const cursor_t *c, const sink_t *sink, const geometry_t *g)
{
    FOR_FRINGE(j, c, g)
        store_element_0(results->part, j, offset_in_0(c, fringe_row(c, j, g), sink, g), sink);
}
