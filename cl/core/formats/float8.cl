/* The formats of f8e4m3 and f8e5m2, which have 4 and 3 significant bits. They need no extension.
 * f8e5m2 is the upper half of an f16. f8e4m3 has no infinity: only its highest magnitude is NaN. */
/* Needs: DECODES, FETCHES_WORDS, FORMAT_BITS, NVIDIA, OUT_FROM, OUT_STORAGE, TARGET, VECTOR. */

#if DECODES

/* Moved into an f16, an f8e4m3 is 2^8 times too small, whether it is denormal or not. S is V or ONE. */
#undef DEFINE_DECODER
#define ONE(type) type
#define DEFINE_DECODER(name, S)                                                               \
    INLINE S(float) name(S(uchar) x)                                                          \
    {                                                                                         \
        const S(ushort) high = CONVERT(S(ushort), x) << (ushort)8;                            \
        const S(ushort) size = high & (ushort)0x7f00;                                         \
        const S(ushort) nan = (size + (ushort)0x0100) >> (ushort)1 & (ushort)0x4000;          \
        const S(ushort) moved = (high ^ size) | size >> (ushort)1 | nan;                      \
        const S(ushort) bits = FORMAT_BITS == 3 ? high : moved;                               \
        const float unit = FORMAT_BITS == 3 ? 1 : 256;                                        \
        return S(vload_half)(0, (const __private half *)&bits) * unit;                        \
    }

DEFINE_DECODER(FROM(decode_one), ONE)
#if VECTOR > 1 && !FETCHES_WORDS
DEFINE_DECODER(FROM(decode_all), V)
#endif

/* Two elements of a word become two f16 at once. */
#define DECODES_PARTS
INLINE float FROM(decode_part)(uint word, int part)
{
    uint pair;
    const int upper = FORMAT_BITS == 4 && NVIDIA >= 9 ? part % 2 : part / 2;
#if FORMAT_BITS == 3
    pair = (part % 2 ? word : word << 8) & 0xff00ff00;
#elif NVIDIA >= 9
    asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(pair) : "h"((ushort)(word >> part / 2 * 16)));
#else
    const uint high = part % 2 ? word : word << 8, size = high & 0x7f007f00;
    pair = (high & 0x80008000) | size >> 1 | ((size + 0x01000100) >> 1 & 0x40004000);
#endif
#if NVIDIA
    float wide;
    if (upper)
        asm("{ .reg .f16 l, h; mov.b32 {l, h}, %1; cvt.f32.f16 %0, h; }" : "=f"(wide) : "r"(pair));
    else
        asm("{ .reg .f16 l, h; mov.b32 {l, h}, %1; cvt.f32.f16 %0, l; }" : "=f"(wide) : "r"(pair));
#else
    const float2 both = vload_half2(0, (const __private half *)&pair);
    const float wide = upper ? both.y : both.x;
#endif
    return FORMAT_BITS == 4 && NVIDIA < 9 ? wide * 256 : wide;
}

#else

/* Rounds to nearest even. A finite number that is too large saturates. */
INLINE OUT(OUT_STORAGE) CAT(encode_, TARGET)(OUT(OUT_FROM) x)
{
    const int fraction = FORMAT_BITS - 1, lost = 23 - fraction, bias = FORMAT_BITS == 4 ? 7 : 15;
    const uint largest = FORMAT_BITS == 4 ? 0x7e : 0x7b, infinity = FORMAT_BITS == 4 ? 0x7f : 0x7c;
    const OUT(uint) bits = BITCAST(OUT(uint), CAT(to_odd_float_, TARGET)(x)), size = bits & 0x7fffffffu;
    const OUT(uint) normal = ((size + ((1u << (lost - 1)) - 1) + (size >> lost & 1u)) >> lost) - ((127u - bias) << fraction);
    /* Adding this leaves a denormal in the sum's lowest bits. */
    const uint rounder = (128u - bias + lost) << 23;
    const OUT(uint) denormal = BITCAST(OUT(uint), BITCAST(OUT(float), size) + as_float(rounder)) - rounder;
    const OUT(uint) finite = size < (128u - bias) << 23 ? denormal : min(normal, largest);
    const OUT(uint) code = size < 0x7f800000u ? finite : size == 0x7f800000u ? (OUT(uint))infinity : (OUT(uint))0x7fu;
    return CONVERT(OUT(uchar), code | (bits >> 24 & 0x80u));
}

#if NVIDIA >= 9 && FORMAT_BITS == 4
#define ENCODES_PAIRS
/* The instruction would saturate an infinity too, so that is first made NaN. */
INLINE uint CAT(encode_pair_, TARGET)(float first, float second)
{
    ushort pair;
    asm("cvt.rn.satfinite.e4m3x2.f32 %0, %2, %1;" : "=h"(pair) : "f"(fma(first, 0.0f, first)), "f"(fma(second, 0.0f, second)));
    return pair;
}
#endif

#endif
