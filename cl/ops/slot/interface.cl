/* The interface of an operator. Its file is compiled once for each output
 * that uses it, as slot number SLOT, between begin.cl and end.cl. It defines:
 *
 *   STATE                                     a FIELD for each part of its state
 *   state_t                                   typedef struct { STATE } state_t;
 *   state_t identity(void)
 *   void take(state_t *, const block_t *)     takes in a block
 *   state_t merge(state_t, state_t)
 *   W(RESULT) finish(state_t, long length)    and the type RESULT
 *   index_w locate(state_t)                   if it gives indices
 *   bool try_take(state_t *, const block_t *) if it defines TRIES_FIRST
 *   void take_lightly(state_t *, const block_t *)  if it defines TAKES_LIGHTLY,
 *   state_t merge_lightly(state_t, state_t)        and then this too
 *
 * It gets a block's values through begin.cl. Most operators take complex ones as two slots of reals,
 * whose results finish.cl puts together.
 *
 * try_take is a quick way for ordinary data, which may decline a block and leave the state's meaning as
 * it was. take then gets that block, perhaps a vector at a time, even if it holds whole slices.
 *
 * take_lightly is a scan's quick way to add one vector to a state that has had at most 23 since it was new.
 * merge_lightly is as quick, and may round once more each time.
 *
 * STATE is the only place where the layout is written: the build copies it for the host,
 * which works out sizes from it. It is also the record in a saved state, so its order and
 * meaning change only with that format. A state may instead be an array `of` with a plain struct,
 * PER_SLOT(single), for each output. Its file then defines STATE_IS_ARRAY, and the record is that struct.
 *
 * The names below get the slot's number, as does any wrapped in PER_SLOT. */
/* Needs: FILLS_PADDING, FIRST_VALUE, INDEX, KEEPS_IDENTITY, MASKS, PACKS_STATES, REAL, RESULT,
 * SKIP_NAN, SLOT, STATE_IS_PADDED, VALUE. */

#define PER_SLOT(name) CAT(name##_, SLOT)

#define state_t PER_SLOT(state)
#define identity PER_SLOT(identity)
#define take PER_SLOT(take)
#define try_take PER_SLOT(try_take)
#define take_lightly PER_SLOT(take_lightly)
#define merge_lightly PER_SLOT(merge_lightly)
#define merge PER_SLOT(merge)
#define finish PER_SLOT(finish)
#define locate PER_SLOT(locate)

/* From begin.cl. */
#define real_v PER_SLOT(real_v)
#define real_w PER_SLOT(real_w)
#define total_t PER_SLOT(total)
#define values PER_SLOT(values)
#define counted PER_SLOT(counted)
#define elements PER_SLOT(elements)
#define reals PER_SLOT(reals)
#define count_of PER_SLOT(count_of)
#define across_sum PER_SLOT(across_sum)
#define across_max PER_SLOT(across_max)
#define across_probe PER_SLOT(across_probe)
#define spread_value PER_SLOT(spread_value)
#define spread_real PER_SLOT(spread_real)
#define add_to_finite PER_SLOT(add_to_finite)
#define add_to PER_SLOT(add_to)
#define add_totals PER_SLOT(add_totals)

/* Some compilers keep a struct with padding in memory, not in registers. */
#if PACKS_STATES && STATE_IS_PADDED
#pragma pack(4)
#endif

/* A condition is a macro that is 0 or 1. src/request/operators.c knows the same kinds of field. */
#define FIELD(kind, name) FIELD_##kind(name)
#define FIELD_IF(condition, kind, name) CAT(ONLY_IF_, condition)(FIELD_##kind(name))
#define ONLY_IF_0(field)
#define ONLY_IF_1(field) field

