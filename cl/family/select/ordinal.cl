/* An ordinal is an unsigned integer that sorts as its element does, or with DESCENDING the other way.
 * Its bits below LOW_BIT are 0, so a narrow type has fewer digits to search. */
/* Needs: DESCENDING, INDEX, IN_KIND, LOW_BIT, MARKS_NAN, MASKS, ORD, RANKS_ENTRIES, SKIP_NAN,
 * VALUE, VECTOR. */

#define ORD_BITS BITS(ORD)
#define ORD_TOP ((ORD)1 << (ORD_BITS - 1))
#define ORD_DIGITS (~(ORD)0 << LOW_BIT)
#define VALUE_TOP ((UNSIGNED(VALUE))1 << (BITS(VALUE) - 1))

/* Stands for what takes no part. It sorts last, so it moves no element to another rank. An element
 * may have this ordinal too. */
#define ABSENT (~(ORD)0)

/* Top-k ranks NaN above infinity. A quantile only has to know of any. Its census finds those, or if it
 * MARKS_NAN they are below all. */
#define NAN_ORD (RANKS_ENTRIES ? ORD_DIGITS : (ORD)0)
#define SPREADS_NAN (IN_IS_REAL && !RANKS_ENTRIES && !SKIP_NAN)

/* Otherwise a slice's length says how many elements take part. */
#define LEAVES_OUT (MASKS || SKIP_NAN)

typedef UNSIGNED(INDEX) count_t;

/* What a work-item has learnt of the elements that it has read. */
typedef struct {
    V(INDEX) taken;
    V(VALUE) probe;
} census_t;

DEFINE_ACROSS(across_total, INDEX, ADD)
DEFINE_ACROSS(across_census, VALUE, ADD)

INLINE void start_census(census_t *census)
{
    census->taken = 0;
    census->probe = EMPTY_PROBE;
}

/* For each output. */
INLINE W(int) has_nan(const census_t *census)
{
    return CONVERT(W(int), IS_NAN(across_census(census->probe))) & SPREADS_NAN;
}

/* Takes the components where `in` is set. Top-k gives both zeros one ordinal. */
INLINE V(ORD) ords_of(value_v x, V(int) in, bool counts, census_t *census)
{
    const V(UNSIGNED(VALUE)) bits = BITCAST(V(UNSIGNED(VALUE)), x);
#if IN_IS_REAL
    const V(UNSIGNED(VALUE)) negative = BITCAST(V(UNSIGNED(VALUE)), BITCAST(V(SIGNED(VALUE)), x) >> (BITS(VALUE) - 1));
    const V(UNSIGNED(VALUE)) ordered = (bits ^ (negative | VALUE_TOP)) - (RANKS_ENTRIES ? negative : 0);
    V(ORD) ord = CONVERT(V(ORD), ordered) << (ORD_BITS - BITS(VALUE)) & (RANKS_ENTRIES ? ABSENT : ORD_DIGITS);
    if (SKIP_NAN)
        in = PICK_V(int, IS_NAN(x), 0, in);
    else if (MARKS_NAN)
        ord = PICK_V(ORD, IS_NAN(x), NAN_ORD, ord);
#else
    V(ORD) ord = CONVERT(V(ORD), bits) << LOW_BIT ^ (IN_KIND == KIND_SIGNED ? ORD_TOP : (ORD)0);
#endif
    ord = PICK_V(ORD, in, DESCENDING ? ord ^ ORD_DIGITS : ord, ABSENT);
    if (counts)
        census->taken += CONVERT(V(INDEX), in & 1);
    if (SPREADS_NAN)
        census->probe = NAN_PROBE(census->probe, PICK_V(VALUE, in, x, 0));
    return ord;
}

INLINE VALUE value_of_ord(ORD ord)
{
    ord = DESCENDING ? ord ^ ORD_DIGITS : ord;
#if IN_IS_REAL
    const ORD bits = ord >= ORD_TOP ? ord ^ ORD_TOP : RANKS_ENTRIES ? -ord : ord ^ ORD_DIGITS;
    return BITCAST(VALUE, (UNSIGNED(VALUE))(bits >> (ORD_BITS - BITS(VALUE))));
#elif IN_KIND == KIND_SIGNED
    return (SIGNED(ORD))(ord ^ ORD_TOP) >> LOW_BIT;
#else
    return ord >> LOW_BIT;
#endif
}

/* Whether a comparison of ordinals holds for any component. */
INLINE bool any_component(V(SIGNED(ORD)) mask)
{
    V(int) narrow = CONVERT(V(int), mask);
    HIDE(V(int), narrow)
#if VECTOR >= 8 && defined(ANY_OF_8)
    const union { V(int) all; int8 part[VECTOR / 8]; } parts = {narrow};
    return ANY_OF_8(parts.part[0] | parts.part[VECTOR / 8 - 1]);
#else
    CAT(HALVE_, VECTOR)(int, EITHER, narrow)
#endif
}
