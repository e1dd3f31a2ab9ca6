/* Reads short rows on a CPU, with a row for each component, so that no work is done across a vector.
 * It loads a strip of 16 bytes from each row, and transposes those in registers. Edges are gathered.
 *
 * The rows are the run, or else an axis of PACK elements inside it. Each step along the run then
 * gives PACK vectors. */
/* Needs: COLUMNS, ON_CPU, PACK, PACK_TYPE, ROWS, SRC_BYTES, SRC_STORAGE, UNROLL, VECTOR,
 * WHOLE_SLICES. */

#undef STRIP_ELEMENTS
#undef TURNS
#if SRC_BYTES == 1
#define STRIP_ELEMENTS 16
#define TURNS TURNS_8
#elif SRC_BYTES == 2
#define STRIP_ELEMENTS 8
#define TURNS TURNS_4
#elif SRC_BYTES == 4
#define STRIP_ELEMENTS 4
#define TURNS TURNS_2
#else
#define STRIP_ELEMENTS 2
#define TURNS TURNS_1
#endif

INLINE RAW FROM(fetch)(input_t in, offset_t at, const source_t *s)
{
    return FROM(fetch_clamped)(ELEMENTS(in), at, s);
}

/* A row's last strip reaches past its end. */
INLINE bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *s)
{
    return FROM(components_fit)(low, high + (PACK - 1) + (STRIP_ELEMENTS - 1), s);
}

/* Each version of fetch_strips fetches `count` vectors, which start at neighbouring elements from
 * `at` on. To transpose, it shuffles the two halves of its strips together, as one would a pack of
 * cards, once for each bit of their number. */

#if defined(PACK_TYPE) && ON_CPU && defined(__clang__)

/* Such rows lie end to end, and each is one narrow integer. */
INLINE void FROM(fetch_strips)(RAW *raw, int count, input_t in, offset_t at, const source_t *s)
{
    const V(PACK_TYPE) rows = LOAD_LOOSE(V(PACK_TYPE), VECTOR, ELEMENTS(in) + at);
    UNROLLED for (int v = 0; v < PACK; v++)
        raw[v] = CONVERT(RAW, rows >> (PACK_TYPE)(8 * SRC_BYTES * v));
}

#elif defined(__AVX2__) && ON_CPU && defined(__clang__)

/* A register holds two strips, and one instruction takes turns from two registers within each. */
#define TURNS_1(i) (i), (i) + 2 * STRIP_ELEMENTS
#define TURNS_2(i) TURNS_1(i), TURNS_1((i) + 1)
#define TURNS_4(i) TURNS_2(i), TURNS_2((i) + 2)
#define TURNS_8(i) TURNS_4(i), TURNS_4((i) + 4)
#define ZIP(a, b, i) __builtin_shufflevector(a, b, TURNS(i), TURNS((i) + STRIP_ELEMENTS))

INLINE void FROM(fetch_strips)(RAW *raw, int count, input_t in, offset_t at, const source_t *s)
{
    typedef SRC_STORAGE pair_t __attribute__((ext_vector_type(2 * STRIP_ELEMENTS)));
    typedef uint raw_words_t __attribute__((ext_vector_type(VECTOR_WORDS)));
    const int half_way = VECTOR / 2, half_words = VECTOR_WORDS / 2;
    pair_t pairs[VECTOR / 2];
    const __global SRC_STORAGE *row = ELEMENTS(in) + at;
    UNROLLED for (int j = 0; j < half_way; j++) {
        HIDE_ADDRESS(row);
        const offset_t other = FROM(component_at)(j + half_way, s) - FROM(component_at)(j, s);
        const uint4 first = LOAD_LOOSE(uint4, 4, row), second = LOAD_LOOSE(uint4, 4, row + other);
        row += FROM(component_at)(j + 1, s) - FROM(component_at)(j, s);
        pairs[j] = __builtin_astype((uint8)(first, second), pair_t);
        KEEP_APART(pairs[j]);
    }
    UNROLLED for (int round = 1; round < half_way; round *= 2) {
        pair_t next[VECTOR / 2];
        UNROLLED for (int j = 0; j < half_way / 2; j++) {
            next[2 * j] = ZIP(pairs[j], pairs[j + half_way / 2], 0);
            next[2 * j + 1] = ZIP(pairs[j], pairs[j + half_way / 2], STRIP_ELEMENTS / 2);
        }
        UNROLLED for (int j = 0; j < half_way; j++) {
            pairs[j] = next[j];
            KEEP_APART(pairs[j]);
        }
    }
    /* The first strips, end to end, now hold the vectors' first halves, and the second the rest. */
    UNROLLED for (int v = 0; v < STRIP_ELEMENTS; v++) {
        raw_words_t x;
        UNROLLED for (int w = 0; w < VECTOR_WORDS; w++) {
            const int place = v * half_words + w % half_words;
            x[w] = __builtin_astype(pairs[place / 4], uint8)[place % 4 + w / half_words * 4];
        }
        if (v < count)
            raw[v] = __builtin_astype(x, RAW);
    }
}

