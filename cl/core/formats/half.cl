/* The format of f16, which needs no extension. */
/* Needs: DECODES, FETCHES_WORDS, NVIDIA, OUT_FROM, OUT_STORAGE, SRC_STORAGE, SRC_VALUE, TARGET,
 * VECTOR. */

#if DECODES

INLINE SRC_VALUE FROM(decode_one)(SRC_STORAGE x)
{
#if NVIDIA
    float wide;
    asm("{ .reg .f16 h; mov.b16 h, %1; cvt.f32.f16 %0, h; }" : "=f"(wide) : "h"(x));
    return wide;
#else
    return vload_half(0, (const __private half *)&x);
#endif
}

/* GPUs can widen either half of a word, which saves a shift. */
#define DECODES_PARTS
INLINE SRC_VALUE FROM(decode_part)(uint word, int part)
{
#if NVIDIA
    float wide;
    if (part)
        asm("{ .reg .f16 l, h; mov.b32 {l, h}, %1; cvt.f32.f16 %0, h; }" : "=f"(wide) : "r"(word));
    else
        asm("{ .reg .f16 l, h; mov.b32 {l, h}, %1; cvt.f32.f16 %0, l; }" : "=f"(wide) : "r"(word));
    return wide;
#else
    const float2 both = vload_half2(0, (const __private half *)&word);
    return part ? both.y : both.x;
#endif
}

#if NVIDIA >= 8
#define COMPARES_PARTS
INLINE uint FROM(larger_parts)(uint a, uint b)
{
    asm("max.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}
#endif

#if VECTOR > 1 && !FETCHES_WORDS
INLINE V(SRC_VALUE) FROM(decode_all)(V(SRC_STORAGE) x)
{
    return V(vload_half)(0, (const __private half *)&x);
}
#endif

#else

INLINE OUT(OUT_STORAGE) CAT(encode_, TARGET)(OUT(OUT_FROM) x)
{
    OUT(ushort) bits;
    CAT(OUT(vstore_half), _rte)(CAT(to_odd_float_, TARGET)(x), 0, (__private half *)&bits);
    return bits;
}

#if NVIDIA >= 8
#define ENCODES_PAIRS
INLINE uint CAT(encode_pair_, TARGET)(float first, float second)
{
    uint pair;
    asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(first), "f"(second));
    return pair;
}
#endif

#endif
