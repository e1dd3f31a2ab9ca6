/* An integer wide enough for any sum of VALUE, counted in its least denormals,
 * and the rounding of that. All is integer arithmetic, so every device agrees.
 * Compiled once for each type of VALUE that exact.cl takes. */
/* Needs: IN_BYTES, ON_CPU, VALUE. */

#define wide_t CAT(wide_, VALUE)
#define lead_t CAT(lead_, VALUE)
#define digits_of CAT(digits_of_, VALUE)
#define deposit CAT(deposit_, VALUE)
#define deposit_pair CAT(deposit_pair_, VALUE)
#define deposit_element CAT(deposit_element_, VALUE)
#define carry CAT(carry_, VALUE)
#define lead_of CAT(lead_of_, VALUE)
#define divide CAT(divide_, VALUE)
#define round_lead CAT(round_lead_, VALUE)

#define VALUE_BITS UNSIGNED(VALUE)
#define VALUE_FRACTION (IN_BYTES == 8 ? 52 : 23)
#define VALUE_SPECIAL (IN_BYTES == 8 ? 2047 : 255) /* the exponent of NaN and infinity */
#define VALUE_LEAST (IN_BYTES == 8 ? -1074 : -149)
#define LIMBS WIDE_LIMBS(IN_BYTES)

#undef LIMBS_IN_REGISTERS
#undef FOR_LIMBS
#undef FOR_ALL_LIMBS
#undef FOR_MANY_LIMBS

/* A GPU can keep ten limbs in registers, if no index into them is computed. */
#if !ON_CPU && LIMBS == 10
#define LIMBS_IN_REGISTERS 1
#define FOR_LIMBS UNROLLED for
#else
#define LIMBS_IN_REGISTERS 0
#define FOR_LIMBS _Pragma("nounroll") for
#endif

/* A GPU waits long for a limb in memory, so where it can it asks for several, or for all. */
#if ON_CPU || LIMBS_IN_REGISTERS
#define FOR_ALL_LIMBS FOR_LIMBS
#define FOR_MANY_LIMBS FOR_LIMBS
#else
#define FOR_ALL_LIMBS UNROLLED for
#define FOR_MANY_LIMBS _Pragma("unroll 8") for
#endif

#if IN_BYTES == 8 ? !defined(HAS_WIDE_DOUBLE) : !defined(HAS_WIDE_FLOAT)
#if IN_BYTES == 8
#define HAS_WIDE_DOUBLE
#else
#define HAS_WIDE_FLOAT
#endif

/* Limb i weighs 2^(32 i). It has room for 2^31 deposits before it must carry. */
typedef struct {
    long limb[LIMBS];
    ulong marks; /* these three, and above them a count of blocks since the last carry */
} wide_t;
#define MARK_PLUS_INFINITY 1
#define MARK_MINUS_INFINITY 2
#define MARK_NAN 4
#define MARK_BLOCK 8

/* value * 2^shift in three signed digits, for a value within 2^61 of 0. */
INLINE int4 digits_of(long value, uint shift)
{
    const int low = (int)((uint)value << shift);
    const long rest = (value >> (32 - shift)) + (low < 0);
    const int middle = (int)rest;
    return (int4)(low, middle, (int)(rest >> 32) + (middle < 0), 0);
}

/* Adds value * 2^position. */
INLINE void deposit(wide_t *w, long value, uint position)
{
    const uint at = position / 32;
    const int4 digits = digits_of(value, position % 32);
    const int low = digits.s0, middle = digits.s1, high = digits.s2;
#if LIMBS_IN_REGISTERS
    FOR_LIMBS (uint i = 0; i < LIMBS; i++)
        w->limb[i] += i + 2 < LIMBS && at == i ? low : i + 1 < LIMBS && at + 1 == i ? middle : at + 2 == i ? high : 0;
#else
    w->limb[at] += low;
    w->limb[at + 1] += middle;
    w->limb[at + 2] += high;
#endif
}

/* Adds (high * 2^VALUE_FRACTION + low) * 2^position. */
INLINE void deposit_pair(wide_t *w, long high, long low, uint position)
{
#if IN_BYTES == 8
    /* Two deposits would share limbs, so the second would wait for the first. */
    const uint at = position / 32, high_at = position % 32 + VALUE_FRACTION;
    const int4 lower = digits_of(low, position % 32), upper = digits_of(high, high_at % 32);
    const int4 above = high_at < 64 ? upper : upper.s3012;
    w->limb[at] += lower.s0;
    w->limb[at + 1] += (long)lower.s1 + above.s0;
    w->limb[at + 2] += (long)lower.s2 + above.s1;
    w->limb[at + 3] += above.s2;
    w->limb[at + 4] += above.s3;
#else
    deposit(w, high * (1l << VALUE_FRACTION) + low, position);
#endif
}

