/* A bitonic sort of lists in shared memory, best first. In each round a work-item takes a batch of
 * entries, and does all the steps that stay within it. If a work-item can hold MERGED entries, long lists
 * are finished by merging, which takes half the comparisons. */
/* Needs: BATCH, LISTS_IN_SCRATCH, MERGED, STRATEGY. */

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

#if MERGED

/* Gives MERGED entries, from a rank on, of the merge of two sorted stretches: from `a` up to `b`, and from
 * there to `end`. It finds by bisection how many before that rank are the first's. */
IN_TEAM void merge_share(entry_t *merged, list_t entry, uint a, uint b, uint end, uint rank)
{
    uint i = a + rank - min(rank, end - b);
    const uint sum = a + b + rank;
    for (uint limit = min(a + rank, b); i < limit;) {
        const uint middle = (i + limit) / 2;
        const bool is_fewer = beats(entry[place_of(sum - 1 - middle)], entry[place_of(middle)]);
        limit = is_fewer ? middle : limit;
        i = is_fewer ? i : middle + 1;
    }
    uint j = sum - i;
    entry_t x = i < b ? entry[place_of(i)] : NO_ENTRY, y = j < end ? entry[place_of(j)] : NO_ENTRY;
    UNROLLED for (int n = 0; n < MERGED; n++) {
        const bool second = beats(y, x);
        merged[n] = second ? y : x;
        const uint next = (second ? j : i) + 1;
        const entry_t e = next < (second ? end : b) ? entry[place_of(next)] : NO_ENTRY;
        i = second ? i : next;
        j = second ? next : j;
        x = second ? x : e;
        y = second ? e : y;
    }
}

/* Merges pairs of runs in place. The work-items' shares must cover all lists. */
INLINE void merge_runs(list_t entry, uint lists, uint capacity, uint count, uint size, uint run, uint item)
{
    const uint list = item * MERGED >> popcount(size - 1), first = item * MERGED & (size - 1);
    const uint start = list * capacity, a = start + (first & -2 * run);
    const bool busy = list < lists && first < count;
    entry_t merged[MERGED];
    const uint length = busy ? run : 0;
    merge_share(merged, entry, a, a + length, a + 2 * length, busy ? first & (2 * run - 1) : 0);
    meet_at_list();
    UNROLLED for (int n = 0; n < MERGED; n++)
        if (busy)
            entry[place_of(start + first) ^ place_of(n)] = merged[n];
    meet_at_list();
}

#endif

/* Sorts the first `count` entries of `lists` that start `capacity` apart. They must be padded to the
 * sorted size. The whole group calls it with the same count, and each of the `items` takes a share. */
INLINE void sort_lists(list_t entry, uint lists, uint capacity, uint count, uint item, uint items)
{
    const uint size = sorted_size(count), batches = size / BATCH, batches_log2 = popcount(batches - 1);
    const uint longest = lists * size <= MERGED * items ? min(size, 32u) : size;
    for (uint run = BATCH, apart = 1; run <= longest;) {
        _Pragma("unroll 1") for (uint job = item; job < lists * batches; job += items) {
            const uint number = job & (batches - 1), first = (number & -apart) * BATCH + (number & (apart - 1));
            if (first < count)
                sort_round(entry, (job >> batches_log2) * capacity + first, apart, run);
        }
        meet_at_list();
        run = apart == 1 ? 2 * run : run;
        apart = apart == 1 ? run / BATCH : max(apart / BATCH, 1u);
    }
#if MERGED
    for (uint run = longest; run < size; run *= 2)
        merge_runs(entry, lists, capacity, count, size, run, item);
#endif
}
