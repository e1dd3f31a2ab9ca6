/* Radix select, for k too large to hold. Each pass counts one digit of the entries that share the digits
 * found so far; the index's digits follow the key's and are needed only for ties. It stops once few more
 * than k entries are at or above the result. Those are then gathered, in any order, to be sorted. A group
 * serves one row or split. */
/* Needs: INDEX, LAST_INDEX, MASKS, UNROLL, VALUE, VECTOR. */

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
        radix->done = radix->gathered = radix->sifted = radix->spilt = radix->is_whole = 0;
    }
}

INLINE void count_digit(__local uint *counts, ulong word, const lists_t *lists)
{
    __local uint *count = counts + ((uint)(word >> lists->digit_shift) & ((1u << lists->digit_bits) - 1));
    if (get_local_size(0) == 1)
        ++*count;
    else
        atomic_inc(count);
}

/* The first pass counts every element, and so fetches none again but the hits that this gives. */
IN_TEAM hits_t count_block(__local uint *counts, cursor_t *cursor, input_t in, place_t input, number_t number, uint lane,
                           const lists_t *lists, const geometry_t *g)
{
    keyed_t keys;
    read_keys(&keys, in, input, number, lane, true, g);
    UNROLLED for (int i = 0; i < UNROLL * VECTOR; i++) {
        const COMPONENTS_V(VALUE) x = {keys.block.x[i / VECTOR]};
        const COMPONENTS_V(int) wanted = {chosen(&keys.block, i / VECTOR)};
        if (i / VECTOR < keys.block.vectors && (!MASKS || wanted.at[i % VECTOR]))
            count_digit(counts, as_unsigned(key_of(x.at[i % VECTOR])), lists);
    }
    *cursor = keys.cursor;
    return keys.unread;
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
        hits_t hits = key_mask ? read_hits(&c, in, input, number, lane, true, entry_key(join_words(key, 0)), NO_ENTRY, g)
                               : count_block(counts, &c, in, input, number, lane, &lists, g);
        for (; hits; hits &= hits - 1) {
            const entry_t e = first_hit(hits, in, &c, g);
            if (is_missing(e) || ((key_word(e) ^ key) & key_mask) | ((order_word(e) ^ order) & order_mask))
                continue;
            count_digit(counts, lists.digit_of_index ? order_word(e) : key_word(e), &lists);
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
    if (radix->done || is_sifted(radix, &lists))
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
    /* Totals are added up within each 16, and then over those. */
    for (uint i = lane & ~15u; i < lane; i++)
        above += totals[i];
    MEET(CLK_LOCAL_MEM_FENCE);
    if (lane % 16 == 15)
        totals[lane] = above + mine;
    MEET(CLK_LOCAL_MEM_FENCE);
    for (uint i = 15; i < (lane & ~15u); i += 16)
        above += totals[i];
    if (above < wanted && wanted <= above + mine) {
        for (; above + count_in(radix, bin) < wanted; bin--)
            above += count_in(radix, bin);
        const ulong mask = ((1ul << lists.digit_bits) - 1) << lists.digit_shift;
        *(lists.digit_of_index ? &radix->order : &radix->key) |= (ulong)bin << lists.digit_shift;
        *(lists.digit_of_index ? &radix->order_mask : &radix->key_mask) |= mask;
        radix->wanted = wanted - above;
        radix->done = count_in(radix, bin) - (wanted - above) <= lists.span;
    }
    MEET(CLK_GLOBAL_MEM_FENCE);
    clear_counts(radix);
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
