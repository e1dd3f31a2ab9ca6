/* Scatters a block by taking each element into its state at once. */
/* Needs: no defines. */

typedef int scatter_t;

INLINE void start_scatter(scatter_t *s, own_table_t own) {}

INLINE void scatter(scatter_t *s, own_table_t own, const uint *bin, const block_t *b)
{
    take_singly(own, bin, b);
}

INLINE void end_scatter(scatter_t *s, own_table_t own) {}
