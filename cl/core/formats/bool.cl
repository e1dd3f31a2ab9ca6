/* The format of bool: one byte, of which any but 0 is true. */
/* Needs: DECODES, FETCHES_WORDS, OUT_FROM, OUT_STORAGE, SRC_STORAGE, SRC_VALUE, TARGET, VECTOR. */

#if DECODES

INLINE SRC_VALUE FROM(decode_one)(SRC_STORAGE x)
{
    return x != 0;
}

#if VECTOR > 1 && !FETCHES_WORDS
INLINE V(SRC_VALUE) FROM(decode_all)(V(SRC_STORAGE) x)
{
    return CONVERT(V(SRC_VALUE), min(x, (V(SRC_STORAGE))1));
}
#endif

#else

INLINE OUT(OUT_STORAGE) CAT(encode_, TARGET)(OUT(OUT_FROM) x)
{
    return CONVERT(OUT(uchar), PICK_OUT(int, x != (OUT_FROM)0, 1, 0));
}

#endif
