#include "big_sum.h"

#include "number.h"

#include <math.h>
#include <string.h>

#define BASE 65536

void big_add(big_sum *sum, double term)
{
    uint64_t bits;
    memcpy(&bits, &term, sizeof bits);
    const int exponent = (int)(bits >> 52 & 0x7ff);
    const int place = (exponent ? exponent - 1 : 0) + BIG_POINT - 1074;
    uint64_t rest = (bits & ((UINT64_C(1) << 52) - 1)) | (uint64_t)(exponent != 0) << 52;
    for (int at = place / 16, shift = place % 16; rest; rest >>= 16 - shift, shift = 0)
        sum->digit[at++] += (int64_t)((rest << shift) % BASE) * (bits >> 63 ? -1 : 1);
}

/* Returns what is carried out of the top: -1 for a negative sum. */
static int64_t carry(big_sum *sum)
{
    int64_t over = 0;
    for (int i = 0; i < BIG_DIGITS; i++) {
        over += sum->digit[i];
        sum->digit[i] = (over % BASE + BASE) % BASE;
        over = (over - sum->digit[i]) / BASE;
    }
    return over;
}

static bool bit_of(const big_sum *sum, int place)
{
    return sum->digit[place / 16] >> place % 16 & 1;
}

double big_round(big_sum sum, int64_t divisor, foldcl_dtype dtype)
{
    const number_format_t format = number_format(dtype);
    const int precision = format.precision, most = format.most_exponent;
    big_sum size = sum;
    const bool negative = carry(&size) < 0;
    for (int i = 0; negative && i < BIG_DIGITS; i++)
        size.digit[i] = -sum.digit[i];
    carry(&size);
    int64_t remainder = 0;
    int top = 0;
    for (int i = BIG_DIGITS - 1; i >= 0; i--) {
        remainder = remainder * BASE + size.digit[i];
        size.digit[i] = remainder / divisor;
        remainder %= divisor;
        top = !top && size.digit[i] ? 16 * i + 15 : top;
    }
    while (top > 0 && !bit_of(&size, top))
        top--;

    const int least = BIG_POINT + format.least_exponent + 1 - precision;
    const int last = top - precision + 1 > least ? top - precision + 1 : least;
    uint64_t kept = 0;
    for (int place = top; place >= last; place--)
        kept = 2 * kept + bit_of(&size, place);
    bool more = remainder != 0;
    for (int place = last - 2; !more && place >= 0; place--)
        more = bit_of(&size, place);
    kept += bit_of(&size, last - 1) && (more || kept % 2);
    const double value = ldexp((double)kept, last - BIG_POINT);
    const double limited = format.saturates_at > 0       ? fmin(value, format.saturates_at)
                           : value >= ldexp(1, most + 1) ? INFINITY
                                                         : value;
    return limited * (negative ? -1 : 1);
}
