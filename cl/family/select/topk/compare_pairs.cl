/* Compares a block's 2-byte reals as they were loaded, two to a word, which NVIDIA's GPUs can from Hopper
 * on. A block then takes half the registers and instructions. PAIR is their name in PTX. See hits.cl. */
/* Needs: PAIR, SMALLEST, UNROLL, VECTOR. */

#define QUOTED(x) #x
#define TEXT_OF(x) QUOTED(x)
#if SMALLEST
#define BEST_OF_PAIRS "min." TEXT_OF(PAIR) "x2"
#define WORSE_IN_PAIRS "set.gt.u32." TEXT_OF(PAIR) "x2"
#define ROUND_TO_BETTER "cvt.rm." TEXT_OF(PAIR) ".f32"
#else
#define BEST_OF_PAIRS "max.NaN." TEXT_OF(PAIR) "x2"
#define WORSE_IN_PAIRS "set.lt.u32." TEXT_OF(PAIR) "x2"
#define ROUND_TO_BETTER "cvt.rp." TEXT_OF(PAIR) ".f32"
#endif

typedef union {
    raw_0 all;
    uint word[VECTOR / 2];
} pairs_t;

INLINE uint better_pair(uint a, uint b)
{
    asm(BEST_OF_PAIRS " %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

INLINE pairs_t best_pairs(const block_t *b)
{
    pairs_t best = {b->words[0]};
    UNROLLED for (int v = 1; v < UNROLL; v++) {
        const pairs_t x = {b->words[v]};
        UNROLLED for (int w = 0; w < VECTOR / 2; w++)
            best.word[w] = better_pair(best.word[w], x.word[w]);
    }
    return best;
}

INLINE value_v best_vector(const block_t *b)
{
    return decode_0(best_pairs(b).all);
}

INLINE KEY peak_of(const block_t *b)
{
    const pairs_t best = best_pairs(b);
    uint pair = best.word[0];
    UNROLLED for (int w = 1; w < VECTOR / 2; w++)
        pair = better_pair(pair, best.word[w]);
    return key_of(decode_one_0((ushort)better_pair(pair, pair >> 16)));
}

/* A comparison fills its half of a word. Eight words leave their bits side by side in both halves of
 * one, and those are then joined. */
INLINE hits_t find_misses(const block_t *b, KEY floor)
{
    ushort limit;
    asm(ROUND_TO_BETTER " %0, %1;" : "=h"(limit) : "f"(value_of(floor)));
    hits_t misses = 0;
    uint sixteen = 0;
    UNROLLED for (int i = 0; i < UNROLL * VECTOR; i += 2) {
        const pairs_t x = {b->words[i / VECTOR]};
        uint worse;
        asm(WORSE_IN_PAIRS " %0, %1, %2;" : "=r"(worse) : "r"(x.word[i % VECTOR / 2]), "r"(limit * 0x10001u));
        sixteen |= worse & 0x20001u << i % 16;
        if (i % 16 == 14 || i + 2 == UNROLL * VECTOR) {
            misses |= (hits_t)((sixteen | sixteen >> 16) & 0xffff) << i / 16 * 16;
            sixteen = 0;
        }
    }
    return misses & lowest_bits(b->vectors * VECTOR);
}
