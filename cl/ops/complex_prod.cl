/* prod of complex numbers, as (real, imaginary) * 2^exponent. Every factor and every product is
 * brought near to 1, so that no step leaves the range. */
/* Needs: COLUMNS, IMAGINARIES, REAL, REAL_RESULT, RESULT, ROWS, WIDTH. */

#define RESULT REAL_RESULT

#define STATE \
    FIELD(REAL, real) \
    FIELD(REAL, imaginary) \
    FIELD(LONG, exponent)
typedef struct { STATE } state_t;

DEFINE_TIMES_POWER(PER_SLOT(times_power), RESULT)

INLINE state_t identity(void)
{
    state_t one = {0};
    one.real = 1;
    return one;
}

/* Takes out a power of two, and gives its exponent. The larger part becomes less than 4, and at least
 * 1 unless it was denormal. */
INLINE W(long) PER_SLOT(split)(real_w *real, real_w *imaginary)
{
    const W(int) larger = max(PER_SLOT(exponent_of)(*real), PER_SLOT(exponent_of)(*imaginary));
    const W(int) exponent = larger == NO_EXPONENT ? (W(int))0 : min(larger, BIAS(REAL) - 1);
    const real_w scale = POWER(REAL, -exponent);
    *real *= scale;
    *imaginary *= scale;
    return CONVERT(W(long), exponent);
}

/* In place, since Mesa 25 loses stores to a struct that an unrolled loop copies. */
INLINE void PER_SLOT(multiply)(state_t *s, real_w x, real_w y, W(long) exponent)
{
    real_w real = s->real * x - s->imaginary * y, imaginary = s->real * y + s->imaginary * x;
    s->exponent += exponent + PER_SLOT(split)(&real, &imaginary);
    s->real = real;
    s->imaginary = imaginary;
}

INLINE state_t merge(state_t a, state_t b)
{
    PER_SLOT(multiply)(&a, b.real, b.imaginary, b.exponent);
    return a;
}

INLINE void take(state_t *s, const block_t *b)
{
    FOR_VECTORS(v, b) {
        const COMPONENTS_V(REAL) real = {reals(b, v, 1)}, imaginary = {PICK_V(REAL, counted(b, v), b->IMAGINARIES[v], 0)};
        UNROLLED for (int row = 0; row < ROWS; row++) {
            COMPONENTS_W(REAL) x, y;
            UNROLLED for (int c = 0; c < WIDTH; c++) {
                x.at[c] = real.at[row * COLUMNS + c % COLUMNS];
                y.at[c] = imaginary.at[row * COLUMNS + c % COLUMNS];
            }
            real_w re = x.all, im = y.all;
            const W(long) exponent = PER_SLOT(split)(&re, &im);
            PER_SLOT(multiply)(s, re, im, exponent);
        }
    }
}

INLINE W(RESULT) PER_SLOT(grown)(real_w part, W(long) exponent)
{
    return PER_SLOT(times_power)(CONVERT(W(RESULT), part), CONVERT(W(int), clamp(exponent, -4000l, 4000l)));
}

INLINE W(RESULT) finish(state_t s, long length)
{
    return PER_SLOT(grown)(s.real, s.exponent);
}

INLINE W(RESULT) PER_SLOT(finish_imaginary)(state_t s)
{
    return PER_SLOT(grown)(s.imaginary, s.exponent);
}
