/* Sorts a turn's runs by their cells, one digit after another from the lowest, and keeps their order
 * otherwise. An entry is a cell and the number of a run's state. `step` counts the digits. */
/* Needs: LIST, UNROLL. */

OUTLINE void list_tile(ulong job, __global uchar *scratch, input_t in, table_t table, constants_t constants, const bins_t bins,
                       const geometry_t g)
{
    /* Jobs follow memory, as cells do. */
    const bool slices_are_inner = bins.bin_step > 1;
    const ulong number = bins.first_job + job, inner = slices_are_inner ? g.workers : g.tiles, outer = number / inner;
    const number_t slice = slices_are_inner ? number - outer * inner : outer;
    const number_t tile = slices_are_inner ? outer : number - outer * inner;
    edges_t edges;
    open_edges(&edges, constants, &bins);
    taker_t taker = {RUN_CELLS + job * UNROLL, RUN_STATES + job, slice, &edges, &bins};
    take_tile(&taker, in, find_input(slice, &g, table), find_tile(tile, &g, table), 0, &g);
}

__kernel void list_runs(BINS_PARAMETERS)
{
    FOR_JOBS(job, bins.jobs)
        list_tile(job, scratch, INPUTS_OF_KERNEL, table, constants, bins, geometry);
}

/* The last area has the length of the list, a total for each digit, and then each digit's count in every
 * stretch. */
#define LISTED (AREA(uint, 3)[0])
#define DIGITS (bins.jobs ? 1u << bins.digit_bits : 0)
#define TOTALS (AREA(uint, 3) + 1)
#define STRETCHES (((uint)bins.jobs * UNROLL + STRETCH - 1) / STRETCH)
#define COUNTS_OF(digit) (TOTALS + DIGITS + (digit) * STRETCHES)

INLINE uint length_of_list(__global uchar *scratch, const bins_t bins)
{
    return bins.step ? LISTED : (uint)bins.jobs * UNROLL;
}

/* The first digit's pass also drops the elements that end no run. */
INLINE uint2 read_entry(uint at, uint end, __global uchar *scratch, const bins_t bins)
{
    return at >= end ? (uint2)NO_BIN : bins.step ? LIST(bins.step - 1)[at] : (uint2)(RUN_CELLS[at], at % UNROLL * (uint)bins.jobs + at / UNROLL);
}

INLINE uint digit_of(uint2 entry, const bins_t bins)
{
    return entry.x >> bins.step * bins.digit_bits & (DIGITS - 1);
}

/* The sum of x over the group's earlier work-items. */
INLINE uint sum_of_earlier(uint x, __local uint *words, bool is_busy)
{
    if (is_busy)
        words[get_local_id(0)] = x;
    meet();
    uint sum = 0;
    for (uint i = 0; is_busy && i < get_local_id(0); i++)
        sum += words[i];
    return sum;
}

__kernel void count_digits(BINS_PARAMETERS)
{
    __local uint *counts = (__local uint *)room;
    const uint stretch = grid.first_batch + get_group_id(0), begin = stretch * STRETCH;
    const uint end = min(length_of_list(scratch, bins), begin + STRETCH), digits = begin < end ? DIGITS : 0;
    FOR_SHARE(digit, digits)
        counts[digit] = 0;
    meet();
    _Pragma("unroll 1") for (uint at = begin + get_local_id(0); at < end; at += 4 * get_local_size(0)) {
        uint2 entry[4];
        UNROLLED for (int i = 0; i < 4; i++)
            entry[i] = read_entry(at + i * get_local_size(0), end, scratch, bins);
        UNROLLED for (int i = 0; i < 4; i++)
            if (entry[i].x != NO_BIN)
                atomic_inc(&counts[digit_of(entry[i], bins)]);
    }
    meet();
    FOR_SHARE(digit, digits)
        COUNTS_OF(digit)[stretch] = counts[digit];
}

/* A group turns one digit's counts into those of all earlier stretches. */
__kernel void add_up_digits(BINS_PARAMETERS)
{
    const uint digit = grid.first_batch + get_group_id(0), item = get_local_id(0), items = get_local_size(0);
    const uint stretches = (length_of_list(scratch, bins) + STRETCH - 1) / STRETCH, share = (stretches + items - 1) / items;
    const uint begin = min(item * share, stretches), end = min(begin + share, stretches);
    __global uint *counts = COUNTS_OF(digit);
    uint sum = 0;
    for (uint at = begin; at < end; at++)
        sum += counts[at];
    sum = sum_of_earlier(sum, (__local uint *)room, DIGITS);
    for (uint at = begin; at < end; at++) {
        const uint count = counts[at];
        counts[at] = sum;
        sum += count;
    }
    if (DIGITS && item == items - 1)
        TOTALS[digit] = sum;
}

/* A group has at most 32 work-items. Those with the same digit set their bits in one word, from which
 * each learns how many come before it. */
__kernel void move_entries(BINS_PARAMETERS)
{
    __local uint *next = (__local uint *)room, *peers = next + DIGITS;
    const uint stretch = grid.first_batch + get_group_id(0), begin = stretch * STRETCH;
    const uint end = min(length_of_list(scratch, bins), begin + STRETCH), digits = begin < end ? DIGITS : 0;
    const uint item = get_local_id(0), items = get_local_size(0), share = (digits + items - 1) / items;
    const uint first = min(item * share, digits), last = min(first + share, digits);
    uint sum = 0;
    for (uint digit = first; digit < last; digit++)
        sum += TOTALS[digit];
    sum = sum_of_earlier(sum, peers + digits, digits);
    for (uint digit = first; digit < last; digit++) {
        next[digit] = sum + COUNTS_OF(digit)[stretch];
        peers[digit] = 0;
        sum += TOTALS[digit];
    }
    if (digits && bins.step == 0 && stretch == 0 && item == items - 1)
        LISTED = sum;
    meet();
    uint2 ahead = read_entry(begin + item, end, scratch, bins);
    _Pragma("unroll 1") for (uint at = begin; at < end; at += items) {
        const uint2 entry = ahead;
        ahead = read_entry(at + items + item, end, scratch, bins);
        const uint digit = digit_of(entry, bins);
        if (entry.x != NO_BIN)
            atomic_or(&peers[digit], 1u << item);
        meet();
        const uint same = peers[digit], place = next[digit] + popcount(same & ((1u << item) - 1));
        meet();
        if (entry.x != NO_BIN)
            LIST(bins.step)[place] = entry;
        if (entry.x != NO_BIN && same >> item == 1) {
            next[digit] = place + 1;
            peers[digit] = 0;
        }
        meet();
    }
}
