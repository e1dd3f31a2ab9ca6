#include "data.h"

#include "parallel.h"

#include <math.h>

typedef struct {
    void *data;
    foldcl_dtype dtype;
    data_kind kind;
    uint64_t slice, seed;
} fill_t;

const char *data_kind_name(data_kind kind)
{
    static const char *const names[DATA_KINDS] = {
        "random",     "uniform",    "ties",         "special",    "gaps",     "factors",
        "sparse",     "dense",      "ascending",    "descending", "constant", "offset",
        "cancelling", "two-valued", "heavy-tailed", "smooth",     "wide",     "scaled",
        "bands",      "huge",       "swings",       "faint",
    };
    return names[kind];
}

/* The sum of three uniform numbers: mean 0 and spread 1. */
static double bell(uint64_t r)
{
    const uint64_t mask = (1 << 21) - 1;
    return (double)(int64_t)((r & mask) + (r >> 21 & mask) + (r >> 42 & mask)) * 0x1p-20 - 3;
}

/* From 1 to 2^40: half are above 2, a quarter above 4, and so on. */
static double pareto(uint64_t r)
{
    return 0x1p40 / (double)((r >> 24) + 1);
}

/* From 0 to 1. */
static double wave(uint64_t at, uint64_t r)
{
    return 0.01 + 0.98 * fabs((double)(at % 6007) / 3003.5 - 1) + bell(r) / 400;
}

/* Within a few of either end of the type's normal range, or anywhere between. */
static int any_exponent(const fill_t *f, uint64_t state)
{
    const int most = number_format(f->dtype).most_exponent - 2, near = random_below(&state, 8);
    const int place = random_below(&state, 4);
    return place == 0   ? most - near
           : place == 1 ? near - most
                        : random_below(&state, 2 * most) - most;
}

/* None is denormal. */
static double extreme_at(const fill_t *f, uint64_t at, uint64_t r)
{
    const number_format_t format = number_format(f->dtype);
    const double largest = ldexp(2 - ldexp(2, -format.precision), format.most_exponent);
    const double sign = r >> 63 ? -1 : 1, size = 1 + fabs(bell(r)) / 2;
    const uint64_t place = (r >> 8) % f->slice;
    switch (f->kind) {
    case DATA_SCALED:
        return ldexp(f->seed >> 40 & 1U ? sign * size : 2 + bell(r) / 64, any_exponent(f, f->seed));
    case DATA_BANDS:
        return ldexp(sign * size, any_exponent(f, f->seed + at / (1 + f->slice / 3)));
    case DATA_HUGE:
        return (f->seed & 1U ? sign : 1) * (f->seed & 2U ? largest : largest / size);
    case DATA_SWINGS:
        return place >= 4 ? sign : r % 32 == 0 ? 0 : ldexp(sign * size, any_exponent(f, r));
    default:
        return place == 0
                   ? (r % 2 ? 0 : ldexp(sign * size, -14 - (int)(r >> 1 & 15U)))
                   : -(double)(f->seed % (uint64_t)(format.most_exponent + 40)) - 6 + bell(r);
    }
}

static double real_at(const fill_t *f, uint64_t at, uint64_t r)
{
    static const double ties[] = {-1, -0.0, 0, 1, 2};
    static const double specials[] = {NAN, -NAN, INFINITY, -INFINITY};
    switch (f->kind) {
    case DATA_UNIFORM:
        return (double)(int64_t)(r >> 11) * 0x1p-53;
    case DATA_TIES:
        return ties[r % COUNT_OF(ties)];
    case DATA_SPECIAL:
        return (r >> 8) % (f->slice + 1) == 0 ? specials[r % COUNT_OF(specials)] : bell(r);
    case DATA_GAPS:
        return (r >> 8) % 4 == 0 ? bell(r) : NAN;
    case DATA_FACTORS:
        return (r & 1 ? 1 : -1) * ((r >> 8) % f->slice < 8 ? 1 + bell(r) / 8 : 1);
    case DATA_SPARSE:
        return (r >> 8) % (f->slice + 1) == 0 ? bell(r) : r & 1 ? 0 : -0.0;
    case DATA_DENSE:
        return (r >> 8) % (f->slice + 1) == 0 ? 0 : 4 + bell(r);
    case DATA_ASCENDING:
        return (double)(at % f->slice) / (double)f->slice;
    case DATA_DESCENDING:
        return -(double)(at % f->slice) / (double)f->slice;
    case DATA_CONSTANT:
        return 0.1;
    case DATA_OFFSET:
        return 1e4 + bell(r);
    case DATA_CANCELLING:
        return bell(r) * (r >> 63 ? 1e4 : 1e-3);
    case DATA_TWO_VALUED:
        return r >> 63 ? -1.5 : 2.75;
    case DATA_HEAVY_TAILED:
        return (r & 1 ? 1 : -1) * (pareto(r) - 1);
    case DATA_SMOOTH:
        return wave(at, r);
    default:
        return f->kind > DATA_WIDE ? extreme_at(f, at, r) : bell(r);
    }
}

