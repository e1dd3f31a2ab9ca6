/* The exact sum or mean, rounded once to the output's format. */
/* Needs: COLUMNS, COUNTS, INDEX_BITS, IN_BYTES, LEAST_EXPONENT_BELOW_0, MEAN, MOST_EXPONENT,
 * PRECISION, RESULT, ROWS, UNROLL, VALUE, VALUES_BYTES, VECTOR, WIDTH. */

#if VALUES_BYTES == 8
#define RESULT double
#else
#define RESULT float
#endif

#define STATE \
    FIELD(WIDE, sum) \
    FIELD_IF(COUNTS, SINGLE_LONG, count)
#define STATE_IS_ARRAY
typedef struct { STATE } PER_SLOT(single);
typedef struct { PER_SLOT(single) of[WIDTH]; } state_t;

DEFINE_ACROSS(PER_SLOT(across_largest), uint, LARGER)
DEFINE_ACROSS(PER_SLOT(across_smallest), uint, SMALLER)
DEFINE_ACROSS(PER_SLOT(across_bits), VALUE_BITS, ADD)

INLINE state_t identity(void)
{
    const state_t zero = {{{{{0}}}}};
    return zero;
}

/* Takes in one output's elements one by one. */
INLINE void PER_SLOT(take_slowly)(wide_t *sum, const block_t *b, int column)
{
    COMPONENTS_V(VALUE) x[UNROLL];
    UNROLLED for (int v = 0; v < UNROLL; v++)
        x[v].all = v == 0 || v < b->vectors ? elements(b, v, 0) : (value_v)0;
#if LIMBS_IN_REGISTERS
    /* Moving the elements along needs no index into them, so they too stay in registers. */
    _Pragma("nounroll") for (int left = b->vectors; left > 0; left--) {
        _Pragma("nounroll") for (int row = 0; row < ROWS; row++) {
            deposit_element(sum, BITCAST(VALUE_BITS, x[0].at[column]));
            UNROLLED for (int j = 0; j + COLUMNS < VECTOR; j++)
                x[0].at[j] = x[0].at[j + COLUMNS];
        }
        UNROLLED for (int v = 0; v + 1 < UNROLL; v++)
            x[v].all = x[v + 1].all;
    }
#else
    _Pragma("nounroll") for (int i = 0; i < b->vectors * ROWS; i++)
        deposit_element(sum, BITCAST(VALUE_BITS, x[i / ROWS].at[i % ROWS * COLUMNS + column]));
#endif
}

/* 1.5 times a power of two. */
INLINE value_v PER_SLOT(splitter)(W(VALUE_BITS) exponent)
{
    return spread_value(BITCAST(W(VALUE), (2 * exponent + 1) << (VALUE_FRACTION - 1)));
}

/* Each magnitude in a word that starts with its exponent, and is 0 only for 0. */
INLINE V(uint) PER_SLOT(magnitudes)(value_v x)
{
    const V(VALUE_BITS) bits = BITCAST(V(VALUE_BITS), x);
#if IN_BYTES == 8
    return 2 * CONVERT(V(uint), bits >> 32) + min(CONVERT(V(uint), bits), 1u);
#else
    return 2 * bits;
#endif
}

/* Adding a large enough constant rounds an element to a fixed place, and leaves
 * that part of it in the sum's low bits. Twice takes all of it, if it is near
 * enough to the block's largest and no denormal can arise. */
INLINE void take(state_t *s, const block_t *b)
{
    V(uint) largest = 0, smallest = ~0u;
    FOR_VECTORS(v, b) {
        const V(uint) magnitudes = PER_SLOT(magnitudes)(elements(b, v, 0));
        largest = LARGER(largest, magnitudes);
        smallest = SMALLER(smallest, magnitudes - 1);
    }
    const int shift = IN_BYTES == 8 ? 21 : 24;
    const W(VALUE_BITS) top = CONVERT(W(VALUE_BITS), max(PER_SLOT(across_largest)(largest) >> shift, 2u * VALUE_FRACTION));
    const W(VALUE_BITS) bottom = CONVERT(W(VALUE_BITS), PER_SLOT(across_smallest)(smallest) >> shift);
    const COMPONENTS_W(int) fits = {CONVERT(W(int), (top + 2 < VALUE_SPECIAL) & (bottom + VALUE_FRACTION >= top + 2))};

    const value_v coarse = PER_SLOT(splitter)(top + 2), fine = PER_SLOT(splitter)(top + 2 - VALUE_FRACTION);
    V(VALUE_BITS) upper = 0, lower = 0;
    FOR_VECTORS(v, b) {
        const value_v x = elements(b, v, 0), first = x + coarse, second = (x - (first - coarse)) + fine;
        upper += BITCAST(V(VALUE_BITS), first) - BITCAST(V(VALUE_BITS), coarse);
        lower += BITCAST(V(VALUE_BITS), second) - BITCAST(V(VALUE_BITS), fine);
    }
    const COMPONENTS_W(SIGNED(VALUE)) high = {BITCAST(W(SIGNED(VALUE)), PER_SLOT(across_bits)(upper))};
    const COMPONENTS_W(SIGNED(VALUE)) low = {BITCAST(W(SIGNED(VALUE)), PER_SLOT(across_bits)(lower))};
    const COMPONENTS_W(VALUE_BITS) position = {top + 1 - VALUE_FRACTION};
#if COUNTS
    const COMPONENTS_W(int) count = {count_of(b)};
#endif

    FOR_LIMBS (int c = 0; c < COLUMNS; c++) {
        wide_t *sum = &s->of[c].sum;
        if (fits.at[c])
            deposit_pair(sum, high.at[c], low.at[c], position.at[c]);
        else
            PER_SLOT(take_slowly)(sum, b, c);
        if (INDEX_BITS == 64 && (sum->marks += MARK_BLOCK) >= MARK_BLOCK << 22)
            carry(sum);
#if COUNTS
        s->of[c].count += count.at[c];
#endif
    }
}

INLINE state_t merge(state_t a, state_t b)
{
    FOR_LIMBS (int c = 0; c < COLUMNS; c++) {
        FOR_ALL_LIMBS (int i = 0; i < LIMBS; i++)
            a.of[c].sum.limb[i] += b.of[c].sum.limb[i];
        a.of[c].sum.marks |= b.of[c].sum.marks;
        if (INDEX_BITS == 64)
            carry(&a.of[c].sum);
#if COUNTS
        a.of[c].count += b.of[c].count;
#endif
    }
    return a;
}

INLINE UNSIGNED(RESULT) PER_SLOT(finish_single)(PER_SLOT(single) s, long length)
{
#if COUNTS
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
    /* An 8-bit float saturates as it is stored, so it must stay finite until then. */
    const bool saturates = VALUES_BYTES == 1;
    const UNSIGNED(RESULT) size = round_lead(MEAN ? divide(lead, length, PRECISION + 1) : lead, PRECISION, -LEAST_EXPONENT_BELOW_0,
                                             MOST_EXPONENT, VALUES_BYTES == 8);
    return (saturates && size == infinity ? infinity - 1 : size) | (lead.negative ? sign : 0);
}

INLINE W(RESULT) finish(state_t s, long length)
{
    COMPONENTS_W(UNSIGNED(RESULT)) bits = {0};
    FOR_LIMBS (int c = 0; c < COLUMNS; c++)
        bits.at[c] = PER_SLOT(finish_single)(s.of[c], length);
    return BITCAST(W(RESULT), bits.all);
}