#else

INLINE void FROM(fetch_strips)(RAW *raw, int count, input_t in, offset_t at, const source_t *s)
{
    typedef CAT(SRC_STORAGE, STRIP_ELEMENTS) strip_t;
    union { strip_t strip[VECTOR]; RAW vector[STRIP_ELEMENTS]; } all;
    UNROLLED for (int j = 0; j < VECTOR; j++)
        all.strip[j] = LOAD_LOOSE(strip_t, STRIP_ELEMENTS, ELEMENTS(in) + at + FROM(component_at)(j, s));
    UNROLLED for (int round = 1; round < VECTOR; round *= 2) {
        strip_t next[VECTOR];
        UNROLLED for (int j = 0; j < VECTOR / 2; j++) {
            strip_t low = 0, high = 0;
            low.even = all.strip[j].lo, low.odd = all.strip[j + VECTOR / 2].lo;
            high.even = all.strip[j].hi, high.odd = all.strip[j + VECTOR / 2].hi;
            next[2 * j] = low, next[2 * j + 1] = high;
        }
        UNROLLED for (int j = 0; j < VECTOR; j++)
            all.strip[j] = next[j];
    }
    UNROLLED for (int v = 0; v < STRIP_ELEMENTS; v++)
        if (v < count)
            raw[v] = all.vector[v];
}

#endif

/* Asks for the lines of the rows that come next. */
INLINE void FROM(foresee_strips)(input_t in, offset_t at, const source_t *s)
{
    const int row_bytes = (PACK > 1 ? PACK : WHOLE_SLICES ? UNROLL : 64) * SRC_BYTES;
    const bool down_columns = PACK > 1 && ROWS == 1 && !WHOLE_SLICES;
    const long ahead = down_columns     ? bytes_to_next_tile(s->run_stride * SRC_BYTES, 1024)
                       : row_bytes < 64 ? 2048
                                        : 2 * COLUMNS * s->column_stride * SRC_BYTES;
    const int every = LARGER(64 / row_bytes, 1);
    size_t line = (size_t)(ELEMENTS(in) + at) + ahead;
    UNROLLED for (int j = 0; j < ROWS * COLUMNS; j += every) {
        HIDE_ADDRESS(line);
        prefetch_line((const __global void *)line, 0);
        line += (FROM(component_at)(j + every, s) - FROM(component_at)(j, s)) * SRC_BYTES;
    }
}

/* Missing vectors are 0, or elements beyond the row. */
INLINE void FROM(fetch_block)(RAW raw[UNROLL], input_t in, const cursor_t *c, int vectors, const geometry_t *g)
{
    const int row = PACK > 1 ? PACK : UNROLL;
    UNROLLED for (int v = 0; v < UNROLL; v++)
        raw[v] = 0;
    UNROLLED for (int step = 0; step < UNROLL / row; step++) {
        UNROLLED for (int along = 0; along < row; along += STRIP_ELEMENTS) {
            const int v = step * row + along;
            const offset_t at = FROM(vector_at)(c, step, g) + along;
            if (v > 0 && v >= vectors)
                continue;
            if (along * SRC_BYTES % 64 == 0)
                FROM(foresee_strips)(in, at, SOURCE(g));
            FROM(fetch_strips)(raw + v, SMALLER(row - along, STRIP_ELEMENTS), in, at, SOURCE(g));
        }
    }
}
