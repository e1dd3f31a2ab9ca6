/* Stores a result for each element of a block, in one target that has the input's shape. */
/* Needs: COLUMNS, INPUTS, NVIDIA, ON_CPU, OUT_BYTES, OUT_FROM, OUT_STORAGE, READS_AGAIN, ROWS,
 * STORED_PARTS, TARGET, VECTOR. */

/* A vector is packed as it will lie in memory. A GPU has no narrow registers, so there narrow
 * elements are put together in words. */
#undef PACKED_WORDS
#undef PACKED_VECTOR
#if ON_CPU || OUT_BYTES >= 4 || VECTOR * OUT_BYTES < 4
#define PACKED_WORDS 0
#define PACKED_VECTOR V(OUT_STORAGE)
#else
#define PACKED_WORDS (VECTOR * OUT_BYTES / 4)
#if PACKED_WORDS == 1
#define PACKED_VECTOR uint
#elif PACKED_WORDS == 2
#define PACKED_VECTOR uint2
#elif PACKED_WORDS == 4
#define PACKED_VECTOR uint4
#else
#define PACKED_VECTOR uint8
#endif
#endif
typedef PACKED_VECTOR CAT(packed_, TARGET);

INLINE PACKED_VECTOR CAT(pack_, TARGET)(V(OUT_FROM) x)
{
#if PACKED_WORDS
    const int in_word = 4 / OUT_BYTES, bits = 8 * OUT_BYTES;
    union { PACKED_VECTOR all; uint word[PACKED_WORDS]; } packed = {0};
#ifdef ENCODES_PAIRS
    const COMPONENTS_V(float) from = {CAT(to_odd_float_, TARGET)(x)};
    UNROLLED for (int j = 0; j < VECTOR; j += 2)
        packed.word[j / in_word] |= CAT(encode_pair_, TARGET)(from.at[j], from.at[j + 1]) << j % in_word * bits;
#else
    const COMPONENTS_V(OUT_STORAGE) from = {CAT(encode_, TARGET)(x)};
    UNROLLED for (int j = 0; j < VECTOR; j++)
        packed.word[j / in_word] |= ((uint)from.at[j] & ((1u << bits) - 1)) << j % in_word * bits;
#endif
    return packed.all;
#elif defined(ENCODES_PAIRS) && VECTOR == 1
    return (OUT_STORAGE)CAT(encode_pair_, TARGET)(CAT(to_odd_float_, TARGET)(x), 0);
#else
    return CAT(encode_, TARGET)(x);
#endif
}

INLINE OUT_STORAGE CAT(unpack_, TARGET)(PACKED_VECTOR packed, int j)
{
#if PACKED_WORDS
    const union { PACKED_VECTOR all; uint word[PACKED_WORDS]; } from = {packed};
    return (OUT_STORAGE)(from.word[j * OUT_BYTES / 4] >> j * OUT_BYTES % 4 * 8);
#else
    const COMPONENTS_V(OUT_STORAGE) from = {packed};
    return from.at[j];
#endif
}

/* The offset of a row of a cursor's run, in the target's buffer. */
INLINE long CAT(offset_in_, TARGET)(const cursor_t *c, offset_t row, const sink_t *sink, const geometry_t *g)
{
    const offset_t down = g->source[INPUTS + TARGET].run_stride;
    return sink->targets->of[TARGET].offset + (c->start.of[INPUTS + TARGET] + row * down);
}

/* As SELDOM in read/address.cl. */
#if ON_CPU
#define SELDOM_STORED _Pragma("nounroll")
#else
#define SELDOM_STORED UNROLLED
#endif

/* Stores component j of a vector, of which x has each part. */
INLINE void CAT(store_element_, TARGET)(const PACKED_VECTOR *x, int j, long at, const sink_t *sink)
{
    UNROLLED for (int part = 0; part < STORED_PARTS; part++)
        ((__global OUT_STORAGE *)sink->data[TARGET])[at * STORED_PARTS + part] = CAT(unpack_, TARGET)(x[part], j);
}

#undef STORED_PIECE
#if ROWS * OUT_BYTES >= 16
#define STORED_PIECE CAT(OUT_STORAGE, ROWS)
#elif ROWS * OUT_BYTES == 8
#define STORED_PIECE uint2
#else
#define STORED_PIECE uint
#endif

/* Stores vector v of a block, which lies at `at`. A complex one is a vector for each part. */
INLINE void CAT(store_vector_, TARGET)(const PACKED_VECTOR *x, const block_t *b, int v, long at,
                                       const sink_t *sink, const geometry_t *g)
{
    const offset_t down = g->source[INPUTS + TARGET].run_stride, across = g->source[INPUTS + TARGET].column_stride;
    __global OUT_STORAGE *out = (__global OUT_STORAGE *)sink->data[TARGET] + at * STORED_PARTS;
#if VECTOR > 1 && ROWS * COLUMNS == VECTOR && STORED_PARTS == 1
    const bool dense = (ROWS == 1 || down == COLUMNS) && (COLUMNS == 1 || across == 1);
    const bool whole = b->columns == COLUMNS && (!is_masked(b, v) || (b->from <= v * ROWS && (v + 1) * ROWS <= b->to));
#if ON_CPU
    if (dense && whole) {
        if (ROWS == 1 || v * VECTOR * OUT_BYTES % 64 == 0)
            foresee(out, down * OUT_BYTES);
        STORE_LOOSE(PACKED_VECTOR, VECTOR, x[0], out);
        return;
    }
    /* The last few columns, in pieces whose sizes are constants. */
    if (dense && ROWS == 1) {
        const COMPONENTS_V(OUT_STORAGE) from = {x[0]};
        UNROLLED for (int part = VECTOR / 2; part >= 1; part /= 2) {
            const int done = b->columns & -2 * part;
            if (b->columns & part)
                UNROLLED for (int c = 0; c < part; c++)
                    out[done + c] = from.at[done + c];
        }
        return;
    }
#else
    if (dense && whole && !g->loose_targets && (at & (VECTOR - 1)) == 0) {
#if NVIDIA && READS_AGAIN && VECTOR * OUT_BYTES == 16
        /* These leave the cache first, so that it keeps the elements that will be read again. */
        const uint4 w = BITCAST(uint4, x[0]);
        asm volatile("st.global.cs.v4.u32 [%4], {%0, %1, %2, %3};" :: "r"(w.x), "r"(w.y), "r"(w.z), "r"(w.w), "l"(out));
#else
        *(__global PACKED_VECTOR *)out = x[0];
#endif
        return;
    }
#endif
#elif !ON_CPU && ROWS > 1 && COLUMNS > 1 && ROWS * OUT_BYTES >= 4 && (ROWS & (ROWS - 1)) == 0 && STORED_PARTS == 1
    /* Such a vector is aligned only to ROWS elements, so it goes in pieces, as in read/aligned.cl. */
    if (down == COLUMNS && across == 1 && !is_masked(b, v) && !g->loose_targets && (at & (ROWS - 1)) == 0) {
        const union { PACKED_VECTOR all; STORED_PIECE piece[VECTOR / ROWS]; } pieces = {x[0]};
        UNROLLED for (int c = 0; c < COLUMNS; c++)
            ((__global STORED_PIECE *)out)[c] = pieces.piece[c];
        return;
    }
#endif
    const COMPONENTS_V(int) exists = {present(b, v)};
    SELDOM_STORED for (int j = 0; j < ROWS * COLUMNS; j++) {
        if (exists.at[j] && j % COLUMNS < b->columns)
            CAT(store_element_, TARGET)(x, j, at + (j / COLUMNS * down + j % COLUMNS * across), sink);
    }
}
