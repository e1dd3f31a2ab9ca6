/* The kernel for histograms of dense 1-byte elements, with CHANNELS slices interleaved. It counts each
 * value as it lies in memory, and looks for that value's bin only at the end.
 *
 * A value has COPIES counts, one in each bank of local memory. CHANNELS neighbouring work-items share as
 * many of those, and are always at different channels. So a subgroup's atomics do not wait for each other. */
/* Needs: CHANNELS, COPIES, ITEMS. */

#define TUPLES (COPIES / CHANNELS)

/* The work-items that are left over would have to share counts, so they read no tiles. */
#define READERS (ITEMS / COPIES * TUPLES * CHANNELS)
#define LOADS_AT_ONCE 4

INLINE uint column_of(uint channel)
{
    return get_local_id(0) % COPIES / CHANNELS % TUPLES * CHANNELS + channel % CHANNELS;
}

__kernel void count_bytes(BINS_PARAMETERS)
{
    const geometry_t g = geometry;
    const bins_t copy = bins;
    __local uint *counts = (__local uint *)room;
    const uint item = get_local_id(0), values_held = bins.cells ? 256 : 0;
    const number_t first_slice = (grid.first_batch + group_number(0)) * CHANNELS;
    const offset_t origin = find_input(first_slice, &g, table).of[0];
    const __global uchar *bytes = INPUTS_OF_KERNEL.of[0] + origin;
    const ulong length = values_held ? g.length * CHANNELS : 0, head = min((ulong)(-origin & 15), length);
    const ulong vectors = (length - head) / 16, tile = LOADS_AT_ONCE * READERS;
    const __global uint4 *aligned = (const __global uint4 *)(bytes + head);
    FOR_SHARE(i, values_held * COPIES)
        counts[i] = 0;
    meet();

    /* With an odd number of channels, neighbours start at different ones. Otherwise they turn their words. */
    const uint reader = item / COPIES * TUPLES * CHANNELS + item % COPIES, turn = CHANNELS % 2 ? 0 : item % CHANNELS;
    __local uint *column[CHANNELS];
    UNROLLED for (int c = 0; c < CHANNELS; c++)
        column[c] = counts + column_of((uint)head + 16 * reader + turn + c);
    const ulong whole = vectors / tile, splits = grid.splits;
    _Pragma("unroll 1") for (ulong t = split_of(&grid); t < whole && item % COPIES < TUPLES * CHANNELS; t += splits) {
        union { uint4 all; uint word[4]; } x[LOADS_AT_ONCE];
        UNROLLED for (int v = 0; v < LOADS_AT_ONCE; v++)
            x[v].all = aligned[t * tile + v * READERS + reader];
        UNROLLED for (int v = 0; v < LOADS_AT_ONCE; v++) {
            UNROLLED for (int j = 0; j < 16; j++) {
                const uint word = rotate(x[v].word[j / 4], -8 * turn);
                atomic_inc(column[j % CHANNELS] + (word >> j % 4 * 8 & 255) * COPIES);
            }
        }
    }
    /* The groups share what lies before and after the whole tiles. */
    const uint after = (uint)(length - head - whole * tile * 16);
    _Pragma("unroll 1") for (ulong i = (ulong)split_of(&grid) * ITEMS + item; i < head + after; i += splits * ITEMS) {
        atomic_inc(counts + column_of(i) + bytes[i < head ? i : i + whole * tile * 16] * COPIES);
    }
    meet();

    const board_t board = view_board(scratch, counts, &copy);
    edges_t edges;
    open_edges(&edges, constants, &copy);
    FOR_SHARE(i, values_held * CHANNELS) {
        const uint value = i / CHANNELS, channel = i % CHANNELS;
        uint count = 0;
        for (uint t = 0; t < TUPLES; t++)
            count += counts[value * COPIES + (t + value) % TUPLES * CHANNELS + channel];
        const uint bin = any_bin_of(decode_one_0(value), &edges, &copy);
        if (count && bin < bins.count)
            add_far(&board, COUNTER_OF(0), cell_of(first_slice + channel, bin, &copy), 0, count);
    }
}
