/* Lets a tile of one column get its start from the tiles before it, so that a long slice is read only once. The
 * groups then wait for each other, which is safe on NVIDIA's GPUs from Volta on: a group that has started keeps
 * running, and groups draw their tiles in order as they start.
 *
 * Each tile posts its own state as an entry in scratch. The last of every 32 also posts their merged state one
 * level up, and so on. So a tile's start is made of up to 31 entries on each level. Which those are depends only
 * on its number, never on timing, and so the same call gives the same bits. */
/* Needs: FLAT_STEP, INDEX, INPUT_BYTES_, ITEMS, LEAD. */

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

/* A tile cannot finish before all the earlier ones have been read, and meanwhile memory would idle. So each group
 * has a later tile brought into the cache, a line of 128 bytes for each work-item. */
INLINE void foresee_tile(number_t first_row, uint item, const job_t *job)
{
    const int bytes = CAT(INPUT_BYTES_, LEAD), place = item * (128 / bytes);
    const long row = first_row + (long)job->scan.foreseen * TRAY_PLACES + place;
    if (FLAT_STEP && place < TRAY_PLACES && row < job->scan.rows)
        asm volatile("prefetch.global.L2 [%0];" :: "l"(job->in.of[LEAD] + (job->g.source[LEAD].origin + FLAT_STEP * row) * bytes));
}

INLINE __global ulong *entry_at(__global uchar *scratch, uint level, uint number, const job_t *job)
{
    for (uint below = 0; below < level; below++)
        number += job->scan.tiles >> CHAIN_BITS * below;
    return (__global ulong *)scratch + 1 + (ulong)number * STATE_WORDS;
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

/* The whole warp waits, until all the entries that its lanes want are there. A pause leaves the cache to the posts. */
INLINE void await(fold_t *state, const __global ulong *entry, bool wanted)
{
    words_t x = {fold_identity()};
    while (vote(wanted, false)) {
        ulong marks = POSTED;
        if (wanted) {
            EACH_WORD({ const ulong seen = peek(entry + w); x.word[w] = seen; marks &= seen; });
        }
        wanted = !marks;
        if (wanted)
            asm volatile("nanosleep.u32 200;");
    }
    *state = x.state;
}

/* Posts the state of a run of tiles that ends with this one, given that of the others. */
INLINE void post_run(__global ulong *entry, const fold_t *others, bool passes_through, const __local uint *states)
{
    fold_t state = passes_through ? *others : fold_identity();
    merge_published(&state, ITEMS - 1, states);
    post(entry, &state);
}

/* Gives the state of the `taken` rows before a tile's first. The last lane has published the tile's own. If no
 * segment starts inside the tile, the scan `passes_through` it. */
INLINE void look_back(fold_t *carried, number_t first_row, INDEX taken, bool passes_through, __global uchar *scratch,
                      uint item, __local uint *states, const job_t *job)
{
    const uint tile = first_row / TRAY_PLACES, levels = job->scan.levels;
    fold_t state;
    if (item == 0) {
        read_published(&state, ITEMS - 1, states);
        post(entry_at(scratch, 0, tile, job), &state);
    }
    /* A warp merges one level. An entry that ends before the segment starts takes no part. */
    _Pragma("nounroll") for (uint level = item / 32; level < levels; level += ITEMS / 32) {
        const uint own = tile >> CHAIN_BITS * level, number = (own & -CHAIN_RADIX) + item % 32;
        const ulong end = ((ulong)(number + 1) << CHAIN_BITS * level) * TRAY_PLACES;
        await(&state, entry_at(scratch, level, number, job), number < own && end > first_row - taken);
        UNROLLED for (uint apart = 1; apart < 32; apart *= 2) {
            fold_t later;
            exchange(&later, &state, apart, states);
            fold_merge(&state, &later);
        }
        if (item % 32 == 0)
            publish(&state, ITEMS + level, states);
        /* This must not wait for the higher levels, or each run of tiles would wait for the last. */
        if (item == 0 && level == 0 && (tile + 1) % CHAIN_RADIX == 0)
            post_run(entry_at(scratch, 1, tile >> CHAIN_BITS, job), &state, passes_through, states);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    *carried = fold_identity();
    _Pragma("nounroll") for (uint level = 0; level < levels; level++) {
        merge_after_published(carried, ITEMS + level, false, states);
        const uint bits = CHAIN_BITS * (level + 1);
        if (item == 0 && level > 0 && level + 1 < levels && (tile + 1) % (1u << bits) == 0)
            post_run(entry_at(scratch, level + 1, tile >> bits, job), carried, passes_through, states);
    }
}
