/* Reads dense, aligned vectors with one wide load each. Rows may have their ends peeled off
 * to allow that. */
/* Needs: COLUMNS, LOADS_LINES, NVIDIA, ROWS, SRC_BYTES, SRC_STORAGE, VECTOR. */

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
#elif LOADS_LINES && NVIDIA >= 9 && VECTOR * SRC_BYTES == 16
    /* A miss then brings the 256 bytes around it into the cache. */
    uint4 x;
    asm volatile("ld.global.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x.x), "=r"(x.y), "=r"(x.z), "=r"(x.w) : "l"(ELEMENTS(in) + at));
    return BITCAST(RAW, x);
#else
    return *(const __global RAW *)(ELEMENTS(in) + at);
#endif
}

INLINE bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *s)
{
    return low >= (offset_t)FIRST_OF(s) && high + VECTOR - 1 <= (offset_t)s->last;
}
