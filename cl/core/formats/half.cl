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
    CAT(OUT(vstore_half), _rte)(CONVERT(OUT(float), x), 0, (__private half *)&bits);
    return bits;
}

#endif