static uint64_t bits_at(const fill_t *f, uint64_t at, uint64_t r)
{
    const uint64_t top = UINT64_C(1) << (8 * foldcl_dtype_size(f->dtype) - 1);
    const uint64_t extremes[] = {0, top, top - 1, UINT64_MAX};
    switch (f->kind) {
    case DATA_TIES:
        return r % 5 - 2;
    case DATA_SPECIAL:
    case DATA_GAPS:
        return extremes[r % COUNT_OF(extremes)];
    case DATA_FACTORS:
        return r | 1;
    case DATA_SPARSE:
        return (r >> 8) % (f->slice + 1) == 0 ? top : 0;
    case DATA_DENSE:
        return (r >> 8) % (f->slice + 1) == 0 ? 0 : top >> r % 8;
    case DATA_ASCENDING:
        return at % f->slice;
    case DATA_DESCENDING:
        return ~(at % f->slice);
    case DATA_CONSTANT:
        return 1;
    case DATA_OFFSET:
        return top - 5 + r % 4;
    case DATA_TWO_VALUED:
        return r >> 63 ? 0 : 101;
    case DATA_HEAVY_TAILED:
        return (uint64_t)fmin(pareto(r) - 1, (double)(top - 1));
    case DATA_SMOOTH:
        return (uint64_t)(wave(at, r) * 2 * (double)top);
    default:
        return r;
    }
}

/* Where zeros or factors matter, a complex number has the real's magnitude, and any direction. */
static void fill_complex(const fill_t *f, int64_t at, uint64_t r, uint64_t other)
{
    static const double directions[][2] = {{1, 0}, {0, 1}, {0.6, 0.8}, {-0.96, 0.28}};
    const fill_t part = {f->data, part_of(f->dtype), f->kind, f->slice, f->seed};
    double x = real_at(&part, (uint64_t)at, r), y = real_at(&part, (uint64_t)at, other);
    if (f->kind == DATA_FACTORS || f->kind == DATA_SPARSE || f->kind == DATA_DENSE ||
        f->kind == DATA_SWINGS) {
        const double *direction = directions[other % (fabs(x) == 1 ? 2 : 4)];
        y = x * direction[1];
        x *= direction[0];
    }
    number_set(f->data, part.dtype, 2 * at, x);
    number_set(f->data, part.dtype, 2 * at + 1, y);
}

static void fill_range(void *user, int64_t begin, int64_t end)
{
    const fill_t *f = user;
    for (int64_t at = begin; at < end; at++) {
        uint64_t state = f->seed + (uint64_t)at * UINT64_C(0x9e3779b97f4a7c15);
        const uint64_t r = random_next(&state);
        if (is_complex(f->dtype)) {
            fill_complex(f, at, r, random_next(&state));
            continue;
        }
        if (is_real(f->dtype) && f->kind == DATA_WIDE) {
            /* Clearing one bit of the exponent makes any pattern finite. */
            const size_t size = foldcl_dtype_size(f->dtype);
            number_set_bits(f->data, f->dtype, at, r);
            if (!isfinite(number_get(f->data, f->dtype, at)))
                number_set_bits(f->data, f->dtype, at, r ^ UINT64_C(1) << (8 * size - 2));
            continue;
        }
        if (is_real(f->dtype)) {
            number_set(f->data, f->dtype, at, real_at(f, (uint64_t)at, r));
            continue;
        }
        uint64_t bits = bits_at(f, (uint64_t)at, r);
        /* True is any byte but 0. */
        if (f->dtype == FOLDCL_BOOL && f->kind == DATA_RANDOM)
            bits = r >> 63 ? bits : 0;
        number_set_bits(f->data, f->dtype == FOLDCL_BOOL ? FOLDCL_U8 : f->dtype, at, bits);
    }
}

void data_fill(void *data, foldcl_dtype dtype, int64_t count, data_kind kind, int64_t slice,
               uint64_t seed)
{
    fill_t fill = {data, dtype, kind, slice > 0 ? (uint64_t)slice : 1, random_next(&seed)};
    parallel_for(count, count, fill_range, &fill);
}
