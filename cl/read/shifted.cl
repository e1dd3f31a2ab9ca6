/* Reads dense vectors of narrow elements at any offset: it loads the two aligned vectors that
 * hold one, and shifts it into place. */
/* Needs: NVIDIA, SRC_BYTES, VECTOR. */

INLINE RAW FROM(fetch)(input_t in, offset_t at, const source_t *s)
{
    const uint skip = ((uint)at & (VECTOR - 1)) * SRC_BYTES;
    const __global RAW *aligned = (const __global RAW *)(ELEMENTS(in) + (at & -VECTOR));
    union { RAW part[2]; uint word[2 * VECTOR_WORDS]; } x;
    x.part[0] = aligned[0];
    x.part[1] = aligned[1];
    UNROLLED for (int by = VECTOR_WORDS / 2; by >= 1; by /= 2)
        UNROLLED for (int w = 0; w < VECTOR_WORDS + by; w++) {
            /* With both read first, a compiler cannot choose between their addresses instead. */
            const uint further = x.word[w + by], nearer = x.word[w];
            x.word[w] = skip & (4 * by) ? further : nearer;
        }
    UNROLLED for (int w = 0; w < VECTOR_WORDS; w++) {
#if NVIDIA
        asm("shf.r.wrap.b32 %0, %0, %1, %2;" : "+r"(x.word[w]) : "r"(x.word[w + 1]), "r"(skip * 8));
#else
        x.word[w] = (uint)(((ulong)x.word[w + 1] << 32 | x.word[w]) >> (skip % 4 * 8));
#endif
    }
    return x.part[0];
}

INLINE bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *s)
{
    return (low & -VECTOR) >= (offset_t)FIRST_OF(s) && (high & -VECTOR) + 2 * VECTOR - 1 <= (offset_t)s->last;
}
