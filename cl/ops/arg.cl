/* min, max and maxabs with indices. A block is searched for its best element
 * only if its peak can win, which is rare after the first few.
 *
 * Of equal elements, the lowest index wins. For LAST_INDEX, the state's indices are mirrored. */
/* Needs: BACKWARD, COLUMNS, INDEX, IN_BYTES, LAST_INDEX, MAGNITUDE, MASKS, NVIDIA, ON_CPU,
 * RESULT, ROWS, SKIP_NAN, SMALLEST, UNROLL, WHOLE_SLICES. */

#define STATE \
    FIELD(SCORE, best) \
    FIELD(INDEX, index) /* NO_INDEX until an element takes part */
typedef struct { STATE } state_t;

DEFINE_SPREAD(PER_SLOT(spread_score), RESULT)

INLINE state_t identity(void)
{
    const state_t nothing = {.best = (W(RESULT))WORST, .index = (index_w)NO_INDEX};
    return nothing;
}

INLINE state_t merge(state_t a, state_t b)
{
    const W(int) holds = CONVERT(W(int), BEATS(a.best, b.best) | ((a.best != a.best) & (b.best == b.best)));
    const W(int) falls = CONVERT(W(int), BEATS(b.best, a.best) | ((b.best != b.best) & (a.best == a.best)));
    const W(int) wins = falls | ((holds == 0) & CONVERT(W(int), b.index < a.index));
    a.best = PICK_W(RESULT, wins, b.best, a.best);
    a.index = PICK_W(INDEX, wins, b.index, a.index);
    return a;
}

#define MIRRORED(index) (LAST_INDEX ? NO_INDEX - 1 - (index) : (index))

/* A block's rows, numbered in the order in which they win ties. */
#define FROM_THE_END (BACKWARD != LAST_INDEX)
#define BLOCK_ROWS (UNROLL * ROWS)

INLINE V(int) PER_SLOT(ordinals)(int v)
{
    const V(int) row = v * ROWS + component_rows();
    return FROM_THE_END ? BLOCK_ROWS - 1 - row : row;
}

INLINE index_w PER_SLOT(index_of)(W(int) ordinal, const block_t *b)
{
    const W(uint) row = BITCAST(W(uint), FROM_THE_END ? BLOCK_ROWS - 1 - ordinal : ordinal);
    const W(UNSIGNED(INDEX)) index = (UNSIGNED(INDEX))b->index +
                                     CONVERT(W(UNSIGNED(INDEX)), row / ROWS) * (UNSIGNED(INDEX))b->vector_weight +
                                     CONVERT(W(UNSIGNED(INDEX)), row % ROWS) * (UNSIGNED(INDEX))b->row_weight;
    return BITCAST(W(INDEX), MIRRORED(index));
}

/* A tie counts only if the block starts before the best so far. */
INLINE bool PER_SLOT(can_win)(W(RESULT) peak, const state_t *s, const block_t *b)
{
    const W(int) is_earlier = FROM_THE_END ? (W(int))0 == 0 : MASK((INDEX)MIRRORED((UNSIGNED(INDEX))b->index) < s->index);
    return WHOLE_SLICES || any_output(MASK(peak == s->best) ? is_earlier : MASK(!BEATS(s->best, peak)));
}

/* As merge() does, in fewer instructions, unless the block's best is NaN. */
INLINE void PER_SLOT(take_best)(state_t *s, state_t block)
{
    if (WHOLE_SLICES) {
        *s = block;
        return;
    }
    const index_w kept = PICK_W(INDEX, block.best == s->best, min(block.index, s->index), s->index);
    s->index = PICK_W(INDEX, BEATS(block.best, s->best), block.index, kept);
    s->best = PICK_W(RESULT, s->index == block.index, block.best, s->best);
}

#if !IN_IS_REAL && IN_BYTES <= 2

/* A narrow score, in the top bits of a RESULT. */
#define SCORE_SHIFT (32 - 8 * IN_BYTES)
INLINE V(RESULT) PER_SLOT(raised_scores)(const block_t *b, int v)
{
#if IN_WORDS && !MAGNITUDE
    return raised(b, v) & (RESULT)(~0u << SCORE_SHIFT);
#else
    return PER_SLOT(scores)(values(b, v)) << SCORE_SHIFT;
#endif
}

/* A byte's key fits in half a word, so that two are made at once. */
#define HAS_HALF_KEYS (IN_WORDS && IN_BYTES == 1 && !MAGNITUDE && COLUMNS == 1)
#if HAS_HALF_KEYS

