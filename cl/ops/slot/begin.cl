/* What an operator may call. These depend on the slot's REAL, the type of its
 * floating-point arithmetic, and on SKIP_NAN. */
/* Needs: IMAGINARIES, IMAGINARY_SLOT, ON_COMPLEX, REAL, SKIP_NAN, SLOT, VALUE, VALUES. */

#undef VISIT
#undef VISIT_TOTAL
#define VISIT DECLARE_FIELD
#define VISIT_TOTAL(name) total_t name;

typedef V(REAL) real_v;
typedef W(REAL) real_w;

DEFINE_ACROSS(across_sum, REAL, ADD)
DEFINE_ACROSS(across_max, REAL, REAL_MAX)
DEFINE_SPREAD(spread_real, REAL)
DEFINE_ACROSS(across_probe, VALUE, ADD)
DEFINE_SPREAD(spread_value, VALUE)

#if ON_COMPLEX == COMPLEX_MAGNITUDE
DEFINE_MAGNITUDE(PER_SLOT(magnitude_v), V, VALUE)
#endif

/* A vector, as the operator sees it. */
INLINE value_v values(const block_t *b, int v)
{
#if ON_COMPLEX == COMPLEX_MAGNITUDE
    return PER_SLOT(magnitude_v)(CONVERT(V(VALUE), b->VALUES[v]), CONVERT(V(VALUE), b->IMAGINARIES[v]));
#elif ON_COMPLEX == COMPLEX_NONZERO
    return BITCAST(V(VALUE), BITCAST(V(SIGNED(VALUE)), b->VALUES[v]) | BITCAST(V(SIGNED(VALUE)), b->IMAGINARIES[v]));
#elif ON_COMPLEX >= COMPLEX_PAIR && SLOT == IMAGINARY_SLOT
    return b->IMAGINARIES[v];
#else
    return b->VALUES[v];
#endif
}

/* Which components of a vector take part. */
INLINE V(int) counted(const block_t *b, int v)
{
#if SKIP_NAN && defined(IMAGINARIES)
    return chosen(b, v) & CONVERT(V(int), (b->VALUES[v] == b->VALUES[v]) & (b->IMAGINARIES[v] == b->IMAGINARIES[v]));
#elif SKIP_NAN
    return chosen(b, v) & CONVERT(V(int), b->VALUES[v] == b->VALUES[v]);
#else
    return chosen(b, v);
#endif
}

/* A vector, with `fill` in the components that take no part. */
INLINE value_v elements(const block_t *b, int v, value_v fill)
{
    if (!SKIPS && !is_masked(b, v))
        return values(b, v);
    return PICK_V(VALUE, counted(b, v), values(b, v), fill);
}

INLINE real_v reals(const block_t *b, int v, REAL fill)
{
    const real_v x = CONVERT(V(REAL), values(b, v));
    if (!SKIPS && !is_masked(b, v))
        return x;
    return PICK_V(REAL, counted(b, v), x, fill);
}

/* How many elements of a block take part, for each output. */
INLINE W(int) count_of(const block_t *b)
{
#if SKIPS
    V(int) count = 0;
    FOR_VECTORS(v, b)
        count += PICK_V(int, counted(b, v), 1, 0);
    return across_sum_int(count);
#else
    return present_rows(b);
#endif
}

/* a / b, for powers of two whose quotient is a normal number. */
#define QUOTIENT(a, b) BITCAST(W(REAL), BITCAST(W(SIGNED(REAL)), a) - BITCAST(W(SIGNED(REAL)), b) + BITCAST(SIGNED(REAL), (REAL)1))

/* A compensated sum. The rounding error of each addition is fed into the
 * next, so the total error does not grow with the number of terms. */
typedef struct {
    real_w sum, error;
} total_t;

/* For a sum that is never infinite. That would make the error NaN, and then the next sum. */
INLINE total_t add_to_finite(total_t total, real_w term)
{
    const real_w addend = term + total.error;
    const real_w sum = total.sum + addend;
    const real_w taken = sum - total.sum;
    const total_t next = {sum, (total.sum - (sum - taken)) + (addend - taken)};
    return next;
}

INLINE total_t add_to(total_t total, real_w term)
{
    total = add_to_finite(total, term);
    total.error = total.error == total.error ? total.error : (real_w)0;
    return total;
}

INLINE total_t add_totals(total_t a, total_t b)
{
    a.error += b.error;
    return add_to(a, b.sum);
}
