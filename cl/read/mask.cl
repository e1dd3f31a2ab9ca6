/* Evaluates the caller's mask, and has what channel.cl needs to evaluate maps. Both are scalar code,
 * which a CPU's compiler makes into vectors again. They are kept from the components that lie beside
 * the slices. */
/* Needs: COLUMNS, EACH_INPUT, HAS_WHERE, MASKS, PARAMETER_VALUES, ROWS, VECTOR. */

#define ELEMENT_PARAMETER(i) element_##i x##i,
#define VECTOR_PARAMETER(i) vector_##i x##i,
#define VARIABLE(i) x##i,
#define ARGUMENT(i) , x##i
#define OPEN_VECTOR(i) const union { vector_##i all; element_##i at[VECTOR]; } components##i = {x##i};
#define COMPONENT(i) components##i.at[j],

INLINE bool is_chosen(EACH_INPUT(ELEMENT_PARAMETER) const geometry_t *g)
{
#if HAS_WHERE
    return foldcl_where(0 EACH_INPUT(ARGUMENT) PARAMETER_VALUES(g));
#else
    return true;
#endif
}

INLINE void put_mask(EACH_INPUT(VECTOR_PARAMETER) block_t *b, int v, const geometry_t *g)
{
#if MASKS
    EACH_INPUT(OPEN_VECTOR)
    const COMPONENTS_V(int) in_run = {present(b, v)};
    COMPONENTS_V(int) to = {0};
    UNROLLED for (int j = 0; j < CALLS(ROWS * COLUMNS); j++)
        if (in_run.at[j] && j % COLUMNS < b->columns)
            to.at[j] = is_chosen(EACH_INPUT(COMPONENT) g) ? (VECTOR > 1 ? -1 : 1) : 0;
    b->chosen[v] = to.all;
#endif
}