INLINE void deposit_element(wide_t *w, VALUE_BITS bits)
{
    const bool negative = (SIGNED(VALUE))bits < 0;
    const uint exponent = (uint)(bits >> VALUE_FRACTION) & VALUE_SPECIAL;
    const VALUE_BITS one = (VALUE_BITS)1 << VALUE_FRACTION, fraction = bits & (one - 1);
    const SIGNED(VALUE) size = exponent == VALUE_SPECIAL ? 0 : exponent ? fraction | one : fraction;
    w->marks |= exponent != VALUE_SPECIAL ? 0 : fraction ? MARK_NAN : negative ? MARK_MINUS_INFINITY : MARK_PLUS_INFINITY;
    deposit(w, negative ? -size : size, max(exponent, 1u) - 1);
}

/* Leaves every limb but the last from 0 to 2^32 - 1. */
INLINE void carry(wide_t *w)
{
    long carried = 0;
    FOR_MANY_LIMBS (int i = 0; i + 1 < LIMBS; i++) {
        const long limb = w->limb[i] + carried;
        w->limb[i] = limb & 0xffffffffl;
        carried = limb >> 32;
    }
    w->limb[LIMBS - 1] += carried;
    w->marks &= MARK_BLOCK - 1;
}

/* A magnitude of (high, low) * 2^exponent, and a little more if it is inexact.
 * The top bit of `high` is set unless it is 0. */
typedef struct {
    ulong high, low;
    int exponent;
    int negative, inexact, filler;
} lead_t;

INLINE lead_t lead_of(wide_t w)
{
    carry(&w);
    lead_t lead = {0, 0, 0, w.limb[LIMBS - 1] < 0, 0};
    FOR_MANY_LIMBS (int i = 0; i < LIMBS; i++)
        w.limb[i] = lead.negative ? -w.limb[i] : w.limb[i];
    carry(&w);

    /* Shift digits in from the top, until the first of five is not 0. */
    uint spare = (uint)w.limb[LIMBS - 1];
    lead.low = w.limb[LIMBS - 1] >> 32;
    lead.exponent = 32 * LIMBS + VALUE_LEAST;
    FOR_MANY_LIMBS (int i = LIMBS - 2; i >= -4; i--) {
        const uint digit = i >= 0 ? (uint)w.limb[i >= 0 ? i : 0] : 0;
        const bool full = lead.high >> 32 != 0;
        lead.inexact |= full && digit != 0;
        lead.high = full ? lead.high : lead.high << 32 | lead.low >> 32;
        lead.low = full ? lead.low : lead.low << 32 | spare;
        spare = full ? spare : digit;
        lead.exponent -= full ? 0 : 32;
    }
    const int shift = clz((uint)(lead.high >> 32)) % 32;
    lead.high = lead.high << shift | lead.low >> 32 >> (32 - shift);
    lead.low = lead.low << shift | (ulong)spare >> (32 - shift);
    lead.inexact |= spare << shift != 0;
    lead.exponent -= shift;
    return lead;
}

/* Long division of a magnitude that is not 0, to `bits` bits. */
INLINE lead_t divide(lead_t lead, ulong divisor, int bits)
{
    ulong quotient = 0, remainder = 0;
    lead.exponent += bits;
    _Pragma("nounroll") while (quotient >> (bits - 1) == 0) {
        remainder = remainder << 1 | lead.high >> 63;
        lead.high = lead.high << 1 | lead.low >> 63;
        lead.low <<= 1;
        lead.exponent--;
        quotient = quotient << 1 | (remainder >= divisor);
        remainder -= remainder >= divisor ? divisor : 0;
    }
    lead.inexact |= (remainder | lead.high | lead.low) != 0;
    lead.high = quotient << (64 - bits);
    lead.low = 0;
    return lead;
}

/* Rounds a magnitude that is not 0 to nearest even, in a format of `precision`
 * bits and exponents from `least` to `most`. Gives its bits as an f32, or if `wide` an f64. */
INLINE ulong round_lead(lead_t lead, int precision, int least, int most, bool wide)
{
    const int fraction = wide ? 52 : 23, bias = wide ? 1023 : 127;
    const int last = max(lead.exponent + 128 - precision, least + 1 - precision);
    const int kept = lead.exponent + 128 - last;
    if (kept < 0)
        return 0;
    const ulong dropped = lead.high << kept, down = lead.high >> 1 >> (63 - kept);
    const bool past_half = (dropped << 1 | lead.low | lead.inexact) != 0;
    const ulong size = down + (dropped >> 63 & (past_half | down));
    if (size == 0)
        return 0;
    const int zeros = (int)clz(size), exponent = last + 63 - zeros;
    if (exponent > most)
        return (ulong)(2 * bias + 1) << fraction;
    if (exponent < 1 - bias)
        return size << (last - (1 - bias - fraction));
    return ((ulong)(exponent + bias - 1) << fraction) + (size << zeros >> (63 - fraction));
}

#endif
