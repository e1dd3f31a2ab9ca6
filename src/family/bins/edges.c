#include "family/bins/edges.h"

#include "family/bins/guide.h"
#include "family/bins/policy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A double holds every integer up to here, and the halves between them. */
#define EXACT_INTEGERS 0x1p52

/* A guess that is further than this from the truth could be nearest to another edge. */
#define MOST_MARGIN 0.25

static foldcl_dtype binned_type(const fcl_request *request)
{
    return request->slots[request->slot_count].element;
}

static double size_of(double x)
{
    return x < 0 ? -x : x;
}

static double round_to(foldcl_dtype dtype, double x)
{
    const fcl_dtype *type = fcl_dtype_of(dtype);
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const int64_t exponent = clamp64((int64_t)(bits >> 52 & 0x7ff) - 1023, type->least_exponent,
                                     type->most_exponent + 1);
    /* Adding this leaves only the bits that the type has. */
    bits = (uint64_t)(exponent + 53 - type->precision + 1023) << 52 | UINT64_C(1) << 51;
    double rounder, beyond;
    memcpy(&rounder, &bits, sizeof bits);
    bits = (uint64_t)(type->most_exponent + 1 + 1023) << 52;
    memcpy(&beyond, &bits, sizeof bits);
    const volatile double sum = x + rounder;
    x = sum - rounder;
    return size_of(x) >= beyond ? x * (double)INFINITY : x;
}

/* NumPy works out equal bins in f64, and rounds their edges to a narrower real input's type. */
static double edge_at(const fcl_request *request, int64_t i)
{
    if (request->edges)
        return request->edges[i];
    const double count = (double)request->per_slice, width = request->high - request->low,
                 step = width / count;
    /* The product is rounded before it is added. */
    const volatile double offset = step != 0 ? (double)i * step : (double)i / count * width;
    const double edge = i == request->per_slice ? request->high : offset + request->low;
    const foldcl_dtype type = binned_type(request);
    return !fcl_is_real(type) || type == FOLDCL_F64
               ? edge
               : round_to(type == FOLDCL_F16 ? type : FOLDCL_F32, edge);
}

/* The values that a kernel widens the elements to, numbered in order. */
typedef struct {
    fcl_kind kind;
    int bytes;
    uint64_t top; /* the sign's bit */
    uint64_t first, last;
} domain_t;

static domain_t domain_of(const fcl_request *request)
{
    const fcl_dtype *type = fcl_dtype_of(binned_type(request));
    domain_t d = {type->kind, type->size == 8 ? 8 : 4};
    d.top = UINT64_C(1) << (8 * d.bytes - 1);
    /* NaN lies beyond both infinities. */
    d.first = d.kind != KIND_REAL ? 0 : (UINT64_C(1) << (d.bytes == 8 ? 52 : 23)) - 1;
    d.last = 2 * (d.top - 1) + 1 - d.first;
    return d;
}

static uint64_t bits_at(const domain_t *d, uint64_t number)
{
    const bool is_negative_real = d->kind == KIND_REAL && number < d->top;
    return is_negative_real                                 ? d->top + (d->top - 1 - number)
           : d->kind == KIND_REAL || d->kind == KIND_SIGNED ? number ^ d->top
                                                            : number;
}

/* As NumPy compares it with an edge, which rounds a 64-bit integer. */
static double value_at(const domain_t *d, uint64_t number)
{
    const foldcl_scalar wide = {.u64 = bits_at(d, number)}, narrow = {.u32 = (uint32_t)wide.u64};
    if (d->kind == KIND_REAL)
        return d->bytes == 8 ? wide.f64 : (double)narrow.f32;
    return d->kind != KIND_SIGNED ? (double)wide.u64
           : d->bytes == 8        ? (double)wide.i64
                                  : narrow.i32;
}

