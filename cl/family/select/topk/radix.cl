/* Radix select, for k too large to hold. Each pass counts one digit of the
 * entries that share the digits found so far; the index's digits follow the
 * key's and are needed only for ties. The k entries at or above the result are
 * then gathered, in any order, to be sorted. A group serves one row or split. */
/* Needs: INDEX, LAST_INDEX. */

INLINE __global radix_t *row_radix(__global uchar *scratch, const grid_t *grid)
{
    return (__global radix_t *)scratch + (grid->first_batch + get_group_id(0));
}

INLINE void clear_counts(__global radix_t *radix)
{
    for (uint bin = get_local_id(0); bin < RADIX_BINS; bin += get_local_size(0))
        radix->low[bin] = radix->high[bin] = 0;
}

INLINE ulong count_in(const __global radix_t *radix, uint bin)
{
    return (ulong)radix->high[bin] << 32 | radix->low[bin];
}

__kernel void radix_start(TOPK_PARAMETERS)
{
    __global radix_t *radix = row_radix(scratch, &grid);
    clear_counts(radix);
    if (get_local_id(0) == 0) {
        radix->key = radix->key_mask = radix->order_mask = 0;
        /* Above the row's length, an index has no bits to count. */
        radix->order = LAST_INDEX ? 0 : (UNSIGNED(INDEX))(~0ul << (64 - clz((ulong)geometry.length)));
        radix->wanted = lists.k;
        radix->done = radix->gathered = radix->sifted = radix->spilt = 0;
    }
}

__kernel void radix_count(TOPK_PARAMETERS)
{
    const geometry_t copy = geometry, *g = &copy; /* see core/parameters.cl */
    __global radix_t *radix = row_radix(scratch, &grid);
    if (radix->done || is_sifted(radix, &lists))
        return;
    __local uint *counts = (__local uint *)room;
    const uint lane = get_local_id(0), lanes = get_local_size(0);
    const ulong key = radix->key, key_mask = radix->key_mask;
    const ulong order = radix->order, order_mask = radix->order_mask;
    const input_t in = INPUTS_OF_KERNEL;
    const place_t input = find_input(grid.first_batch + get_group_id(0), g, table);
    const range_t range = tiles_of(split_of(&grid), &grid, g);

    for (uint bin = lane; bin < RADIX_BINS; bin += lanes)
        counts[bin] = 0;
    MEET(CLK_LOCAL_MEM_FENCE);
    for (number_t number = range.begin; number < range.end; number++) {
        cursor_t c;
        hits_t hits = read_hits(&c, in, input, number, lane, true, entry_key(join_words(key, 0)), NO_ENTRY, g);
        for (; hits; hits &= hits - 1) {
            const entry_t e = first_hit(hits, in, &c, g);
            if (is_missing(e) || ((key_word(e) ^ key) & key_mask) | ((order_word(e) ^ order) & order_mask))
                continue;
            const ulong word = lists.digit_of_index ? order_word(e) : key_word(e);
            const uint bin = (uint)(word >> lists.digit_shift) & ((1u << lists.digit_bits) - 1);
            if (lanes == 1)
                counts[bin]++;
            else
                atomic_inc(&counts[bin]);
        }
    }
    MEET(CLK_LOCAL_MEM_FENCE);
    for (uint bin = lane; bin < RADIX_BINS; bin += lanes)
        if (counts[bin] && atomic_add(&radix->low[bin], counts[bin]) > UINT_MAX - counts[bin])
            atomic_inc(&radix->high[bin]);
}

/* Finds the bin that holds the last wanted entry. Each work-item owns a range
 * of bins, the highest first. */
__kernel void radix_choose(TOPK_PARAMETERS)
{
    __global radix_t *radix = row_radix(scratch, &grid);
    if (is_sifted(radix, &lists))
        return;
    const uint lane = get_local_id(0), share = RADIX_BINS / (uint)get_local_size(0);
    const ulong wanted = radix->wanted;
    uint bin = RADIX_BINS - 1 - lane * share;
    ulong mine = 0, above = 0;
    for (uint i = 0; i < share; i++)
        mine += count_in(radix, bin - i);
    __local ulong *totals = (__local ulong *)room;
    totals[lane] = mine;
    MEET(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (uint i = 0; i < lane; i++)
        above += totals[i];
    if (above < wanted && wanted <= above + mine) {
        for (; above + count_in(radix, bin) < wanted; bin--)
            above += count_in(radix, bin);
        const ulong mask = ((1ul << lists.digit_bits) - 1) << lists.digit_shift;
        *(lists.digit_of_index ? &radix->order : &radix->key) |= (ulong)bin << lists.digit_shift;
        *(lists.digit_of_index ? &radix->order_mask : &radix->key_mask) |= mask;
        radix->wanted = wanted - above;
        radix->done = count_in(radix, bin) == wanted - above;
    }
    MEET(CLK_GLOBAL_MEM_FENCE);
    clear_counts(radix);
}

/* Appends the entries that reach `last` to the row's list. False if some did not fit. */
INLINE bool gather_split(entry_t last, __global uint *size, input_t in, __global uchar *scratch, table_t table,
                         const grid_t *grid, const lists_t *lists, const geometry_t *g)
{
    const ulong row = grid->first_batch + get_group_id(0);
    __global entry_t *list = (__global entry_t *)scratch + lists->to + row * lists->to_width;
    const place_t input = find_input(row, g, table);
    const range_t range = tiles_of(split_of(grid), grid, g);
    for (number_t number = range.begin; number < range.end; number++) {
        cursor_t c;
        hits_t hits = read_hits(&c, in, input, number, get_local_id(0), true, LOWEST(KEY), last, g), found = 0;
        for (; hits; hits &= hits - 1) {
            const entry_t e = first_hit(hits, in, &c, g);
            if (!is_missing(e) && !beats(last, e))
                found |= hits & -hits;
        }
        uint place = found ? atomic_add(size, (uint)popcount(found)) : 0;
        if ((ulong)place + popcount(found) > lists->to_width)
            return false;
        for (; found; found &= found - 1)
            list[place++] = first_hit(found, in, &c, g);
    }
    return true;
}

/* A mask may leave fewer than k entries. No digit is then found, and all are gathered. */
__kernel void radix_gather(TOPK_PARAMETERS)
{
    const geometry_t copy = geometry; /* see core/parameters.cl */
    __global radix_t *radix = row_radix(scratch, &grid);
    if (!is_sifted(radix, &lists))
        gather_split(join_words(radix->key, radix->order), &radix->gathered, INPUTS_OF_KERNEL, scratch, table, &grid,
                     &lists, &copy);
}
