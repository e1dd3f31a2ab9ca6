/* A block is one work-item's share of a tile: up to UNROLL vectors, which
 * neighbouring work-items interleave. Whole vectors need no masks. What is left
 * of a run, a peeled head or a short tail, is read as a block of one vector with
 * a mask, called an edge. In a stage, an edge may have several vectors. */
/* Needs: HAS_WORDS, INDEX, PEELS, ROWS, UNROLL, WHOLE_SLICES. */

typedef struct {
    value_v x[UNROLL];
#if HAS_WORDS
    raw_0 words[UNROLL]; /* the same narrow elements as they lie in memory, in 32-bit words */
#endif
    int vectors;
    bool is_edge; /* a constant wherever a block is used */
    int from, to; /* of an edge: the rows that lie in the run */
    int unmasked; /* and its first vectors that are sure to be whole; a constant */
    int columns;  /* that exist */
    INDEX index, vector_weight, row_weight;
} block_t;

#define FOR_VECTORS(v, block) \
    UNROLLED for (int v = 0; v < UNROLL; v++) if (v == 0 || v < (block)->vectors)

/* Whether the block has all of its slices' elements. A constant. */
INLINE bool holds_slices(const block_t *b)
{
    return WHOLE_SLICES && b->vectors == UNROLL;
}

INLINE bool is_masked(const block_t *b, int v)
{
    return b->is_edge && ROWS > 1 && v >= b->unmasked;
}

/* Which components of a vector hold elements of the run. */
INLINE V(int) present(const block_t *b, int v)
{
    const V(int) rows = v * ROWS + component_rows();
    if (!is_masked(b, v))
        return (V(int))0 == 0;
    return PEELS && v == 0 ? (rows < b->to) & (rows >= b->from) : rows < b->to;
}

/* How many they are in the whole block, for each output. */
INLINE int present_rows(const block_t *b)
{
    return b->is_edge && ROWS > 1 ? b->to - (PEELS ? b->from : 0) : b->vectors * ROWS;
}
