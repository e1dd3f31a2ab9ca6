/* The scratch of quantiles that take several launches, compiled by both the host and the device.
 *
 * Each slice has a ledger: its totals, two sets of windows, two sets of their counts, and with a
 * sample a bracket for each q. A pass reads one set and prepares the other. Each q has two windows,
 * for its rank and for the next. After the last ledger, each slice has a stock: its sample, and
 * then its candidates in that one's place or its squeezed counts behind it. If the passes are
 * steered, it has the candidates of each window instead. */
/* Needs: no defines. */
#ifndef FOLDCL_QUANTILE_ARGUMENTS_H
#define FOLDCL_QUANTILE_ARGUMENTS_H

typedef struct {
    uint64_t taken;
    uint32_t has_nan;
    uint32_t is_known; /* the pass after a sample has found those two */
} totals_t;

/* Where a window's rank is looked for. Any other value is the number of a bracket. */
#define IN_INPUT (-1)
#define FOUND (-2)
#define TO_KEEP (-3) /* the next pass keeps the window's ordinals as candidates */

typedef struct {
    uint64_t low, high;
    uint64_t rank; /* within the window */
    int64_t source;
} window_t;

/* Candidates are the ordinals strictly between the bounds. They are spread over regions, whose
 * sizes lie a line of the cache apart. */
#define MOST_REGIONS 64
#define REGION_WORDS 32
typedef struct {
    uint64_t bound[2];
    uint32_t may_repeat[2]; /* many elements may equal that bound */
    uint64_t below_low, up_to_low, up_to_high;
    uint64_t sizes[MOST_REGIONS * REGION_WORDS / 2];
} bracket_t;

/* A bracket reaches so many standard deviations of a sample's rank to each side, and so many ranks
 * more. It misses about once in 2,000 calls, which then read the input again for each digit. */
#define BRACKET_SIGMAS 3.5f
#define BRACKET_RANKS 3

/* The sample that steers the passes is far smaller. There may be thousands of slices, so it reaches
 * further, and misses one in a million. */
#define STEERING_SAMPLE 128
#define STEERING_SIGMAS 4.5f

/* Stocks are read in vectors. */
#define STOCKS_AT(ledgers_bytes) (((ledgers_bytes) + 127) / 128 * 128)

/* With no regions, the capacity is that of the squeezed counts. It is a multiple of 32. */
#define STOCK_BYTES(s, ord_bytes, count_bytes, brackets)                                           \
    ((s)->regions ? (uint64_t)(brackets) * (s)->regions * (s)->capacity * (ord_bytes)              \
                  : ((uint64_t)(ord_bytes) << (s)->sample_log2) + (s)->capacity * (count_bytes))

/* Steered passes keep so many candidates for each window. */
#define KEPT_BYTES(depth, capacity, ord_bytes) (2 * (depth) * (capacity) * (ord_bytes))

#define LEDGER_BYTES(depth, bits, count_bytes, brackets)                                           \
    (sizeof(totals_t) + 4 * (depth) * (sizeof(window_t) + ((uint64_t)(count_bytes) << (bits))) +   \
     (brackets) * sizeof(bracket_t))

#endif
