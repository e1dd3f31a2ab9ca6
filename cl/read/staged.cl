/* Reads one input through the stage. A piece is one aligned load, of PIECE_ELEMENTS.
 *
 * Every element has the same place within its piece in the stage as in the input. So pieces are
 * copied whole however the box is aligned, and the stage is still a plain strided tensor. */
/* Needs: INPUT, LOADS, PIECE_ELEMENTS, SRC_BYTES, SRC_STORAGE, STAGE_IS_FLAT, STAGE_ITEMS,
 * UNROLL, WALK. */

#if PIECE_ELEMENTS * SRC_BYTES == 16
typedef uint4 FROM(piece);
#elif PIECE_ELEMENTS * SRC_BYTES == 8
typedef uint2 FROM(piece);
#elif PIECE_ELEMENTS * SRC_BYTES == 4
typedef uint FROM(piece);
#else
typedef ushort FROM(piece);
#endif

/* A work-item's share of a box on its way to the stage. */
typedef struct {
    FROM(piece) piece[LOADS];
#if !STAGE_IS_FLAT
    offset_t from[LOADS]; /* where each lies in an aligned box: in the input, */
    int to[LOADS];        /* and in the stage */
#endif
} FROM(cargo);

INLINE __local SRC_STORAGE *FROM(staged)(input_t in, const stage_t *stage)
{
    return (__local SRC_STORAGE *)(in.room + stage->input[INPUT].elements_at);
}

/* Pieces that the box does not have may wrap. */
INLINE void FROM(open_cargo)(FROM(cargo) *cargo, uint item, const stage_t *stage)
{
#if !STAGE_IS_FLAT
    UNROLLED for (int i = 0; i < LOADS; i++) {
        cargo->from[i] = IN_NEST(number_t, item + i * STAGE_ITEMS, stage->piece_nest, stage->from_step);
        cargo->to[i] = IN_NEST(int, item + i * STAGE_ITEMS, stage->piece_nest, stage->to_step);
    }
#endif
}

/* The elements before a box's origin in the same piece. */
INLINE int FROM(skew)(const box_t *box)
{
    return box->origin.of[INPUT] & (PIECE_ELEMENTS - 1);
}

/* Near an end of the view, some pieces are wholly or partly outside it. */
INLINE bool FROM(is_near_end)(const box_t *box, const stage_t *stage, const source_t *s)
{
    const offset_t origin = box->origin.of[INPUT];
    return (origin & -PIECE_ELEMENTS) < (offset_t)FIRST_OF(s) || origin + reach_of(box, stage) > (offset_t)s->last + 1;
}

INLINE void FROM(load_cargo)(FROM(cargo) *cargo, input_t in, const box_t *box, uint item, const stage_t *stage,
                             const geometry_t *g)
{
    const offset_t origin = box->origin.of[INPUT];
    const int left = FROM(is_near_end)(box, stage, SOURCE(g)) ? 0 : (int)(pieces_in(box, stage) - item);
    UNROLLED for (int i = 0; i < LOADS; i++) {
#if STAGE_IS_FLAT
        const __global FROM(piece) *piece = (const __global FROM(piece) *)(ELEMENTS(in) + (origin & -PIECE_ELEMENTS)) + item + i * STAGE_ITEMS;
#else
        const __global FROM(piece) *piece = (const __global FROM(piece) *)ELEMENTS(in) + (number_t)(origin + cargo->from[i]) / PIECE_ELEMENTS;
#endif
        if (i * STAGE_ITEMS < left)
            cargo->piece[i] = *piece;
    }
}

INLINE void FROM(stage_near_end)(input_t in, const box_t *box, uint item, const stage_t *stage, const source_t *s)
{
    _Pragma("nounroll") for (uint piece = item; piece < pieces_in(box, stage); piece += STAGE_ITEMS) {
        const offset_t at = (box->origin.of[INPUT] + IN_NEST(offset_t, piece, stage->piece_nest, stage->from_step)) & -PIECE_ELEMENTS;
        const int place = (FROM(skew)(box) + IN_NEST(int, piece, stage->piece_nest, stage->to_step)) & -PIECE_ELEMENTS;
        const offset_t begin = max(at, (offset_t)FIRST_OF(s)), end = min(at + PIECE_ELEMENTS, (offset_t)s->last + 1);
        __local SRC_STORAGE *to = FROM(staged)(in, stage) + place;
        if (end - begin == PIECE_ELEMENTS)
            *(__local FROM(piece) *)to = *(const __global FROM(piece) *)(ELEMENTS(in) + at);
        else
            _Pragma("nounroll") for (offset_t next = begin; next < end; next++)
                to[next - at] = ELEMENTS(in)[next];
    }
}

INLINE void FROM(unload_cargo)(const FROM(cargo) *cargo, input_t in, const box_t *box, uint item,
                               const stage_t *stage, const geometry_t *g)
{
    __local FROM(piece) *pieces = (__local FROM(piece) *)FROM(staged)(in, stage);
    const int left = (int)(stage->pieces - item);
    UNROLLED for (int i = 0; i < LOADS; i++) {
#if STAGE_IS_FLAT
        __local FROM(piece) *place = pieces + item + i * STAGE_ITEMS;
#else
        __local FROM(piece) *place = pieces + (uint)(FROM(skew)(box) + cargo->to[i]) / PIECE_ELEMENTS;
#endif
        if (i * STAGE_ITEMS < left)
            *place = cargo->piece[i];
    }
    if (FROM(is_near_end)(box, stage, SOURCE(g)))
        FROM(stage_near_end)(in, box, item, stage, SOURCE(g));
}

/* Fetches a block, whose vectors lie at the given offsets from `start`. Words may reach a few vectors
 * past the stage's last element, where there is room for that. */
INLINE void FROM(fetch_staged)(RAW raw[UNROLL], input_t in, const box_t *box, int start, const int offsets[UNROLL],
                               const block_t *b, const stage_t *stage, const geometry_t *g)
{
    const __local SRC_STORAGE *elements = FROM(staged)(in, stage);
    start += FROM(skew)(box);
#if WALK == WALK_WORDS
    const uint byte = start * SRC_BYTES;
    const __local uint *words = (const __local uint *)elements + byte / 4;
    FOR_VECTORS(v, b) {
        union { RAW all; uint word[VECTOR_WORDS]; } x;
        UNROLLED for (int w = v * VECTOR_WORDS; w < (v + 1) * VECTOR_WORDS; w++)
            x.word[w % VECTOR_WORDS] = ((ulong)words[w + 1] << 32 | words[w]) >> (byte % 4 * 8);
        raw[v] = x.all;
    }
#else
    FOR_VECTORS(v, b)
        raw[v] = *(const __local RAW *)(elements + start + offsets[v]);
#endif
}
