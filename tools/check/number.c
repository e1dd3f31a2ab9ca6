#include "number.h"

#include <math.h>
#include <string.h>

number_format_t number_format(foldcl_dtype dtype)
{
    static const number_format_t reals[] = {
        [FOLDCL_F16] = {11, 15, -14},      [FOLDCL_BF16] = {8, 127, -126},
        [FOLDCL_F32] = {24, 127, -126},    [FOLDCL_F64] = {53, 1023, -1022},
        [FOLDCL_F8E4M3] = {4, 8, -6, 448}, [FOLDCL_F8E5M2] = {3, 15, -14, 57344},
    };
    return (size_t)dtype < COUNT_OF(reals) ? reals[dtype] : (number_format_t){0};
}

bool is_real(foldcl_dtype dtype)
{
    return number_format(dtype).precision > 0;
}

bool is_complex(foldcl_dtype dtype)
{
    return dtype == FOLDCL_C64 || dtype == FOLDCL_C128;
}

foldcl_dtype part_of(foldcl_dtype dtype)
{
    return dtype == FOLDCL_C64 ? FOLDCL_F32 : dtype == FOLDCL_C128 ? FOLDCL_F64 : dtype;
}

bool is_signed(foldcl_dtype dtype)
{
    return dtype >= FOLDCL_I8 && dtype <= FOLDCL_I64;
}

bool number_knows(foldcl_dtype dtype)
{
    const bool is_unsigned = dtype >= FOLDCL_U8 && dtype <= FOLDCL_U64;
    return dtype == FOLDCL_BOOL || is_signed(dtype) || is_unsigned || is_real(part_of(dtype));
}

static float float_from_bits(uint32_t bits)
{
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static uint32_t bits_of(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static float from_half(uint32_t half)
{
    const uint32_t sign = (half & 0x8000U) << 16, size = half & 0x7fffU;
    if (size >= 0x7c00U)
        return float_from_bits(sign | 0x7f800000U | size << 13);
    if (size < 0x400U)
        return float_from_bits(sign | bits_of((float)size * 0x1p-24F));
    return float_from_bits(sign | ((size << 13) + (112U << 23)));
}

/* Drops the low bits, rounding to nearest even. */
static uint32_t round_off(uint32_t bits, int dropped)
{
    return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1U)) >> dropped;
}

static uint16_t to_half(float x)
{
    const float size = fabsf(x);
    const uint32_t half = isnan(x)          ? 0x7e00U
                          : size >= 65520   ? 0x7c00U
                          : size < 0x1p-14F ? (uint32_t)rintf(size * 0x1p24F)
                                            : round_off(bits_of(size) - (112U << 23), 13);
    return (uint16_t)(half | (bits_of(x) >> 16 & 0x8000U));
}

static double from_float8(foldcl_dtype dtype, unsigned code)
{
    const number_format_t f = number_format(dtype);
    const unsigned one = 1U << (f.precision - 1), field = (code & 0x7fU) / one;
    const unsigned digits = code % one + (field ? one : 0);
    const double unit = float_from_bits(
        (uint32_t)(127 + f.least_exponent - f.precision + (int)(field ? field : 1)) << 23);
    const double size = digits * unit <= f.saturates_at ? digits * unit
                        : digits == one                 ? INFINITY
                                                        : NAN;
    return code & 0x80U ? -size : size;
}

static uint8_t to_float8(foldcl_dtype dtype, double x)
{
    const number_format_t f = number_format(dtype);
    const unsigned sign = signbit(x) ? 0x80 : 0;
    if (!isfinite(x))
        return (uint8_t)(sign | (isinf(x) && dtype == FOLDCL_F8E5M2 ? 0x7cU : 0x7fU));
    const double size = fmin(fabs(x), f.saturates_at);
    const int exponent = size < ldexp(1, f.least_exponent) ? f.least_exponent : ilogb(size);
    const unsigned digits = (unsigned)rint(ldexp(size, f.precision - 1 - exponent));
    const unsigned below = (unsigned)ldexp(exponent - f.least_exponent, f.precision - 1);
    return (uint8_t)(sign | (below + digits));
}

number_t number_of_bits(uint64_t bits, bool has_sign)
{
    const double upper = 0x1p32 * (has_sign ? (double)(int32_t)(bits >> 32) : (double)(bits >> 32));
    const double lower = (uint32_t)bits, high = upper + lower;
    return (number_t){high, (upper - high) + lower};
}

uint64_t number_bits(number_t whole)
{
    /* The largest integers round to a power of two that their type cannot hold. */
    const uint64_t high = fabs(whole.high) < 0x1p63 ? (uint64_t)(int64_t)whole.high
                          : whole.high < 0x1p64     ? 2 * (uint64_t)(int64_t)(whole.high / 2)
                                                    : 0;
    return high + (uint64_t)(int64_t)whole.low;
}

