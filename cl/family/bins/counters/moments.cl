/* Makes the state of var, std, sumsq or norm2 of reals from exact sums of the elements and of their squares.
 * Those are long integers, so nothing cancels. The arithmetic is compiled once for each type. */
/* Needs: IN_BYTES, IN_SQUARES_FIT, MAIN_COUNTER, REAL, SIZE_COUNTER, SQUARES_COUNTER, VALUE. */

#define SUM_DIGITS (LIMBS + 1)
#define SQUARES_DIGITS (2 * SUM_DIGITS + 2)
#define SUM_UNIT (VALUE_LEAST - SPARE_BITS)
#define IN_TYPE(name) CAT(name##_, VALUE)
#define FOR_DIGITS _Pragma("unroll 1") for

#if IN_BYTES == 8 ? !defined(HAS_MOMENTS_DOUBLE) : !defined(HAS_MOMENTS_FLOAT)
#if IN_BYTES == 8
#define HAS_MOMENTS_DOUBLE
#else
#define HAS_MOMENTS_FLOAT
#endif

/* Gives the digits of a counter's magnitude, lowest first, and whether it is negative. */
INLINE bool IN_TYPE(read_digits)(uint *digits, int count, const board_t *board, counter_t c, uint cell)
{
    int top = 0;
    FOR_DIGITS (int i = c.words - 1; i >= 0 && !top; i--)
        top = *far_word(board, c, i, cell);
    long carried = 0;
    FOR_DIGITS (int i = 0; i < count; i++, carried >>= 32) {
        const long word = i < c.words ? (int)*far_word(board, c, i, cell) : 0;
        carried += top < 0 ? -word : word;
        digits[i] = carried;
    }
    return top < 0;
}

/* Adds or takes away `count` digits times a factor, from digit `at` on. */
INLINE void IN_TYPE(add_product)(uint *sum, int at, const uint *digits, int count, uint factor, bool subtracts)
{
    ulong product = 0;
    long carried = 0;
    FOR_DIGITS (int i = 0; factor && at + i < SQUARES_DIGITS; i++, product >>= 32, carried >>= 32) {
        product += i < count ? (ulong)digits[i] * factor : 0;
        carried += sum[at + i] + (subtracts ? -(long)(uint)product : (long)(uint)product);
        sum[at + i] = carried;
    }
}

/* (high + low) * 2^exponent, where `high` is from 1 to 2, or 0. */
typedef struct {
    VALUE high, low;
    SIGNED(VALUE) exponent;
} IN_TYPE(quotient);

/* Long division, to twice the type's precision. The digits count in 2^unit. */
INLINE IN_TYPE(quotient) IN_TYPE(divide_digits)(const uint *digits, int count, int unit, ulong divisor)
{
    while (count > 0 && digits[count - 1] == 0)
        count--;
    IN_TYPE(quotient) q = {0, 0, -10000};
    ulong high = 0, low = 0, remainder = 0;
    FOR_DIGITS (int bit = 32 * count - 1, more = count ? VALUE_FRACTION + 1 : 0; more > 0; bit--) {
        remainder = remainder << 1 | (bit >= 0 ? digits[bit / 32] >> bit % 32 & 1 : 0);
        const bool goes = remainder >= divisor, is_full = high >> VALUE_FRACTION;
        remainder -= goes ? divisor : 0;
        q.exponent = high ? q.exponent : bit + unit;
        low = is_full ? low << 1 | goes : 0;
        high = is_full ? high : high << 1 | goes;
        more -= is_full;
    }
    q.high = (VALUE)high * TWO_TO(VALUE, -VALUE_FRACTION);
    q.low = (VALUE)low * TWO_TO(VALUE, -2 * VALUE_FRACTION - 1);
    return q;
}

#endif

INLINE state_t PER_SLOT(from_counters)(const board_t *board, uint cell)
{
    state_t s = identity();
    uint squares[SQUARES_DIGITS];
    IN_TYPE(read_digits)(squares, SQUARES_DIGITS, board, COUNTER_OF(SQUARES_COUNTER), cell);
    const uint marks = CAT(read_marks_, SQUARES_COUNTER)(board, cell);
#ifdef FROM_variance
    const ulong size = s.count = read_sum(board, COUNTER_OF(SIZE_COUNTER), cell);
    if (size == 0)
        return s;
    /* The squares about the mean are (size * squares - sum * sum) / size. */
    uint sum[SUM_DIGITS], spread[SQUARES_DIGITS];
    const bool negative = IN_TYPE(read_digits)(sum, SUM_DIGITS, board, COUNTER_OF(MAIN_COUNTER), cell);
    FOR_DIGITS (int i = 0; i < SQUARES_DIGITS; i++)
        spread[i] = 0;
    FOR_DIGITS (int i = 0; i < 2; i++)
        IN_TYPE(add_product)(spread, i, squares, SQUARES_DIGITS, size >> 32 * i, false);
    FOR_DIGITS (int i = 0; i < SUM_DIGITS; i++)
        IN_TYPE(add_product)(spread, i, sum, SUM_DIGITS, sum[i], true);
    const IN_TYPE(quotient) mean = IN_TYPE(divide_digits)(sum, SUM_DIGITS, SUM_UNIT, size);
    const IN_TYPE(quotient) about = IN_TYPE(divide_digits)(spread, SQUARES_DIGITS, 2 * SUM_UNIT, size);
    int by = 0;
#if !IN_SQUARES_FIT
    s.scale = PER_SLOT(scale_for)(max(mean.exponent, about.exponent / 2));
    by = EXPONENT(W, REAL, s.scale);
#endif
    s.anchor = PER_SLOT(times_power)(negative ? -mean.high : mean.high, mean.exponent + by);
    s.rest = PER_SLOT(times_power)(negative ? -mean.low : mean.low, mean.exponent + by);
    s.squares.sum = marks ? NAN : PER_SLOT(times_power)(about.high + about.low, about.exponent + 2 * by);
#else
    const IN_TYPE(quotient) all = IN_TYPE(divide_digits)(squares, SQUARES_DIGITS, 2 * SUM_UNIT, 1);
    const REAL special = marks & MARK_NAN ? NAN : INFINITY;
#ifdef FROM_norm2
    s.exponent = clamp(BIAS(REAL) + (int)all.exponent / 2, 1, 2 * BIAS(REAL) - 1);
    s.squares.sum = marks ? special : all.high == 0 ? 0 : (all.high + all.low) * POWER(REAL, all.exponent - 2 * (s.exponent - BIAS(REAL)));
#else
    s.total.sum = marks ? special : all.high == 0 ? 0 : (all.high + all.low) * POWER(REAL, all.exponent);
#endif
#endif
    return s;
}
