#include "reference_quantile.h"

#include "slice_walk.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TOP_BIT (UINT64_C(1) << 63)

/* The values that a tally has room for: those of all integers of up to 16 bits. */
#define TALLY_LOWEST INT16_MIN
#define TALLY_SIZE (UINT16_MAX - TALLY_LOWEST + 1)

/* Keys are ordered as their elements are, and take half the memory of a number_t. */
typedef struct {
    uint64_t *key;
    int64_t count;
    bool is_real, has_sign;
    bool is_tally; /* key[i] is then how many elements are TALLY_LOWEST + i, which needs no sort */
    bool keeps_integers; /* the result has their type, so it never leaves the two elements */
} keys_t;

static uint64_t key_of(const keys_t *keys, number_t x)
{
    if (!keys->is_real)
        return number_bits(x) ^ (keys->has_sign ? TOP_BIT : 0);
    uint64_t bits;
    memcpy(&bits, &x.high, sizeof bits);
    return bits ^ ((0 - (bits >> 63)) | TOP_BIT);
}

static number_t element_at(const keys_t *keys, int64_t rank)
{
    for (int i = 0; keys->is_tally; rank -= (int64_t)keys->key[i++])
        if (rank < (int64_t)keys->key[i])
            return (number_t){TALLY_LOWEST + i};
    const uint64_t key = keys->key[rank];
    if (!keys->is_real)
        return number_of_bits(key ^ (keys->has_sign ? TOP_BIT : 0), keys->has_sign);
    const uint64_t bits = key & TOP_BIT ? key ^ TOP_BIT : ~key;
    number_t x = {0};
    memcpy(&x.high, &bits, sizeof bits);
    return x;
}

/* Returns how many elements take part, or 0 if a NaN does: both give NaN. */
static int64_t gather(const slice_t *slice, bool skip_nan, const keys_t *keys)
{
    int64_t count = 0;
    slice_walk w;
    for (walk_start(&w, slice); walk_more(&w);) {
        for (int i = 0; i < w.count; i++) {
            if (!isnan(w.x[i].high))
                keys->key[count++] = key_of(keys, w.x[i]);
            else if (!skip_nan)
                return 0;
        }
    }
    return count;
}

static int64_t tally(const slice_t *slice, const keys_t *keys)
{
    memset(keys->key, 0, TALLY_SIZE * sizeof *keys->key);
    slice_walk w;
    for (walk_start(&w, slice); walk_more(&w);)
        for (int i = 0; i < w.count; i++)
            keys->key[(int)w.x[i].high - TALLY_LOWEST]++;
    return slice->length;
}

/* Moves the keys that are at most `limit` to the front, and returns their end. It has no branch,
 * which random data would mispredict half of the time. */
static int64_t partition(uint64_t *key, int64_t begin, int64_t end, uint64_t limit)
{
    int64_t split = begin;
    for (int64_t i = begin; i < end; i++) {
        const uint64_t moved = key[i];
        key[i] = key[split];
        key[split] = moved;
        split += moved <= limit;
    }
    return split;
}

typedef struct {
    int64_t rank[2 * FOLDCL_MAX_QUANTILES];
    int count;
    uint64_t random; /* for pivots */
} wanted_t;

static bool is_any_wanted(const wanted_t *wanted, int64_t begin, int64_t end)
{
    for (int i = 0; i < wanted->count; i++)
        if (wanted->rank[i] >= begin && wanted->rank[i] < end)
            return true;
    return false;
}

/* A quicksort that leaves out the parts with no wanted rank. */
static void sort_wanted(uint64_t *key, int64_t begin, int64_t end, wanted_t *wanted)
{
    while (end - begin > 1 && is_any_wanted(wanted, begin, end)) {
        const uint64_t pivot =
            key[begin + (int64_t)(random_next(&wanted->random) % (uint64_t)(end - begin))];
        const int64_t split = pivot ? partition(key, begin, end, pivot - 1) : begin;
        sort_wanted(key, begin, split, wanted);
        /* If the pivot is the least, its copies are in place once they are at the front. */
        begin = split > begin ? split : partition(key, begin, end, pivot);
    }
}

/* It is rounded before it is added to anything, even where the compiler would use an fma. */
static double times(double a, double b)
{
    const volatile double product = a * b;
    return product;
}

