/* Makes the same vector of every input into one of values, through the map if there is one. */
/* Needs: COLUMNS, EACH_INPUT, MAPS, PARAMETER_VALUES, ROWS, VALUE, VECTOR. */

#define ELEMENT_PARAMETER(i) element_##i x##i,
#define VECTOR_PARAMETER(i) vector_##i x##i,
#define ARGUMENT(i) , x##i

INLINE VALUE element_of(EACH_INPUT(ELEMENT_PARAMETER) const geometry_t *g)
{
#if MAPS
    return foldcl_map(0 EACH_INPUT(ARGUMENT) PARAMETER_VALUES(g));
#else
    return x0;
#endif
}

/* A map is scalar code, which a CPU's compiler makes into vectors again. It is
 * kept from the components that lie beside the slices. */
#define OPEN_VECTOR(i) const union { vector_##i all; element_##i at[VECTOR]; } components##i = {x##i};
#define COMPONENT(i) components##i.at[j],

INLINE value_v vector_of(EACH_INPUT(VECTOR_PARAMETER) const block_t *b, int v, const geometry_t *g)
{
#if MAPS
    EACH_INPUT(OPEN_VECTOR)
    const COMPONENTS_V(int) in_run = {present(b, v)};
    COMPONENTS_V(VALUE) to = {0};
    UNROLLED for (int j = 0; j < CALLS(ROWS * COLUMNS); j++)
        if (in_run.at[j] && j % COLUMNS < b->columns)
            to.at[j] = element_of(EACH_INPUT(COMPONENT) g);
    return to.all;
#else
    return x0;
#endif
}

/* Vector v of the arrays that a block is read into. */
#define NTH_VECTOR(i) vectors##i[v],
