/* The format of bf16: the upper half of an f32. */
/* Needs: DECODES, FETCHES_WORDS, NVIDIA, OUT_FROM, OUT_STORAGE, SRC_STORAGE, SRC_VALUE, TARGET,
 * VECTOR. */

#if DECODES

INLINE SRC_VALUE FROM(decode_one)(SRC_STORAGE x)
{
    return as_float((uint)x << 16);
}

#if NVIDIA >= 8
#define COMPARES_PARTS
INLINE uint FROM(larger_parts)(uint a, uint b)
{
    asm("max.bf16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}
#endif

#if VECTOR > 1 && !FETCHES_WORDS
INLINE V(SRC_VALUE) FROM(decode_all)(V(SRC_STORAGE) x)
{
    return BITCAST(V(float), CONVERT(V(uint), x) << 16);
}
#endif

#else

INLINE OUT(OUT_STORAGE) CAT(encode_, TARGET)(OUT(OUT_FROM) x)
{
    const OUT(float) real = CAT(to_odd_float_, TARGET)(x);
    const OUT(uint) bits = BITCAST(OUT(uint), real);
    const OUT(uint) rounded = (bits + 0x7fffu + (bits >> 16 & 1u)) >> 16;
    return CONVERT(OUT(ushort), real == real ? rounded : (OUT(uint))0x7fc0u);
}

#if NVIDIA >= 8
#define ENCODES_PAIRS
INLINE uint CAT(encode_pair_, TARGET)(float first, float second)
{
    uint pair;
    asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(first), "f"(second));
    return pair;
}
#endif

#endif
