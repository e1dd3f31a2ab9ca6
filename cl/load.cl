/* Reads units of one input, and widens them to SRC_VALUE. Fetching and decoding
 * are separate, so that all of a tile's loads are in flight before the first is used. */

typedef SRC_VALUE FROM(element);
typedef V(SRC_VALUE) FROM(unit);

INLINE SRC_VALUE FROM(decode_one)(SRC_STORAGE x)
{
#if SRC_KIND == KIND_HALF
    return half_to_float(x);
#elif SRC_KIND == KIND_BFLOAT
    return as_float((uint)x << 16);
#elif SRC_KIND == KIND_BOOL
    return x != 0;
#else
    return x;
#endif
}

/* GPUs have no narrow registers: their compilers split a uchar16 load into
 * many. So narrow elements are fetched as words and cut out with shifts. */
#if LOAD >= LOAD_ALIGNED && SRC_BYTES < 4 && UNIT_WORDS >= 1

#if UNIT_WORDS == 1
#define RAW uint
#elif UNIT_WORDS == 2
#define RAW uint2
#elif UNIT_WORDS == 4
#define RAW uint4
#else
#define RAW uint8
#endif

INLINE V(SRC_VALUE) FROM(decode)(RAW raw)
{
    const union { RAW all; uint word[UNIT_WORDS]; } from = {raw};
    LANES_V(SRC_VALUE) to;
    UNROLLED for (int l = 0; l < VECTOR; l++) {
        const uint word = from.word[l * SRC_BYTES / 4];
        to.lane[l] = FROM(decode_one)((SRC_STORAGE)(word >> (l * SRC_BYTES % 4 * 8)));
    }
    return to.all;
}

#else

#define RAW V(SRC_STORAGE)

INLINE V(SRC_VALUE) FROM(decode)(RAW raw)
{
#if VECTOR == 1
    return FROM(decode_one)(raw);
#elif SRC_KIND == KIND_HALF
    return V(vload_half)(0, (const __private half *)&raw);
#elif SRC_KIND == KIND_BFLOAT
    return BITCAST(V(float), CONVERT(V(uint), raw) << 16);
#elif SRC_KIND == KIND_BOOL
    return CONVERT(V(SRC_VALUE), min(raw, (RAW)1));
#else
    return CONVERT(V(SRC_VALUE), raw);
#endif
}

#endif

/* Rare code stays a loop on a CPU, to build faster. On a GPU a loop would move
 * the vector from registers to memory. */
#if ON_CPU && LOAD != LOAD_GATHER
#define SELDOM _Pragma("nounroll")
#else
#define SELDOM UNROLLED
#endif

/* From a unit's first lane to another. */
INLINE offset_t FROM(lane_at)(int l, const source_t *s)
{
    return IS_DENSE ? l : l % COLUMNS * (offset_t)s->column_stride + l / COLUMNS % ROWS * (offset_t)s->run_stride;
}

/* Reads a unit lane by lane, and never outside the view. */
INLINE RAW FROM(fetch_clamped)(const __global SRC_STORAGE *in, offset_t at, const source_t *s)
{
    LANES_V(SRC_STORAGE) x;
    SELDOM for (int l = 0; l < VECTOR; l++) {
        const offset_t offset = LARGER(at + FROM(lane_at)(l, s), (offset_t)s->first);
        x.lane[l] = in[SMALLER(offset, (offset_t)s->last)];
    }
    return BITCAST(RAW, x.all);
}

#if LOAD == LOAD_SHIFTED