/* These have WIDTH components. VISIT declares a field, and in end.cl copies, exports or imports it. */
#define FIELD_REAL(name) VISIT(REAL, name)
#define FIELD_TOTAL(name) VISIT_TOTAL(name)             /* a compensated sum: two REALs */
#define FIELD_EXPONENT(name) VISIT(SIGNED(REAL), name)  /* an integer as wide as a REAL */
#define FIELD_VALUE(name) VISIT(VALUE, name)
#define FIELD_SCORE(name) VISIT(RESULT, name)           /* a RESULT as wide as a VALUE */
#define FIELD_INDEX(name) VISIT(INDEX, name)
#define FIELD_LONG(name) VISIT(long, name)
#define FIELD_ULONG(name) VISIT(ulong, name)
/* These keep a result in range, and come last. Ordinary data leaves them at 1, 0 and -inf. */
#define FIELD_SCALE(name) VISIT(REAL, name)             /* a power of two that multiplies the elements */
#define FIELD_POWER(name) VISIT(long, name)             /* the exponent of one that multiplies the result */
#define FIELD_APART(name) VISIT(REAL, name)             /* an element that the other fields leave out */
/* These are for the struct of a single output. */
#define FIELD_WIDE(name) wide_t name;
#define FIELD_SINGLE_LONG(name) long name;

/* Where a driver loses stores to a struct with padding, each 32-bit field has a filler. */
#if FILLS_PADDING && STATE_IS_PADDED
#define DECLARE_FIELD(type, name) W(type) name; CAT(FILLER_, SIGNED(type))(name##_filler)
#else
#define DECLARE_FIELD(type, name) W(type) name;
#endif
#define FILLER_int(name) W(int) name;
#define FILLER_long(name)

/* Whether elements of a run may be left out. */
#define SKIPS (SKIP_NAN || MASKS)

/* The value of min, max and the like where no element takes part. An exclusive scan keeps the one that it starts with. */
#ifdef KEEPS_IDENTITY
#define NO_RESULT ((RESULT)(FIRST_VALUE))
#else
#define NO_RESULT (IS_REAL(RESULT) ? (RESULT)NAN : (RESULT)0)
#endif

/* How an operator takes complex values, as in src/request/operators.h. */
#define COMPLEX_WHOLE 1
#define COMPLEX_MAGNITUDE 2
#define COMPLEX_NONZERO 3
#define COMPLEX_PAIR 4
#define COMPLEX_SUM 5
#define COMPLEX_ROOT 6

/* Defines name(x, y) as the root of x * x + y * y, with no squares out of range. Unlike hypot it is
 * quick everywhere, and NaN if either is. */
#define DEFINE_MAGNITUDE(name, S, type)                                                                   \
    INLINE S(type) name(S(type) x, S(type) y)                                                             \
    {                                                                                                     \
        const type large = TWO_TO(type, BIAS(type) / 3), down = TWO_TO(type, -BIAS(type) * 3 / 4);        \
        const S(type) size = fabs(x) + fabs(y), one = 1;                                                  \
        const S(type) scale = size > large ? (S(type))down : size < 1 / large ? (S(type))(1 / down) : one; \
        const S(type) unit = size > large ? (S(type))(1 / down) : size < 1 / large ? (S(type))down : one; \
        x *= scale;                                                                                       \
        y *= scale;                                                                                       \
        return sqrt(x * x + y * y) * unit;                                                                \
    }
#define TWO_TO(type, exponent) BITCAST(type, (SIGNED(type))(BIAS(type) + (exponent)) << FRACTION(type))

/* What a sum adds up. */
#define TERM_VALUE 0
#define TERM_SQUARE 1
#define TERM_MAGNITUDE 2

/* In words, since a packed state is aligned no further. */
#define COPY_FIELD(type, field)                                                   \
    UNROLLED for (int w = 0, words = sizeof(type) / 4; w < words; w++)            \
        ((uint *)&to->field)[column * words + w] = ((const __global uint *)&from->field)[from_column * words + w];
#define STORE_FIELD(type, field)                                                  \
    UNROLLED for (int w = 0, words = sizeof(type) / 4; w < words; w++)            \
        ((__global uint *)&to->field)[column * words + w] = ((const uint *)&from->field)[from_column * words + w];

/* A field takes one word of a record. */
#define EXPORT_FIELD(type, field)                                                     \
    {                                                                                 \
        const COMPONENTS_W(UNSIGNED(type)) bits = {BITCAST(W(UNSIGNED(type)), state.field)}; \
        *record++ = bits.at[column];                                                \
    }
#define IMPORT_FIELD(type, field) state.field = BITCAST(type, (UNSIGNED(type))*record++);
