/* Reads one unit and widens it to VALUE. Fetching and decoding are separate,
 * so that all of a tile's loads are in flight before the first is used. */

#define LOAD_GATHER 0  /* a scalar load per lane, lane_stride apart */
#define LOAD_LOOSE 1   /* vloadn, at any address */
#define LOAD_ALIGNED 2 /* one wide load; rows peel their ends to allow it */
#define LOAD_SHIFTED 3 /* two aligned wide loads, shifted into place */

#define UNIT_WORDS (VECTOR * IN_BYTES / 4)
typedef const __global IN_STORAGE *input_t;

INLINE float half_to_float(ushort bits)
{
#if NVIDIA
    float x;
    asm("{ .reg .f16 h; mov.b16 h, %1; cvt.f32.f16 %0, h; }" : "=f"(x) : "h"(bits));
    return x;
#else
    return vload_half(0, (const __private half *)&bits);
#endif
}

INLINE VALUE decode_one(IN_STORAGE x)
{
#if IN_KIND == KIND_HALF
    return half_to_float(x);
#elif IN_KIND == KIND_BFLOAT
    return as_float((uint)x << 16);
#elif IN_KIND == KIND_BOOL
    return x != 0;
#else
    return x;
#endif
}

/* GPUs have no narrow registers: their compilers split a uchar16 load into
 * many. So narrow elements are fetched as words and cut out with shifts. */
#if LOAD >= LOAD_ALIGNED && IN_BYTES < 4 && UNIT_WORDS >= 1

#if UNIT_WORDS == 1
#define RAW uint
#elif UNIT_WORDS == 2
#define RAW uint2
#elif UNIT_WORDS == 4
#define RAW uint4
#else
#define RAW uint8
#endif

INLINE value_v decode(RAW raw)
{
    const union { RAW all; uint word[UNIT_WORDS]; } from = {raw};
    LANES_V(VALUE) to;
    UNROLLED for (int l = 0; l < VECTOR; l++) {
        const uint word = from.word[l * IN_BYTES / 4];
        to.lane[l] = decode_one((IN_STORAGE)(word >> (l * IN_BYTES % 4 * 8)));
    }
    return to.all;
}

#else

#define RAW V(IN_STORAGE)

INLINE value_v decode(RAW raw)
{
#if VECTOR == 1
    return decode_one(raw);
#elif IN_KIND == KIND_HALF
    return V(vload_half)(0, (const __private half *)&raw);
#elif IN_KIND == KIND_BFLOAT
    return BITCAST(V(float), CONVERT(V(uint), raw) << 16);
#elif IN_KIND == KIND_BOOL
    return CONVERT(V(VALUE), min(raw, (RAW)1));
#else
    return CONVERT(V(VALUE), raw);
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

/* Reads a unit lane by lane, and never outside the view. */
INLINE RAW fetch_clamped(input_t in, offset_t at, const geometry_t *g)
{
    const offset_t lane_stride = LOAD == LOAD_GATHER ? (offset_t)g->lane_stride : 1;
    LANES_V(IN_STORAGE) x;
    SELDOM for (int l = 0; l < VECTOR; l++) {
        const offset_t offset = LARGER(at + l * lane_stride, (offset_t)g->first);
        x.lane[l] = in[SMALLER(offset, (offset_t)g->last)];
    }
    return BITCAST(RAW, x.all);
}

#if LOAD == LOAD_SHIFTED

INLINE RAW fetch(input_t in, offset_t at, const geometry_t *g)
{
    const uint skip = ((uint)at & (VECTOR - 1)) * IN_BYTES;
    const __global RAW *aligned = (const __global RAW *)(in + (at & -VECTOR));
    union { RAW part[2]; uint word[2 * UNIT_WORDS]; } x;
    x.part[0] = aligned[0];
    x.part[1] = aligned[1];
    UNROLLED for (int by = UNIT_WORDS / 2; by >= 1; by /= 2)
        UNROLLED for (int w = 0; w < UNIT_WORDS + by; w++)
            x.word[w] = skip & (4 * by) ? x.word[w + by] : x.word[w];
    UNROLLED for (int w = 0; w < UNIT_WORDS; w++) {
#if NVIDIA && IN_BYTES < 4
        asm("shf.r.wrap.b32 %0, %0, %1, %2;" : "+r"(x.word[w]) : "r"(x.word[w + 1]), "r"(skip * 8));
#else
        x.word[w] = (uint)(((ulong)x.word[w + 1] << 32 | x.word[w]) >> (skip % 4 * 8));
#endif
    }
    return x.part[0];
}

#else

#if ROWS * IN_BYTES >= 16
#define PIECE CAT(IN_STORAGE, ROWS)
#elif ROWS * IN_BYTES == 8
#define PIECE uint2
#else
#define PIECE uint
#endif

INLINE RAW fetch(input_t in, offset_t at, const geometry_t *g)
{
#if VECTOR == 1
    return in[at];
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
    typedef RAW __attribute__((aligned(IN_BYTES))) loose_t;
    return *(const __global loose_t *)(in + at);
#elif LOAD == LOAD_LOOSE
    return V(vload)(0, in + at);
#else
    LANES_V(IN_STORAGE) x;
    UNROLLED for (int l = 0; l < VECTOR; l++)
        x.lane[l] = in[at + l * (offset_t)g->lane_stride];
    return x.all;
#endif
}

#endif

/* Whether fetch stays inside the view for every unit from `from` to `to`. */
INLINE bool can_fetch(offset_t from, offset_t to, const geometry_t *g)
{
#if VECTOR == 1
    return true;
#elif LOAD == LOAD_SHIFTED
    return (from & -VECTOR) >= (offset_t)g->first && (to & -VECTOR) + 2 * VECTOR - 1 <= (offset_t)g->last;
#elif LOAD == LOAD_GATHER
    return to + (VECTOR - 1) * (offset_t)g->lane_stride <= (offset_t)g->last;
#else
    return from >= (offset_t)g->first && to + VECTOR - 1 <= (offset_t)g->last;
#endif
}
