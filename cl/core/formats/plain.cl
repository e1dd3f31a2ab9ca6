/* The format of types that OpenCL C has. Integers wrap into narrower integers. Reals are
 * truncated into integers and saturate, and NaN becomes 0.
 *
 * A format's file is compiled for each input, with DECODES set, and then defines:
 *   FROM(decode_one)        widens one element
 *   FROM(decode_all)        widens a vector, unless the reader fetches words and cuts them up
 *   FROM(decode_part)       optional, with DECODES_PARTS: widens one of the elements in a word
 * It is also compiled for each target, and then defines:
 *   CAT(encode_, TARGET)    converts the vector of results, an OUT(type), for storing
 *   CAT(encode_pair_, TARGET)  optional, with ENCODES_PAIRS: converts two f32 into the low bits of a word */
/* Needs: DECODES, FETCHES_WORDS, OUT_FROM, OUT_KIND, OUT_STORAGE, SRC_STORAGE, SRC_VALUE,
 * TARGET, VECTOR. */

#if DECODES

INLINE SRC_VALUE FROM(decode_one)(SRC_STORAGE x)
{
    return x;
}

#if VECTOR > 1 && !FETCHES_WORDS
INLINE V(SRC_VALUE) FROM(decode_all)(V(SRC_STORAGE) x)
{
    return CONVERT(V(SRC_VALUE), x);
}
#endif

#else

INLINE OUT(OUT_STORAGE) CAT(encode_, TARGET)(OUT(OUT_FROM) x)
{
#if OUT_KIND != KIND_REAL && IS_REAL(OUT_FROM)
    return CONVERT(CAT(OUT(OUT_STORAGE), _sat), x == x ? x : (OUT(OUT_FROM))0);
#else
    return CONVERT(OUT(OUT_STORAGE), x);
#endif
}

#endif
