/* Makes an element's result by the caller's `then`.
 *
 * This file, softmax.cl and norms.cl each define:
 *   terms_t             what a worker needs of its slices, to make their results
 *   terms_of_state()    finds those from the slices' state
 *   terms_of_block()    only in a named form: finds them from the blocks of a team that holds the
 *                       slices whole. Every work-item of the group calls it.
 *   make_results()      fills in the parts of the results of one vector of a block
 *   NOTHING             the result of an element that is in no slice */
/* Needs: COLUMNS, EACH_INPUT, EACH_OUTPUT, OUT_FROM, PARAMETER_VALUES, ROWS, THEN_PARTS, VECTOR. */

#define NOTHING 0

#define DECLARE_FED(n, other) fed_##n r##n[COLUMNS];
#define FEED(n, other) feed_##n(terms->r##n, all->slot##n, all->slot##other, length, g);
#define FED_COMPONENT(n, other) , terms->r##n[j % COLUMNS]
#define OPEN_INPUT(i) const union { vector_##i all; element_##i at[VECTOR]; } components##i = {b->input##i[v]};
#define INPUT_COMPONENT(i) , components##i.at[j]

typedef struct {
    EACH_OUTPUT(DECLARE_FED)
} terms_t;

INLINE void terms_of_state(terms_t *terms, const fold_t *all, long length, const geometry_t *g)
{
    EACH_OUTPUT(FEED)
}

/* As a map, it is kept from the components that lie beside the slices. */
INLINE void make_results(V(OUT_FROM) parts[2], const terms_t *terms, const block_t *b, int v, const geometry_t *g)
{
    EACH_INPUT(OPEN_INPUT)
    const COMPONENTS_V(int) exists = {present(b, v)};
    COMPONENTS_V(OUT_FROM) real = {0}, imaginary = {0};
    UNROLLED for (int j = 0; j < CALLS(ROWS * COLUMNS); j++) {
        if (!exists.at[j] || j % COLUMNS >= b->columns)
            continue;
#if THEN_PARTS == 2
        const CAT(OUT_FROM, 2) x = foldcl_then(0 EACH_INPUT(INPUT_COMPONENT) EACH_OUTPUT(FED_COMPONENT) PARAMETER_VALUES(g));
        real.at[j] = x.x;
        imaginary.at[j] = x.y;
#else
        real.at[j] = foldcl_then(0 EACH_INPUT(INPUT_COMPONENT) EACH_OUTPUT(FED_COMPONENT) PARAMETER_VALUES(g));
#endif
    }
    parts[0] = real.all;
    parts[1] = imaginary.all;
}
