/* A block of VECTOR whole rows of UNROLL elements, which lie end to end. It is transposed, so
 * that each row is one component of every vector. */
/* Needs: FETCHES_WORDS, IS_DENSE, ON_CPU, SRC_STORAGE, SRC_VALUE, UNROLL, VECTOR. */

INLINE void FROM(read_vectors)(FROM(vector) x[UNROLL], RAW raw[UNROLL], input_t in, const cursor_t *c,
                               int vectors, const geometry_t *g)
{
    FROM(fetch_slices)(raw, in, c, g);
#if IS_DENSE && ON_CPU && !FETCHES_WORDS
    /* Narrow elements take fewer shuffles before they are widened. */
    COMPONENTS_V(SRC_STORAGE) rows[UNROLL];
    UNROLLED for (int v = 0; v < UNROLL; v++)
        rows[v].all = raw[v];
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        COMPONENTS_V(SRC_STORAGE) column;
        UNROLLED for (int j = 0; j < VECTOR; j++)
            column.at[j] = rows[(j * UNROLL + v) / VECTOR].at[(j * UNROLL + v) % VECTOR];
        x[v] = FROM(decode)(column.all);
    }
#elif IS_DENSE
    COMPONENTS_V(SRC_VALUE) rows[UNROLL];
    UNROLLED for (int v = 0; v < UNROLL; v++)
        rows[v].all = FROM(decode)(raw[v]);
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        COMPONENTS_V(SRC_VALUE) column;
        UNROLLED for (int j = 0; j < VECTOR; j++)
            column.at[j] = rows[(j * UNROLL + v) / VECTOR].at[(j * UNROLL + v) % VECTOR];
        x[v] = column.all;
    }
#else
    UNROLLED for (int v = 0; v < UNROLL; v++)
        x[v] = FROM(decode)(raw[v]);
#endif
}
