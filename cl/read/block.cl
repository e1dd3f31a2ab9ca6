/* A block is one work-item's share of a tile: up to UNROLL vectors, which
 * neighbouring work-items interleave. Whole vectors need no masks. What is left
 * of a run, a peeled head or a short tail, is read as a block of one vector with
 * a mask, called an edge. In a stage, an edge may have several vectors. */
/* Needs: APPLIES, EACH_ARRAY, EACH_INPUT, FRINGE, HAS_WORDS, INDEX, MASKS, PEELS, ROWS, SURE,
 * UNROLL, WHOLE_SLICES. */

/* A channel is the values that some operators take in: the elements, or those of one map on read.
 * Each has an array, or if it is complex two. The first channel's is x. VALUES and IMAGINARIES name
 * those of the present operator. */
#define DECLARE_ARRAY(type, name) V(type) name[UNROLL];

#define DECLARE_INPUT(i) vector_##i input##i[UNROLL];

typedef struct {
    EACH_ARRAY(DECLARE_ARRAY)
#if APPLIES
    EACH_INPUT(DECLARE_INPUT) /* as they were before any map */
#endif
#if MASKS
    V(int) chosen[UNROLL]; /* the components that are present, and that the caller's mask lets in */
#endif
#if HAS_WORDS
    raw_0 words[UNROLL]; /* the same narrow elements as they lie in memory, in 32-bit words */
#endif
    int vectors;  /* at least SURE, and without any fringe */
    bool is_edge; /* a constant wherever a block is used */
    int from, to; /* of an edge: the rows that lie in the run */
    int unmasked; /* and its first vectors that are sure to be whole; a constant */
    int columns;  /* that exist */
    INDEX index, vector_weight, row_weight;
} block_t;

/* With a FRINGE, every block has its last vector, which holds up to so many elements. */
#define IS_FRINGE(v) (FRINGE && (v) == UNROLL - 1)

#define HAS_VECTOR(block, v) ((v) < SURE || (v) < (block)->vectors || IS_FRINGE(v))
#define FOR_VECTORS(v, block) UNROLLED for (int v = 0; v < UNROLL; v++) if (HAS_VECTOR(block, v))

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
    if (IS_FRINGE(v))
        return (component_rows() < FRINGE) & (rows < b->to);
    return PEELS && v == 0 ? (rows < b->to) & (rows >= b->from) : rows < b->to;
}

/* Those that take part, but for skipped NaN. */
INLINE V(int) chosen(const block_t *b, int v)
{
#if MASKS
    return b->chosen[v];
#else
    return present(b, v);
#endif
}

/* How many are present in the whole block, for each output. Not for a block with a fringe. */
INLINE int present_rows(const block_t *b)
{
    return b->is_edge && ROWS > 1 ? b->to - (PEELS ? b->from : 0) : b->vectors * ROWS;
}
