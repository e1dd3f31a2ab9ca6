/* The exact sum or mean, rounded once to the output's format. */

#if VALUES_BYTES == 8
#define RESULT double
#else
#define RESULT float
#endif
#define PRECISION (VALUES_KIND == KIND_HALF ? 11 : VALUES_KIND == KIND_BFLOAT ? 8 : VALUES_BYTES == 8 ? 53 : 24)
#define MOST_EXPONENT (VALUES_KIND == KIND_HALF ? 15 : VALUES_BYTES == 8 ? 1023 : 127)

typedef struct {
    wide_t sum;
#if MEAN && SKIP_NAN
    long count;
#endif
} OWN(lane);

typedef struct {
    OWN(lane) lane[WIDTH];
} state_t;

DEFINE_ACROSS(OWN(across_largest), VALUE_BITS, LARGER)
DEFINE_ACROSS(OWN(across_smallest), VALUE_BITS, SMALLER)
DEFINE_ACROSS(OWN(across_bits), VALUE_BITS, ADD)

INLINE state_t identity(void)
{
    const state_t zero = {{{{{0}}}}};
    return zero;
}

/* Takes in one output's elements one by one. */
INLINE void OWN(take_slowly)(wide_t *sum, const block_t *b, int column)
{
    LANES_V(VALUE) x[UNROLL];
    FOR_UNITS(u, b)
        x[u].all = elements(b, u, 0);
    _Pragma("nounroll") for (int i = 0; i < b->units * ROWS; i++)
        deposit_element(sum, BITCAST(VALUE_BITS, x[i / ROWS].lane[i % ROWS * COLUMNS + column]));
}

/* 1.5 times a power of two. */
INLINE value_v OWN(splitter)(W(VALUE_BITS) exponent)
{
    return spread_value(BITCAST(W(VALUE), (2 * exponent + 1) << (VALUE_FRACTION - 1)));
}

/* Adding a large enough constant rounds an element to a fixed place, and leaves
 * that part of it in the sum's low bits. Twice takes all of it, if it is near
 * enough to the block's largest and no denormal can arise. */
INLINE void take(state_t *s, const block_t *b)
{
    V(VALUE_BITS) largest = 0, smallest = ~(VALUE_BITS)0;
    FOR_UNITS(u, b) {
        const V(VALUE_BITS) twice = BITCAST(V(VALUE_BITS), elements(b, u, 0)) << 1;
        largest = LARGER(largest, twice);
        smallest = SMALLER(smallest, twice - 1);
    }
    const W(VALUE_BITS) top = LARGER(OWN(across_largest)(largest) >> (VALUE_FRACTION + 1), (W(VALUE_BITS))(2 * VALUE_FRACTION));
    const W(VALUE_BITS) bottom = OWN(across_smallest)(smallest) >> (VALUE_FRACTION + 1);
    const LANES_W(int) fits = {CONVERT(W(int), (top + 2 < VALUE_SPECIAL) & (bottom + VALUE_FRACTION >= top + 2))};

    const value_v coarse = OWN(splitter)(top + 2), fine = OWN(splitter)(top + 2 - VALUE_FRACTION);
    V(VALUE_BITS) upper = 0, lower = 0;
    FOR_UNITS(u, b) {
        const value_v x = elements(b, u, 0), first = x + coarse, second = (x - (first - coarse)) + fine;
        upper += BITCAST(V(VALUE_BITS), first) - BITCAST(V(VALUE_BITS), coarse);
        lower += BITCAST(V(VALUE_BITS), second) - BITCAST(V(VALUE_BITS), fine);
    }
    const LANES_W(SIGNED(VALUE)) high = {BITCAST(W(SIGNED(VALUE)), OWN(across_bits)(upper))};
    const LANES_W(SIGNED(VALUE)) low = {BITCAST(W(SIGNED(VALUE)), OWN(across_bits)(lower))};
    const LANES_W(VALUE_BITS) position = {top + 1 - VALUE_FRACTION};
#if MEAN && SKIP_NAN
    const LANES_W(int) count = {count_of(b)};
#endif

    FOR_LIMBS (int c = 0; c < COLUMNS; c++) {
        wide_t *sum = &s->lane[c].sum;
        if (!fits.lane[c]) {
            OWN(take_slowly)(sum, b, c);
        } else if (IN_BYTES == 8) {
            deposit(sum, high.lane[c], position.lane[c] + VALUE_FRACTION);
            deposit(sum, low.lane[c], position.lane[c]);
        } else {
            deposit(sum, high.lane[c] * (1l << VALUE_FRACTION) + low.lane[c], position.lane[c]);
        }
        if (INDEX_BITS == 64 && (sum->marks += MARK_BLOCK) >= MARK_BLOCK << 22)
            carry(sum);
#if MEAN && SKIP_NAN
        s->lane[c].count += count.lane[c];
#endif
    }
}

INLINE state_t merge(state_t a, state_t b)
{
    FOR_LIMBS (int c = 0; c < COLUMNS; c++) {
        FOR_LIMBS (int i = 0; i < LIMBS; i++)
            a.lane[c].sum.limb[i] += b.lane[c].sum.limb[i];
        a.lane[c].sum.marks |= b.lane[c].sum.marks;
        if (INDEX_BITS == 64)
            carry(&a.lane[c].sum);
#if MEAN && SKIP_NAN
        a.lane[c].count += b.lane[c].count;
#endif
    }
    return a;
}

INLINE UNSIGNED(RESULT) OWN(finish_lane)(OWN(lane) s, long length)
{
#if MEAN && SKIP_NAN
    length = s.count;
#endif
    const int marks = s.sum.marks % MARK_BLOCK;
    const UNSIGNED(RESULT) sign = LOWEST(SIGNED(RESULT)), infinity = BITCAST(UNSIGNED(RESULT), HIGHEST(RESULT));
    if (marks > MARK_MINUS_INFINITY || (MEAN && length == 0))
        return infinity | infinity >> 1;
    if (marks)
        return marks == MARK_PLUS_INFINITY ? infinity : sign | infinity;
    const lead_t lead = lead_of(s.sum);
    if (lead.high == 0)
        return 0;
    return round_lead(MEAN ? divide(lead, length, PRECISION + 1) : lead, PRECISION, MOST_EXPONENT, VALUES_BYTES == 8) |
           (lead.negative ? sign : 0);
}

INLINE W(RESULT) finish(state_t s, long length)
{
    LANES_W(UNSIGNED(RESULT)) bits = {0};
    FOR_LIMBS (int c = 0; c < COLUMNS; c++)
        bits.lane[c] = OWN(finish_lane)(s.lane[c], length);
    return BITCAST(W(RESULT), bits.all);
}

#undef PRECISION
#undef MOST_EXPONENT