/* A result lies the fraction `t` of the way from the element of this rank to the next. */
typedef struct {
    int64_t rank;
    double t;
} place_t;

static place_t place_of(const foldcl_output *output, int number, int64_t count)
{
    const double q = output->op == FOLDCL_MEDIAN ? 0.5 : output->q[number];
    const double position = times((double)(count - 1), q), t = position - floor(position);
    const int64_t below = (int64_t)position;
    switch (output->method) {
    case FOLDCL_METHOD_LOWER:
        return (place_t){below};
    case FOLDCL_METHOD_HIGHER:
        return (place_t){below + (t > 0)};
    case FOLDCL_METHOD_NEAREST:
        return (place_t){(int64_t)rint(position)};
    case FOLDCL_METHOD_MIDPOINT:
        return (place_t){below, t > 0 ? 0.5 : 0};
    default:
        return (place_t){below, t};
    }
}

static double interpolate(const keys_t *keys, const foldcl_output *output, number_t lower,
                          number_t upper, double t)
{
    const double a = lower.high, b = upper.high;
    if (output->op == FOLDCL_MEDIAN && output->method == FOLDCL_METHOD_LINEAR)
        return isfinite(a + b) ? (a + b) / 2 : a / 2 + b / 2;
    const double d = keys->is_real ? b - a : (double)(number_bits(upper) - number_bits(lower));
    if (!isfinite(d))
        return times(a, 1 - t) + times(b, t);
    return t < 0.5 ? a + times(d, t) : b - times(d, 1 - t);
}

static answer_t element_answer(const keys_t *keys, number_t x)
{
    return (answer_t){x, .bits = keys->is_real ? 0 : number_bits(x), .is_integer = !keys->is_real};
}

static answer_t answer_at(const keys_t *keys, const foldcl_output *output, bool fp64, place_t place)
{
    const number_t a = element_at(keys, place.rank);
    if (!method_interpolates(output->method))
        return element_answer(keys, a);
    const number_t b = element_at(keys, place.rank + (place.t > 0));
    const bool differ = number_less(a, b);
    answer_t answer = {{differ ? interpolate(keys, output, a, b, place.t) : a.high},
                       .may_flush = true};
    if (keys->keeps_integers && (!differ || (fp64 && answer.value.high <= a.high)))
        return element_answer(keys, a);
    if (keys->keeps_integers && fp64 && answer.value.high >= b.high)
        return element_answer(keys, b);
    /* In f32 these are rounded: an integer element, the difference, t, the product and the sum. */
    if (!fp64 && (differ || !keys->is_real))
        answer.tolerance = 5 * 0x1p-24 * fmax(fmax(fabs(a.high), fabs(b.high)), FLT_MIN);
    return answer;
}

bool reference_quantiles(const slice_t *slice, const foldcl_output *output, bool fp64,
                         answer_t *answers)
{
    keys_t keys = {.is_real = is_real(slice->dtype), .has_sign = is_signed(slice->dtype)};
    keys.keeps_integers = !keys.is_real && output->values.dtype == slice->dtype &&
                          slice->dtype != FOLDCL_BOOL && !output->map;
    keys.is_tally =
        !keys.is_real && foldcl_dtype_size(slice->dtype) <= 2 && slice->length > TALLY_SIZE;
    keys.key = malloc((size_t)(keys.is_tally ? TALLY_SIZE : slice->length) * sizeof *keys.key + 1);
    if (!keys.key)
        return false;
    keys.count = keys.is_tally ? tally(slice, &keys) : gather(slice, output->skip_nan, &keys);
    const int results = output->op == FOLDCL_MEDIAN ? 1 : output->q_count;
    wanted_t wanted;
    wanted.random = 0;
    wanted.count = 0;
    for (int i = 0; keys.count && i < results; i++) {
        const place_t place = place_of(output, i, keys.count);
        wanted.rank[wanted.count++] = place.rank;
        wanted.rank[wanted.count++] = place.rank + (place.t > 0);
    }
    if (!keys.is_tally)
        sort_wanted(keys.key, 0, keys.count, &wanted);
    for (int i = 0; i < results; i++)
        answers[i] = keys.count ? answer_at(&keys, output, fp64, place_of(output, i, keys.count))
                                : (answer_t){{NAN}};
    free(keys.key);
    return true;
}