INLINE RAW FROM(fetch)(const __global SRC_STORAGE *in, offset_t at, const source_t *s)
{
    const uint skip = ((uint)at & (VECTOR - 1)) * SRC_BYTES;
    const __global RAW *aligned = (const __global RAW *)(in + (at & -VECTOR));
    union { RAW part[2]; uint word[2 * UNIT_WORDS]; } x;
    x.part[0] = aligned[0];
    x.part[1] = aligned[1];
    UNROLLED for (int by = UNIT_WORDS / 2; by >= 1; by /= 2)
        UNROLLED for (int w = 0; w < UNIT_WORDS + by; w++)
            x.word[w] = skip & (4 * by) ? x.word[w + by] : x.word[w];
    UNROLLED for (int w = 0; w < UNIT_WORDS; w++) {
#if NVIDIA && SRC_BYTES < 4
        asm("shf.r.wrap.b32 %0, %0, %1, %2;" : "+r"(x.word[w]) : "r"(x.word[w + 1]), "r"(skip * 8));
#else
        x.word[w] = (uint)(((ulong)x.word[w + 1] << 32 | x.word[w]) >> (skip % 4 * 8));
#endif
    }
    return x.part[0];
}

#else

#if ROWS * SRC_BYTES >= 16
#define PIECE CAT(SRC_STORAGE, ROWS)
#elif ROWS * SRC_BYTES == 8
#define PIECE uint2
#else
#define PIECE uint
#endif

INLINE RAW FROM(fetch)(const __global SRC_STORAGE *in, offset_t at, const source_t *s)
{
#if VECTOR == 1 || LOAD == LOAD_SPLAT
    return (RAW)in[at];
#elif LOAD == LOAD_ALIGNED && ROWS * COLUMNS < VECTOR
    /* Such a unit is aligned only to ROWS elements, so it comes in pieces. */
    union { RAW all; PIECE piece[VECTOR / ROWS]; } x = {0};
    UNROLLED for (int c = 0; c < COLUMNS; c++)
        x.piece[c] = ((const __global PIECE *)(in + at))[c];
    return x.all;
#elif LOAD == LOAD_ALIGNED
    return *(const __global RAW *)(in + at);
#elif LOAD == LOAD_LOOSE && ON_CPU && defined(__clang__)
    /* POCL's vloadn reads in pieces of 8 bytes, which are not always put together again. */
    typedef RAW __attribute__((aligned(SRC_BYTES))) loose_t;
    return *(const __global loose_t *)(in + at);
#elif LOAD == LOAD_LOOSE
    return V(vload)(0, in + at);
#else
    LANES_V(SRC_STORAGE) x;
    UNROLLED for (int l = 0; l < VECTOR; l++)
        x.lane[l] = in[at + FROM(lane_at)(l, s)];
    return x.all;
#endif
}

#endif

/* From one row of a run to the next. */
INLINE offset_t FROM(run_stride)(const geometry_t *g)
{
    return ROWS > 1 && IS_DENSE ? COLUMNS : (offset_t)SOURCE(g)->run_stride;
}

INLINE offset_t FROM(row_at)(const cursor_t *c, offset_t row, const geometry_t *g)
{
    return c->start.of[INPUT] + row * FROM(run_stride)(g);
}

INLINE offset_t FROM(unit_at)(const cursor_t *c, offset_t u, const geometry_t *g)
{
    if (PACKED && IS_DENSE)
        return c->start.of[INPUT] + u * VECTOR;
    return FROM(row_at)(c, c->row, g) + u * (c->unit_rows * FROM(run_stride)(g));
}

/* Whether fetch stays inside the view for every unit from `from` to `to`. */
INLINE bool FROM(can_fetch)(offset_t from, offset_t to, const source_t *s)
{
    const offset_t low = MAY_REVERSE ? min(from, to) : from, high = MAY_REVERSE ? max(from, to) : to;
#if VECTOR == 1 || LOAD == LOAD_SPLAT
    return true;
#elif LOAD == LOAD_SHIFTED
    return (low & -VECTOR) >= (offset_t)s->first && (high & -VECTOR) + 2 * VECTOR - 1 <= (offset_t)s->last;
#elif LOAD == LOAD_GATHER
    const offset_t down = (ROWS - 1) * (offset_t)s->run_stride, across = (COLUMNS - 1) * (offset_t)s->column_stride;
    if (!MAY_REVERSE)
        return high + down + across <= (offset_t)s->last;
    return low + SMALLER(down, 0) + SMALLER(across, 0) >= (offset_t)s->first &&
           high + LARGER(down, 0) + LARGER(across, 0) <= (offset_t)s->last;
#else
    return low >= (offset_t)s->first && high + VECTOR - 1 <= (offset_t)s->last;
#endif
}

