/* What an operator may call. These depend on the slot's REAL, the type of its
 * floating-point arithmetic, and on SKIP_NAN. */

/* Options, which the host's table of operators then overrides. */
#undef TERM
#define TERM 0
#undef MEAN
#define MEAN 0
#undef ROOT
#define ROOT 0
#undef SMALLEST
#define SMALLEST 0
#undef MAGNITUDE
#define MAGNITUDE 0
#undef ANY
#define ANY 0
#undef ALL
#define ALL 0

typedef V(REAL) real_v;
typedef W(REAL) real_w;

DEFINE_ACROSS(across_sum, REAL, ADD)
DEFINE_ACROSS(across_max, REAL, REAL_MAX)
DEFINE_SPREAD(spread_real, REAL)

/* Which lanes of a unit take part. */
INLINE V(int) counted(const block_t *b, int u)
{
#if SKIP_NAN
    return present(b) & CONVERT(V(int), b->x[u] == b->x[u]);
#else
    return present(b);
#endif
}

/* A unit, with `fill` in the lanes that take no part. */
INLINE value_v elements(const block_t *b, int u, value_v fill)
{
    if (!SKIP_NAN && (!b->is_edge || ROWS == 1))
        return b->x[u];
    return PICK_V(VALUE, counted(b, u), b->x[u], fill);
}

INLINE real_v reals(const block_t *b, int u, REAL fill)
{
    const real_v x = CONVERT(V(REAL), b->x[u]);
    if (!SKIP_NAN && (!b->is_edge || ROWS == 1))
        return x;
    return PICK_V(REAL, counted(b, u), x, fill);
}

/* How many elements of a block take part, for each output. */
INLINE W(int) count_of(const block_t *b)
{
#if SKIP_NAN
    V(int) count = 0;
    FOR_UNITS(u, b)
        count += PICK_V(int, counted(b, u), 1, 0);
    return across_sum_int(count);
#else
    return present_rows(b);
#endif
}

/* A compensated sum. The rounding error of each addition is fed into the
 * next, so the total error does not grow with the number of terms. */
typedef struct {
    real_w sum, error;
} total_t;

INLINE total_t add_to(total_t total, real_w term)
{
    const real_w addend = term + total.error;
    const real_w sum = total.sum + addend;
    const real_w taken = sum - total.sum;
    const real_w error = (total.sum - (sum - taken)) + (addend - taken);
    /* An infinite sum makes the error NaN, which must not reach the result. */
    const total_t next = {sum, error == error ? error : (real_w)0};
    return next;
}