/* The first value that is at least x, or else the last. */
static uint64_t first_from(const domain_t *d, double x)
{
    uint64_t low = d->first;
    for (uint64_t high = d->last; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (value_at(d, middle) >= x)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The last value that is at most x, or else the first. */
static uint64_t last_up_to(const domain_t *d, double x)
{
    uint64_t high = d->last;
    for (uint64_t low = d->first; low < high;) {
        const uint64_t middle = high - (high - low) / 2;
        if (value_at(d, middle) <= x)
            low = middle;
        else
            high = middle - 1;
    }
    return high;
}

/* Whether each bin but the last starts the same power of two after the one before. */
static bool can_shift(const fcl_request *request, const domain_t *d, double lowest, double highest,
                      binning_t *b)
{
    const double width = b->last ? value_at(d, first_from(d, edge_at(request, 1))) - lowest : 1;
    bool can = width >= 1 && width < 0x1p31 && is_pow2((int64_t)width) &&
               (highest - lowest) / width < 0x1p32;
    for (int64_t i = 2; can && i <= b->last; i++) {
        const double least = lowest + (double)i * width, edge = edge_at(request, i);
        can = edge <= least && least - 1 < edge;
    }
    b->shift = can ? (uint32_t)floor_log2((int64_t)width) : 0;
    return can;
}

/* Whether a straight line through the edges is near enough to each, with all of a kernel's
 * roundings. */
static bool can_guess(const fcl_request *request, const domain_t *d, double lowest, binning_t *b)
{
    const double count = (double)request->per_slice, first = edge_at(request, 0);
    const double width = edge_at(request, request->per_slice) - first;
    if (!(width > 1e-20 && width < 1e30 && size_of(lowest - first) <= width))
        return false;
    const foldcl_scalar wide = {.f64 = count / width}, narrow = {.f32 = (float)wide.f64};
    const bool is_wide = d->kind == KIND_REAL && d->bytes == 8;
    const double scale = is_wide ? wide.f64 : (double)narrow.f32;
    b->scale = is_wide ? wide.u64 : narrow.u32;
    b->start = (float)((lowest - first) * scale);
    double worst = 0;
    for (int64_t i = 0; i <= request->per_slice; i++) {
        const double error =
            size_of((edge_at(request, i) - lowest) * scale + (double)b->start - (double)i);
        worst = error > worst ? error : worst;
    }
    b->margin = (float)(worst + (count + 1) * 0x1p-21);
    return b->margin < MOST_MARGIN;
}

/* Kernels widen a narrow integer, so it never reaches the end of its domain. */
static double within_type(double highest, foldcl_dtype dtype)
{
    const fcl_dtype *type = fcl_dtype_of(dtype);
    const double most =
        type->size > 2 ? highest : (1 << (8 * type->size - (type->kind == KIND_SIGNED))) - 1;
    return most < highest ? most : highest;
}

int fcl_plan_binning(const fcl_request *request, binning_t *b)
{
    *b = (binning_t){0};
    if (request->bins == BINS_LABELS)
        return BINNING_LABELS;
    const domain_t d = domain_of(request);
    const double first = edge_at(request, 0), end = edge_at(request, request->per_slice);
    const uint64_t from = first_from(&d, first), to = last_up_to(&d, end);
    const double lowest = value_at(&d, from), highest = value_at(&d, to);
    if (lowest < first || highest > end || lowest > highest) {
        /* No value is inside. */
        b->lowest = bits_at(&d, d.last);
        b->highest = bits_at(&d, d.first);
        b->shift = 1;
        return BINNING_SEARCH;
    }
    b->lowest = bits_at(&d, from);
    b->highest = bits_at(&d, to);
    for (b->last = (uint32_t)request->per_slice - 1; edge_at(request, b->last) > highest;)
        b->last--;
    const bool is_real = d.kind == KIND_REAL;
    const bool is_exact =
        is_real || (size_of(lowest) < EXACT_INTEGERS && size_of(highest) < EXACT_INTEGERS);
    /* A last bin that is closed has one integer more, unless the type ends there. */
    const bool is_one_each = b->last + 1 == request->per_slice &&
                             within_type(highest, binned_type(request)) - lowest <= b->last;
    if (is_exact && !is_real && can_shift(request, &d, lowest, highest, b))
        return b->shift == 0 && is_one_each ? BINNING_OFFSET : BINNING_SHIFT;
    if (is_exact && can_guess(request, &d, lowest, b))
        return BINNING_GUESS;
    b->shift = (uint32_t)floor_log2(b->last) + 1;
    return BINNING_SEARCH;
}

/* A guide starts at the second bin, since the first may reach to infinity. */
static fcl_edges edges_to_guide(const fcl_request *request, const domain_t *d, int64_t last)
{
    const double origin = value_at(d, first_from(d, edge_at(request, 1)));
    const bool is_exact =
        d->kind == KIND_REAL ||
        (size_of(origin) < EXACT_INTEGERS && size_of(edge_at(request, last)) < EXACT_INTEGERS);
    return (fcl_edges){request, edge_at, last, is_exact ? origin : (double)NAN};
}

foldcl_status fcl_binning_constants(const fcl_request *request, const fcl_traits *traits,
                                    void **constants, size_t *bytes, foldcl_error *error)
{
    binning_t b;
    const int binning = fcl_plan_binning(request, &b);
    if (binning <= BINNING_SHIFT)
        return FOLDCL_OK;
    const domain_t d = domain_of(request);
    const bool searches = binning == BINNING_SEARCH;
    const fcl_edges edges = edges_to_guide(request, &d, b.last);
    const guide_t guide =
        searches ? fcl_plan_guide(&edges, fcl_bins_policy_of(traits)->guide_bits) : (guide_t){0};
    const int64_t values = searches ? INT64_C(1) << b.shift : b.last + 1;
    const size_t guide_at = (size_t)(values * d.bytes / 4);
    *bytes = 4 * guide_at + (searches ? sizeof guide + 4 * ((size_t)guide.last_zone + 1) : 0);
    uint32_t *words = *constants = malloc(*bytes);
    if (!words)
        return NO_MEMORY(error);
    uint64_t bits = 0;
    for (int64_t i = 0; i < values; i++) {
        if (i <= b.last)
            bits = bits_at(&d, first_from(&d, edge_at(request, i)));
        if (d.bytes == 8)
            ((uint64_t *)*constants)[i] = bits;
        else
            words[i] = (uint32_t)bits;
    }
    if (searches) {
        memcpy(words + guide_at, &guide, sizeof guide);
        fcl_write_guide(&edges, &guide, values, words + guide_at + sizeof guide / 4);
    }
    return FOLDCL_OK;
}