/* The same for a block's first whole units. */
INLINE bool FROM(can_read)(const cursor_t *c, offset_t units, const geometry_t *g)
{
    return (COLUMNS == 1 && LOAD != LOAD_SHIFTED) ||
           FROM(can_fetch)(FROM(unit_at)(c, 0, g), FROM(unit_at)(c, units - 1, g), SOURCE(g));
}

INLINE void FROM(read_units)(FROM(unit) x[UNROLL], input_t in, const cursor_t *c, int units, const geometry_t *g)
{
    RAW raw[UNROLL];
    if (PACKED && !FROM(can_read)(c, UNROLL, g)) {
        _Pragma("unroll 1") for (int next = 0; next < UNROLL; next++) {
            UNROLLED for (int u = 0; u + 1 < UNROLL; u++)
                raw[u] = next ? raw[u + 1] : (RAW)0;
            raw[UNROLL - 1] = FROM(fetch_clamped)(ELEMENTS(in), FROM(unit_at)(c, next, g), SOURCE(g));
        }
    } else {
        UNROLLED for (int u = 0; u < UNROLL; u++) {
            /* Chosen by a branch, the first unit would be copied, and so waited for. */
            const offset_t own = FROM(unit_at)(c, u, g), first = FROM(unit_at)(c, 0, g);
            if (IS_DENSE && (u * ROWS * COLUMNS * SRC_BYTES % 64 < ROWS * COLUMNS * SRC_BYTES || (ROWS == 1 && !PACKED)))
                foresee(ELEMENTS(in) + own);
            if (u == 0 || u < units || !SKIPS_MISSING)
                raw[u] = FROM(fetch)(ELEMENTS(in), u < units ? own : first, SOURCE(g));
        }
    }
#if PACKED && IS_DENSE
    /* The units hold VECTOR whole rows of UNROLL elements: transpose them. */
    LANES_V(SRC_VALUE) rows[UNROLL];
    UNROLLED for (int u = 0; u < UNROLL; u++)
        rows[u].all = FROM(decode)(raw[u]);
    UNROLLED for (int u = 0; u < UNROLL; u++) {
        LANES_V(SRC_VALUE) column;
        UNROLLED for (int l = 0; l < VECTOR; l++)
            column.lane[l] = rows[(l * UNROLL + u) / VECTOR].lane[(l * UNROLL + u) % VECTOR];
        x[u] = column.all;
    }
#else
    UNROLLED for (int u = 0; u < UNROLL; u++)
        x[u] = FROM(decode)(raw[u]);
#endif
}

/* A wide load may cover elements beside the run, but never beyond the view. */
INLINE FROM(unit) FROM(read_unit)(input_t in, const cursor_t *c, offset_t row, const geometry_t *g)
{
    const offset_t at = FROM(row_at)(c, row, g);
    const bool wide = LOAD != LOAD_GATHER && FROM(can_fetch)(at, at, SOURCE(g));
    return FROM(decode)(wide ? FROM(fetch)(ELEMENTS(in), at, SOURCE(g)) : FROM(fetch_clamped)(ELEMENTS(in), at, SOURCE(g)));
}

INLINE SRC_VALUE FROM(read_element)(input_t in, const cursor_t *c, offset_t row, const geometry_t *g)
{
    return FROM(decode_one)(ELEMENTS(in)[FROM(row_at)(c, row, g)]);
}

#undef RAW
#undef PIECE
#undef SELDOM
