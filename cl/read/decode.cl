/* Widens the raw vectors of one input to SRC_VALUE. Fetching and decoding are
 * separate, so that all of a tile's loads are in flight before the first is used. */
/* Needs: FETCHES_WORDS, SRC_BYTES, SRC_KIND, SRC_STORAGE, SRC_VALUE, TRANSPOSES, VECTOR. */

#undef RAW

typedef SRC_VALUE FROM(element);
typedef V(SRC_VALUE) FROM(vector);

/* GPUs have no narrow registers: their compilers split a uchar16 load into
 * many. So narrow elements are fetched as words and cut out with shifts. */
#if FETCHES_WORDS

#if VECTOR_WORDS == 1
#define RAW uint
#elif VECTOR_WORDS == 2
#define RAW uint2
#elif VECTOR_WORDS == 4
#define RAW uint4
#else
#define RAW uint8
#endif

#ifndef DECODES_PARTS
INLINE SRC_VALUE FROM(decode_part)(uint word, int part)
{
    return FROM(decode_one)((SRC_STORAGE)(word >> 8 * SRC_BYTES * part));
}
#endif

INLINE V(SRC_VALUE) FROM(decode)(RAW raw)
{
    const union { RAW all; uint word[VECTOR_WORDS]; } from = {raw};
    COMPONENTS_V(SRC_VALUE) to;
    UNROLLED for (int j = 0; j < VECTOR; j++)
        to.at[j] = FROM(decode_part)(from.word[j * SRC_BYTES / 4], j % (4 / SRC_BYTES));
    return to.all;
}

#else

#define RAW V(SRC_STORAGE)

INLINE V(SRC_VALUE) FROM(decode)(RAW raw)
{
#if VECTOR == 1
    return FROM(decode_one)(raw);
#else
    V(SRC_VALUE) x = FROM(decode_all)(raw);
#if SRC_KIND == KIND_REAL && SRC_BYTES < 4 && !TRANSPOSES /* there it makes slower code */
    HIDE(V(SRC_VALUE), x)
#endif
    return x;
#endif
}

#endif

typedef RAW FROM(raw);

#undef DECODES_PARTS
