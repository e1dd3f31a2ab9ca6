/* The rank that narrow.cl looks for in top-k: the last that is wanted. */
/* Needs: no defines. */

INLINE count_t first_rank(count_t count, uint number, table_t table, const select_t *s)
{
    return min((long)count, s->depth) - 1;
}
