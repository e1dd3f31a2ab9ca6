/* Spares radix select its passes over a long row. A sample gives an entry that very likely has a few
 * more than k above it, and one read gathers those. If they are too few or too many, the passes run
 * after all, so the sample cannot change a result. */
/* Needs: VALUE. */

/* Lists the peaks of a sample. The row is cut into equal strata, and a work-item keeps the best of one
 * element from each of `span` of those. Neighbouring strata go to different work-items. */
__kernel void sample_peaks(TOPK_PARAMETERS)
{
    const geometry_t copy = geometry, *g = &copy; /* see core/parameters.cl */
    const ulong job = grid.first_batch * get_local_size(0) + get_global_id(0);
    if (grid.rounds == 0 || job >= g->workers * lists.to_width)
        return;
    const ulong stratum = g->length / (lists.to_width * lists.span);
    const cursor_t c = find_block(find_input(job / lists.to_width, g, table), tile_in_first_run(0, g), 0, g);
    entry_t peak = NO_ENTRY;
    ulong number = job % lists.to_width;
    _Pragma("unroll 8") for (uint i = 0; i < lists.span; i++, number += lists.to_width) {
        const offset_t row = number * stratum + mul_hi(scramble(number), stratum);
        VALUE x = 0;
        const bool chosen = read_element(&x, INPUTS_OF_KERNEL, &c, row, g);
        peak = higher(peak, chosen ? make_entry(key_of(x), index_at(&c, row, g)) : NO_ENTRY);
    }
    ((__global entry_t *)scratch)[lists.to + job] = peak;
}

/* Gathers all that reach the last of the sample's best. */
__kernel void sift_row(TOPK_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    const geometry_t copy = geometry; /* see core/parameters.cl */
    const ulong row = grid.first_batch + get_group_id(0);
    __global radix_t *radix = row_radix(scratch, &grid);
    const entry_t last = ((const __global entry_t *)scratch)[lists.from + (row + 1) * lists.from_width - 1];
    if (!gather_split(last, &radix->sifted, INPUTS_OF_KERNEL, scratch, table, &grid, &lists, &copy))
        atomic_xchg(&radix->spilt, 1);
}
