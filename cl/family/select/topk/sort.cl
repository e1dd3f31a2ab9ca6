/* A bitonic sort of lists in shared memory, best first. In each round a work-item takes a batch of
 * entries, and does all the steps that stay within it. */
/* Needs: BATCH, LISTS_IN_SCRATCH, STRATEGY. */

#if LISTS_IN_SCRATCH
typedef __global entry_t *list_t;
#define LIST_FENCE (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
typedef __local entry_t *list_t;
#define LIST_FENCE CLK_LOCAL_MEM_FENCE
#endif

INLINE void meet_at_list(void)
{
    if (STRATEGY != STRATEGY_ITEM)
        MEET(LIST_FENCE);
}

/* Where an entry lies, so that neighbouring work-items use different banks in every round. Each 8
 * stay together. It distributes over ^. */
INLINE uint place_of(uint number)
{
    return number ^ (number >> 3 & 31);
}

/* The batch's entries are `apart` from each other, from `first` on. The first round for a `run`
 * compares its halves in mirror image, so that every comparison goes the same way. */
IN_TEAM void sort_round(list_t entry, uint first, uint apart, uint run)
{
    const bool mirrors = apart * BATCH == run;
    const uint upper_shift = mirrors ? place_of(apart - 1) : 0, reversal = mirrors ? place_of(run / 2 - apart) : 0;
    uint place[BATCH];
    entry_t batch[BATCH];
    UNROLLED for (int i = 0; i < BATCH; i++) {
        const int top_bit = i >= 4 ? 4 : i >= 2 ? 2 : 1;
        const uint step = place_of(top_bit * apart) ^ (top_bit == BATCH / 2 ? upper_shift : 0);
        place[i] = i == 0 ? place_of(first) : place[i - top_bit] ^ step;
        batch[i] = entry[place[i] ^ (i >= BATCH / 2 ? reversal : 0)];
    }
    if (run == BATCH)
        sort_batch(batch);
    else
        sort_bitonic(batch);
    UNROLLED for (int i = 0; i < BATCH; i++)
        entry[place[i]] = batch[i];
}

/* The entries that a sort of so many takes in. */
INLINE uint sorted_size(uint count)
{
    return count > 1 ? 2u << (31 - clz(max(count, (uint)BATCH) - 1)) : 0;
}

/* Sorts the first `count` entries of `lists` that start `capacity` apart. They must be padded to the
 * sorted size. The whole group calls it with the same count, and each of the `items` takes a share. */
INLINE void sort_lists(list_t entry, uint lists, uint capacity, uint count, uint item, uint items)
{
    const uint size = sorted_size(count), batches = size / BATCH, batches_log2 = popcount(batches - 1);
    for (uint run = BATCH, apart = 1; run <= size;) {
        _Pragma("unroll 1") for (uint job = item; job < lists * batches; job += items) {
            const uint number = job & (batches - 1), first = (number & -apart) * BATCH + (number & (apart - 1));
            if (first < count)
                sort_round(entry, (job >> batches_log2) * capacity + first, apart, run);
        }
        meet_at_list();
        run = apart == 1 ? 2 * run : run;
        apart = apart == 1 ? run / BATCH : max(apart / BATCH, 1u);
    }
}
