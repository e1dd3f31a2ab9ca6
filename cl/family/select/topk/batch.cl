/* Sorting networks for a batch of entries in registers, best first. Every bound is a constant, so that
 * they unroll. */
/* Needs: BATCH. */

#define BATCH_LOG2 (BATCH == 2 ? 1 : BATCH == 4 ? 2 : BATCH == 8 ? 3 : 4)

INLINE void order(entry_t *first, entry_t *second)
{
    const entry_t top = higher(*first, *second);
    *second = lower(*first, *second);
    *first = top;
}

/* Batcher's odd-even merge sort. */
INLINE void sort_batch(entry_t *batch)
{
    UNROLLED for (int pass = 0; pass < BATCH_LOG2 * BATCH_LOG2; pass++) {
        const int run = 1 << pass / BATCH_LOG2, apart = run >> pass % BATCH_LOG2, start = apart < run ? apart : 0;
        UNROLLED for (int i = 0; i < BATCH; i++)
            if (apart && i >= start && !((i - start) & apart) && (i ^ (i + apart)) < 2 * run)
                order(&batch[i], &batch[i + apart]);
    }
}

/* For a batch that rises and then falls, or the other way. */
INLINE void sort_bitonic(entry_t *batch)
{
    UNROLLED for (int apart = BATCH / 2; apart >= 1; apart /= 2)
        UNROLLED for (int i = 0; i < BATCH; i++)
            if (!(i & apart))
                order(&batch[i], &batch[i + apart]);
}
