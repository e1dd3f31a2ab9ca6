/* Lets a tile get its start from the tiles before it, so that a long slice is read only once. The groups then
 * wait for each other, which is safe on NVIDIA's GPUs from Volta on: a group that has started keeps running,
 * and groups draw their tiles in order as they start.
 *
 * Each tile posts its own state as an entry in scratch. The last of every 32 also posts their merged state one
 * level up, and so on. So a tile's start is made of up to 31 entries on each level. Which those are depends only
 * on its number, never on timing, and so the same call gives the same bits. */
/* Needs: DEPTH, INDEX, ITEMS. */

#define CHAIN_RADIX (1 << CHAIN_BITS)

/* Scratch starts with the number of tiles that have been drawn. Each word of an entry lies beside a mark, so that
 * one load shows whether it has been posted. */
#define POSTED (1ul << 32)

__kernel void clear_chain(SCAN_PARAMETERS)
{
    const ulong word = (grid.first_batch + get_group_id(0)) * get_local_size(0) + get_local_id(0);
    if (word < grid.tiles_per_split)
        ((__global ulong *)scratch)[word] = 0;
}

INLINE number_t draw_tile(__global uchar *scratch, __local uint *room)
{
    if (get_local_id(0) == 0)
        *room = atomic_inc((__global uint *)scratch);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *room;
}

INLINE __global ulong *entry_at(__global uchar *scratch, uint level, uint number, uint column, const team_t *team,
                                const job_t *job)
{
    for (uint below = 0; below < level; below++)
        number += job->scan.tiles >> CHAIN_BITS * below;
    return (__global ulong *)scratch + 1 + (ulong)(number * team->across + column) * STATE_WORDS;
}

INLINE void post(__global ulong *entry, const fold_t *state)
{
    const words_t x = {*state};
    EACH_WORD(asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" :: "l"(entry + w), "l"(POSTED | x.word[w]) : "memory"));
}

INLINE ulong peek(const __global ulong *word)
{
    ulong x;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(x) : "l"(word) : "memory");
    return x;
}

/* The whole warp waits, until all the entries that its lanes want are there. */
INLINE void await(fold_t *state, const __global ulong *entry, bool wanted)
{
    words_t x = {fold_identity()};
    while (vote(wanted, false)) {
        ulong marks = POSTED;
        if (wanted) {
            EACH_WORD({ const ulong seen = peek(entry + w); x.word[w] = seen; marks &= seen; });
        }
        wanted = !marks;
    }
    *state = x.state;
}

/* Gives the state of the `taken` rows before a tile's first. The last lane has published the tile's own. If no
 * segment starts inside the tile, the scan `passes_through` it. */
INLINE void look_back(fold_t *carried, number_t first_row, INDEX taken, bool passes_through, __global uchar *scratch,
                      const team_t *team, __local uint *states, const job_t *job)
{
    const uint tile_rows = team->lanes * DEPTH, tile = first_row / tile_rows, levels = job->scan.levels;
    const uint last_lane = (team->lanes - 1) * team->across, lane = team->item % 32;
    fold_t state;
    if (team->lane == 0) {
        read_published(&state, last_lane + team->number, states);
        post(entry_at(scratch, 0, tile, team->number, team, job), &state);
    }
    /* A warp merges one level of one column. An entry that ends before the segment starts takes no part. */
    _Pragma("nounroll") for (uint task = team->item / 32; task < levels * team->across; task += ITEMS / 32) {
        const uint level = task / team->across, column = task - level * team->across;
        const uint own = tile >> CHAIN_BITS * level, number = (own & -CHAIN_RADIX) + lane;
        const ulong end = ((ulong)(number + 1) << CHAIN_BITS * level) * tile_rows;
        await(&state, entry_at(scratch, level, number, column, team, job), number < own && end > first_row - taken);
        UNROLLED for (uint apart = 1; apart < 32; apart *= 2) {
            fold_t later;
            exchange(&later, &state, apart, states);
            fold_merge(&state, &later);
        }
        if (lane == 0)
            publish(&state, ITEMS + task, states);
        /* This must not wait for the higher levels, or each run of tiles would wait for the last. */
        if (lane == 0 && level == 0 && (tile + 1) % CHAIN_RADIX == 0) {
            state = passes_through ? state : fold_identity();
            merge_published(&state, last_lane + column, states);
            post(entry_at(scratch, 1, tile >> CHAIN_BITS, column, team, job), &state);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    *carried = fold_identity();
    _Pragma("nounroll") for (uint level = 0; level < levels; level++) {
        merge_after_published(carried, ITEMS + level * team->across + team->number, false, states);
        const uint bits = CHAIN_BITS * (level + 1);
        if (team->lane == 0 && level > 0 && level + 1 < levels && (tile + 1) % (1u << bits) == 0) {
            state = passes_through ? *carried : fold_identity();
            merge_published(&state, last_lane + team->number, states);
            post(entry_at(scratch, level + 1, tile >> bits, team->number, team, job), &state);
        }
    }
}