void number_read(const void *data, foldcl_dtype dtype, int64_t at, int64_t stride, int count,
                 number_t *values)
{
#define READ(type, expression)                                                                     \
    for (int i = 0; i < count; i++) {                                                              \
        const type x = ((const type *)data)[at + i * stride];                                      \
        values[i] = (expression);                                                                  \
    }                                                                                              \
    break
    switch (dtype) {
    case FOLDCL_BOOL:
        READ(uint8_t, (number_t){x != 0});
    case FOLDCL_I8:
        READ(int8_t, (number_t){x});
    case FOLDCL_I16:
        READ(int16_t, (number_t){x});
    case FOLDCL_I32:
        READ(int32_t, (number_t){x});
    case FOLDCL_I64:
        READ(int64_t, number_of_bits((uint64_t)x, true));
    case FOLDCL_U8:
        READ(uint8_t, (number_t){x});
    case FOLDCL_U16:
        READ(uint16_t, (number_t){x});
    case FOLDCL_U32:
        READ(uint32_t, (number_t){x});
    case FOLDCL_U64:
        READ(uint64_t, number_of_bits(x, false));
    case FOLDCL_F16:
        READ(uint16_t, (number_t){from_half(x)});
    case FOLDCL_BF16:
        READ(uint16_t, (number_t){float_from_bits((uint32_t)x << 16)});
    case FOLDCL_F8E4M3:
    case FOLDCL_F8E5M2:
        READ(uint8_t, (number_t){from_float8(dtype, x)});
    case FOLDCL_F32:
        READ(float, (number_t){x});
    default:
        READ(double, (number_t){x});
    }
#undef READ
}

number_t number_get_exactly(const void *data, foldcl_dtype dtype, int64_t at)
{
    number_t value = {0};
    number_read(data, dtype, at, 0, 1, &value);
    return value;
}

double number_get(const void *data, foldcl_dtype dtype, int64_t at)
{
    return number_get_exactly(data, dtype, at).high;
}

void number_set_bits(void *data, foldcl_dtype dtype, int64_t at, uint64_t bits)
{
    const size_t size = foldcl_dtype_size(dtype);
    if (size == 1)
        ((uint8_t *)data)[at] = dtype == FOLDCL_BOOL ? bits != 0 : (uint8_t)bits;
    else if (size == 2)
        ((uint16_t *)data)[at] = (uint16_t)bits;
    else if (size == 4)
        ((uint32_t *)data)[at] = (uint32_t)bits;
    else
        ((uint64_t *)data)[at] = bits;
}

static uint64_t saturate(foldcl_dtype dtype, double value)
{
    const uint64_t most = UINT64_MAX >> (64 - 8 * foldcl_dtype_size(dtype) + is_signed(dtype));
    if (isnan(value) || (value < 0 && !is_signed(dtype)))
        return 0;
    if (value >= (double)most)
        return most;
    if (value <= -(double)most - 1)
        return ~most;
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

/* The neighbour with an odd last bit, if there are two. Rounding that again is as rounding once. */
static float to_odd_float(double value)
{
    const float nearest = (float)value;
    if (nearest == value || isnan(value))
        return nearest;
    return float_from_bits((bits_of(nearest) - (fabsf(nearest) > fabs(value))) | 1U);
}

void number_set(void *data, foldcl_dtype dtype, int64_t at, double value)
{
    if (dtype == FOLDCL_F64)
        ((double *)data)[at] = value;
    else if (dtype == FOLDCL_F32)
        ((float *)data)[at] = (float)value;
    else if (dtype == FOLDCL_F16)
        ((uint16_t *)data)[at] = to_half(to_odd_float(value));
    else if (number_format(dtype).saturates_at > 0)
        ((uint8_t *)data)[at] = to_float8(dtype, value);
    else if (dtype == FOLDCL_BF16)
        ((uint16_t *)data)[at] =
            (uint16_t)(isnan(value) ? 0x7fc0 : round_off(bits_of(to_odd_float(value)), 16));
    else
        number_set_bits(data, dtype, at,
                        dtype == FOLDCL_BOOL ? value != 0 : saturate(dtype, value));
}

/* As to_odd_float, one step up. */
static double to_odd_double(number_t value)
{
    uint64_t bits;
    memcpy(&bits, &value.high, sizeof bits);
    return value.low == 0 || bits % 2 ? value.high
                                      : nextafter(value.high, copysign(INFINITY, value.low));
}

/* Room for an element of any type. */
typedef union {
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} cell_t;

number_t number_converted(foldcl_dtype dtype, number_t value)
{
    cell_t cell = {.u64 = 0};
    number_set(&cell, dtype, 0, dtype == FOLDCL_F64 ? value.high : to_odd_double(value));
    return number_get_exactly(&cell, dtype, 0);
}

number_t number_wrapped(foldcl_dtype dtype, uint64_t bits)
{
    cell_t cell = {.u64 = 0};
    number_set_bits(&cell, dtype, 0, bits);
    return number_get_exactly(&cell, dtype, 0);
}

double number_round(foldcl_dtype dtype, double value)
{
    return number_converted(dtype, (number_t){value}).high;
}