/* The best key of a block's vectors that have no mask, as take() makes them. */
INLINE RESULT PER_SLOT(best_half_key)(const block_t *b)
{
    const uint flip = SMALLEST ? 0 : 0x00ff00ff;
    uint best = ((uint)WORST >> 16) * 0x10001;
    FOR_VECTORS(v, b) {
        const COMPONENTS_V(int) ordinals = {PER_SLOT(ordinals)(v)};
        UNROLLED for (int w = 0; w < BLOCK_WORDS && !is_masked(b, v); w++) {
            UNROLLED for (int odd = 0; odd < 2; odd++) {
                const uint bytes = word_of(b, v, w) << (odd ? 0 : 8) & 0xff00ff00;
                const uint places = (ordinals.at[4 * w + odd] | ordinals.at[4 * w + odd + 2] << 16) ^ flip;
                best = better_halves(best, bytes | places, SMALLEST);
            }
        }
    }
    const RESULT key = NVIDIA >= 9 ? better_half(best, SMALLEST) : best;
    return (key & (RESULT)0xff000000) | (key >> 16 & 0xff) | (SMALLEST ? 0 : 0xff00);
}

#endif

/* With its ordinal below it, that makes a key, and the best key wins. This takes a GPU little
 * longer than finding the peak. */
INLINE void take(state_t *s, const block_t *b)
{
    if (ON_CPU && !PER_SLOT(can_win)(PER_SLOT(peak)(b), s, b))
        return;
    const int flip = SMALLEST ? 0 : 0xffff;
    V(RESULT) keys = WORST;
    FOR_VECTORS(v, b) {
        const V(RESULT) key = PER_SLOT(raised_scores)(b, v) | BITCAST(V(RESULT), PER_SLOT(ordinals)(v) ^ flip);
        const V(RESULT) counted_key = chosen(b, v) ? key : (V(RESULT))WORST;
        if (!HAS_HALF_KEYS || is_masked(b, v))
            keys = BETTER(counted_key, keys);
    }
    W(RESULT) key = PER_SLOT(across_best)(keys);
#if HAS_HALF_KEYS
    if (!is_masked(b, 0))
        key = BETTER(key, PER_SLOT(best_half_key)(b));
#endif
    state_t block = {.best = key >> SCORE_SHIFT, .index = PER_SLOT(index_of)((BITCAST(W(int), key) ^ flip) & 0xffff, b)};
    if (MASKS)
        block.index = PICK_W(INDEX, key == WORST, NO_INDEX, block.index);
    PER_SLOT(take_best)(s, block);
}

#else

/* The first ordinal at which a score is the wanted one, or NaN, or either. */
INLINE W(int) PER_SLOT(first_match)(const block_t *b, V(RESULT) wanted, bool equal, bool nan)
{
    V(int) matches = BLOCK_ROWS;
    UNROLLED for (int i = 0; i < UNROLL; i++) {
        const int v = FROM_THE_END ? i : UNROLL - 1 - i;
        if (v > 0 && v >= b->vectors)
            continue;
        const V(RESULT) x = PER_SLOT(scores)(values(b, v));
        const V(int) match = CONVERT(V(int), !nan ? x == wanted : equal ? (x == wanted) | IS_NAN(x) : IS_NAN(x));
        matches = match & chosen(b, v) ? PER_SLOT(ordinals)(v) : matches;
    }
    return across_least(matches);
}

INLINE void take(state_t *s, const block_t *b)
{
    const W(RESULT) peak = PER_SLOT(peak)(b);
    if (!PER_SLOT(can_win)(peak, s, b))
        return;

    const V(RESULT) wanted = PER_SLOT(spread_score)(peak);
    /* On a GPU, only many narrow elements are worth a separate search for NaN. */
    const bool nan_wins = IN_IS_REAL && !SKIP_NAN, at_once = !ON_CPU && (BLOCK_ROWS <= 4 || IN_BYTES >= 4);
    W(int) first = PER_SLOT(first_match)(b, wanted, true, nan_wins && at_once);
    const bool has_nan = nan_wins && !(at_once && WHOLE_SLICES) && any_output(CONVERT(W(int), IS_NAN(peak)));
    if (has_nan && !at_once)
        first = min(first, PER_SLOT(first_match)(b, wanted, false, true));
    state_t block = {.best = peak, .index = PER_SLOT(index_of)(first, b)};
    if (SKIPS)
        block.index = PICK_W(INDEX, first == BLOCK_ROWS, NO_INDEX, block.index);
    if (has_nan && !WHOLE_SLICES)
        *s = merge(*s, block);
    else
        PER_SLOT(take_best)(s, block);
}

#endif

INLINE W(RESULT) finish(state_t s, long length)
{
#if SKIPS
    return PICK_W(RESULT, s.index == NO_INDEX, NO_RESULT, s.best);
#else
    return s.best;
#endif
}

INLINE index_w locate(state_t s)
{
    return SKIPS ? PICK_W(INDEX, s.index == NO_INDEX, -1, MIRRORED(s.index)) : MIRRORED(s.index);
}
