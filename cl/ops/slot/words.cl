/* Works on narrow elements as they were loaded, several to a word. On a GPU, cutting each byte out
 * of its word would take longer than reading it. */
/* Needs: COLUMNS, HAS_WORDS, IN_BYTES, IN_KIND, NVIDIA, VALUE, VECTOR. */

#define IN_WORDS (HAS_WORDS && (IN_KIND == KIND_SIGNED || IN_KIND == KIND_UNSIGNED))

#if HAS_WORDS

#define WORD_ELEMENTS (4 / IN_BYTES)
#define BLOCK_WORDS (VECTOR / WORD_ELEMENTS)
#define ELEMENT_BITS (8 * IN_BYTES)

INLINE uint word_of(const block_t *b, int v, int w)
{
    const union { raw_0 all; uint word[BLOCK_WORDS]; } x = {b->words[v]};
    return x.word[w];
}

#endif

#if IN_WORDS

/* Each element in the highest bits of a VALUE, with any bits below it. They compare as the
 * elements do, except for ties. */
INLINE value_v raised(const block_t *b, int v)
{
    COMPONENTS_V(uint) x;
    UNROLLED for (int j = 0; j < VECTOR; j++)
        x.at[j] = word_of(b, v, j / WORD_ELEMENTS) << (32 - ELEMENT_BITS * (j % WORD_ELEMENTS + 1));
    return BITCAST(V(VALUE), x.all);
}

#endif

#if IN_WORDS && IN_BYTES == 1

/* With 0 for the bytes that lie outside the run. */
INLINE uint present_bytes(const block_t *b, int v, int w)
{
    const COMPONENTS_V(int) exists = {present(b, v)};
    uint mask = 0;
    UNROLLED for (int j = 0; j < 4; j++)
        mask |= exists.at[4 * w + j] ? 0xffu << 8 * j : 0;
    return word_of(b, v, w) & mask;
}

#endif

#if IN_WORDS

/* The larger or smaller half of a word, in the highest bits of a VALUE. Halves are as signed as the
 * elements. */
INLINE VALUE better_half(uint x, bool smallest)
{
    const VALUE high = x, low = x << 16;
    return smallest ? min(high, low) : max(high, low);
}

/* Takes the halves of `b` into the best so far. On Hopper, which does it in one instruction, that is
 * the better half of `a`. Elsewhere it is the upper one. */
INLINE uint better_halves(uint a, uint b, bool smallest)
{
#if NVIDIA >= 9
    if (IN_KIND == KIND_SIGNED && smallest)
        asm("min.s16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    else if (IN_KIND == KIND_SIGNED)
        asm("max.s16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    else if (smallest)
        asm("min.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    else
        asm("max.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return smallest ? min((VALUE)a, better_half(b, smallest)) : max((VALUE)a, better_half(b, smallest));
#endif
}

#endif

/* A format of reals may be able to compare both halves of two words in one instruction. */
#if HAS_WORDS && defined(COMPARES_PARTS)
#define COMPARES_WORDS 1

/* Of each component, in the vectors that have no mask. There must be one. NaN loses, as in fmax. */
INLINE value_v largest_unmasked(const block_t *b)
{
    union { raw_0 all; uint word[BLOCK_WORDS]; } top = {b->words[0]};
    FOR_VECTORS(v, b) {
        UNROLLED for (int w = 0; w < BLOCK_WORDS; w++)
            if (v > 0 && !is_masked(b, v))
                top.word[w] = larger_parts_0(top.word[w], word_of(b, v, w));
    }
    return decode_0(top.all);
}

#else
#define COMPARES_WORDS 0
#endif

/* NVIDIA multiplies and adds up the four bytes of two words in one instruction. */
#define HAS_BYTE_DOT (IN_WORDS && IN_BYTES == 1 && COLUMNS == 1 && NVIDIA >= 7)
#if HAS_BYTE_DOT

INLINE int add_up_bytes(const block_t *b, bool squares)
{
    int sum = 0;
    FOR_VECTORS(v, b) {
        UNROLLED for (int w = 0; w < BLOCK_WORDS; w++) {
            const uint x = present_bytes(b, v, w), y = squares ? x : 0x01010101u;
            if (IN_KIND == KIND_SIGNED)
                asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(x), "r"(y));
            else
                asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(x), "r"(y));
        }
    }
    return sum;
}

#endif
