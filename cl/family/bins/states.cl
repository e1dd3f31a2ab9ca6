/* What the methods share that keep operators' own states. A vector is one element here. */
/* Needs: EACH_ARRAY, INDEX, ROLLS_ELEMENTS, UNROLL. */

#define MOVE_ELEMENT(type, name) one->name[0] = b->name[v];

/* Leaves a block only its first element, which takes part. */
INLINE void keep_first(block_t *b)
{
    b->chosen[0] = 1;
    b->vectors = 1;
    b->columns = 1;
}

/* Makes a block of one of another's elements. */
INLINE void single_out(block_t *one, const block_t *b, int v)
{
    *one = *b;
    EACH_ARRAY(MOVE_ELEMENT)
    keep_first(one);
    one->index = (UNSIGNED(INDEX))b->index + v * (UNSIGNED(INDEX))b->vector_weight;
}

/* Finds the bins of all UNROLL places as any_bin_of does, and tells whether they are the same. */
INLINE bool find_bins(uint *bin, const block_t *b, const edges_t *edges, const bins_t *bins)
{
    uint differ = 0;
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        bin[v] = HAS_VECTOR(b, v) ? any_bin_at(b, v, 0, edges, bins) : NO_BIN;
        differ |= bin[v] ^ bin[0];
    }
    return !differ;
}

/* A heavy operator's code would take long to build for each element. */
#if ROLLS_ELEMENTS
#define FOR_ELEMENTS(v) _Pragma("unroll 1") for (int v = 0; v < UNROLL; v++)
#else
#define FOR_ELEMENTS(v) UNROLLED for (int v = 0; v < CALLS(UNROLL); v++)
#endif

/* `step` is the number of tables. */
__kernel void clear_states(BINS_PARAMETERS)
{
    FOR_JOBS(job, (ulong)bins.cells * bins.step)
        ((__global fold_t *)scratch)[job] = fold_identity();
}

/* Scratch starts with `step` tables, each of which has a state for every cell. */
INLINE void collect(fold_t *state, uint cell, const __global uchar *scratch, const bins_t *bins)
{
    load_state(state, (const __global fold_t *)scratch + cell);
    take_splits(state, (const __global fold_t *)scratch + cell, 1, bins->step, 1, bins->cells);
}
