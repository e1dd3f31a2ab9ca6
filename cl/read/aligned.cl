/* Reads dense, aligned vectors with one wide load each. Rows may have their ends peeled off
 * to allow that. */
/* Needs: COLUMNS, ROWS, SRC_BYTES, SRC_STORAGE, VECTOR. */

#undef PIECE
#if ROWS * SRC_BYTES >= 16
#define PIECE CAT(SRC_STORAGE, ROWS)
#elif ROWS * SRC_BYTES == 8
#define PIECE uint2
#else
#define PIECE uint
#endif

INLINE RAW FROM(fetch)(input_t in, offset_t at, const source_t *s)
{
#if ROWS * COLUMNS < VECTOR
    /* Such a vector is aligned only to ROWS elements, so it comes in pieces. */
    union { RAW all; PIECE piece[VECTOR / ROWS]; } x = {0};
    UNROLLED for (int c = 0; c < COLUMNS; c++)
        x.piece[c] = ((const __global PIECE *)(ELEMENTS(in) + at))[c];
    return x.all;
#else
    return *(const __global RAW *)(ELEMENTS(in) + at);
#endif
}

INLINE bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *s)
{
    return low >= (offset_t)s->first && high + VECTOR - 1 <= (offset_t)s->last;
}
