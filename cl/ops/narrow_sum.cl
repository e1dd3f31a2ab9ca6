/* Adds up integers of 1 or 2 bytes in 32 bits. */
/* Needs: COLUMNS, IN_BYTES, IN_KIND, ON_CPU, VECTOR. */

#if !IN_IS_REAL && IN_BYTES <= 2

/* The sum of a block's elements for each output, which cannot overflow. */
INLINE W(int) PER_SLOT(narrow_sum)(const block_t *b)
{
#if HAS_BYTE_DOT
    return add_up_bytes(b, false);
#elif IN_WORDS && IN_BYTES == 1
    /* Odd bytes are added in the halves of a word. The even ones are what that leaves of the sum
     * of the whole words. Signed bytes are first made positive. */
    const int bias = IN_KIND == KIND_SIGNED ? 128 : 0, apart = COLUMNS == 1 ? 1 : BLOCK_WORDS;
    uint all[BLOCK_WORDS] = {0}, odd[BLOCK_WORDS] = {0};
    FOR_VECTORS(v, b) {
        UNROLLED for (int w = 0; w < BLOCK_WORDS; w++) {
            const uint word = present_bytes(b, v, w) ^ bias * 0x01010101u;
            all[w % apart] += word;
            odd[w % apart] += word >> 8 & 0x00ff00ffu;
        }
    }
    COMPONENTS_V(int) sums;
    UNROLLED for (int j = 0; j < VECTOR; j++) {
        const uint pair = j % 2 ? odd[j / 4] : all[j / 4] - (odd[j / 4] << 8);
        sums.at[j] = (int)(j % 4 < 2 ? pair & 0xffffu : pair >> 16) - bias * b->vectors;
    }
    return across_sum_int(sums.all);
#elif IN_BYTES == 1 && ON_CPU
    /* Twice as many fit in a register. */
    V(short) sum = 0;
    FOR_VECTORS(v, b)
        sum += CONVERT(V(short), counted(b, v) ? values(b, v) : (value_v)0);
    return across_sum_int(CONVERT(V(int), sum));
#else
    V(int) sum = 0;
    FOR_VECTORS(v, b)
        sum += counted(b, v) ? CONVERT(V(int), values(b, v)) : (V(int))0;
    return across_sum_int(sum);
#endif
}

#endif
