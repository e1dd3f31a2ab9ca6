/* A tally counts the ordinals of a window by their next digit, and finds the digit of a rank.
 * arguments.h has its layout. */
/* Needs: INDEX, INDEX_BITS, NVIDIA, ON_CPU, ORD, STRATEGY, UNROLL, VECTOR. */

/* A lone work-item shares no memory. */
#define ALONE (STRATEGY == STRATEGY_ITEM)

INLINE void meet(void)
{
    if (!ALONE)
        MEET(CLK_LOCAL_MEM_FENCE);
}

/* Adds to a count with 32-bit atomics, which every device has. */
#define DEFINE_ADD(name, space)                                                          \
    INLINE void name(space count_t *total, count_t more)                                 \
    {                                                                                    \
        space uint *word = (space uint *)total;                                          \
        const uint carry = atomic_add(word, (uint)more) > ~(uint)more;                   \
        if (INDEX_BITS == 64 && carry + (uint)((ulong)more >> 32))                       \
            atomic_add(word + 1, carry + (uint)((ulong)more >> 32));                     \
    }
DEFINE_ADD(add_local, __local)
DEFINE_ADD(add_global, __global)

INLINE void count_one(__local count_t *bin)
{
    if (ALONE)
        ++*bin;
    else if (INDEX_BITS == 32)
        atomic_inc((__local uint *)bin);
    else
        add_local(bin, 1);
}

/* The next digit of a window, which has `bins` values. */
typedef struct {
    ORD first; /* the window's lowest ordinal, shifted */
    uint shift, bins;
} digit_t;

/* For a window that starts at `low` and has so many bits left, of which the `lowest` are all 0. */
INLINE digit_t next_digit(ORD low, uint bits, uint lowest, const select_t *s)
{
    digit_t digit;
    digit.shift = max(bits, lowest + s->digit_bits) - s->digit_bits;
    digit.bins = 1u << (bits - digit.shift);
    digit.first = low >> digit.shift;
    return digit;
}

/* Where a lane counts. The bins are `apart` counts from each other. */
typedef struct {
    __local count_t *first;
    uint apart, spare;
} bins_t;

/* NVIDIA adds up a warp's increments of one count at once. Other GPUs take them in turn. The tallies of
 * every eighth team start in the same bank. */
INLINE bins_t bins_at(__local count_t *first, uint apart, const team_t *team)
{
    const bins_t bins = {first, apart, (NVIDIA ? team->number / 8 : team->lane) % SPARE_BINS};
    return bins;
}

/* A branch for each element would cost more than counting it. So those outside the bins are counted
 * in the spare ones after the last, where no rank reaches. */
INLINE void count_vector(V(ORD) ord, const digit_t *digit, const bins_t *to)
{
    const V(ORD) bins = (ord >> digit->shift) - digit->first;
#if ON_CPU && ALONE
    if (!any_component(bins < (ORD)digit->bins))
        return;
    const V(ORD) spare = CONVERT(V(ORD), component_rows());
#else
    const V(ORD) spare = to->spare;
#endif
    const COMPONENTS_V(ORD) bin = {min(bins, (ORD)digit->bins + spare)};
    /* A CPU reloads components from memory faster than it cuts them out of a register. */
    const ORD *at = bin.at;
    HIDE_ADDRESS(at);
    UNROLLED for (int j = 0; j < VECTOR; j++)
        count_one(to->first + (uint)at[j] * (ALONE ? 1 : to->apart));
}

/* A missing vector is not worth counting, unless it is one element. */
#define IS_COUNTED(hand, v) (VECTOR == 1 || (v) < (hand)->vectors)

IN_TEAM void count_hand(const hand_t *hand, const digit_t *digit, const bins_t *to)
{
    UNROLLED for (int v = 0; v < UNROLL; v++)
        if (IS_COUNTED(hand, v))
            count_vector(hand->ord[v], digit, to);
}

typedef CAT(UNSIGNED(INDEX), 4) __attribute__((aligned(16))) counts_t;

/* `count` is a multiple of 4. */
INLINE void clear_counts(__local count_t *tally, uint count, const team_t *team)
{
    for (uint i = team->lane; i < count / 4; i += team->lanes)
        ((__local counts_t *)tally)[i] = 0;
}

/* Fills in the sums. The whole group calls it. */
INLINE void sum_tally(__local count_t *tally, const team_t *team, const select_t *s)
{
    meet();
    for (uint bits = s->digit_bits; bits > 4; tally += 1u << bits, bits -= 4) {
        for (uint node = team->lane; node < 1u << (bits - 4); node += team->lanes) {
            /* Neighbouring lanes start in different banks. */
            counts_t sum = 0;
            UNROLLED for (uint i = 0; i < 4; i++)
                sum += ((__local counts_t *)tally)[4 * node + (i + node / 2) % 4];
            tally[(1u << bits) + node] = sum.x + sum.y + sum.z + sum.w;
        }
        meet();
    }
}

/* Gives the bin that holds a rank, and leaves the rank within that bin. */
IN_TEAM uint find_bin(const __local count_t *tally, count_t *rank, const select_t *s)
{
    const uint bins = 1u << s->digit_bits;
    uint node = 0;
    _Pragma("unroll 1") for (int level = (s->digit_bits - 1) / 4; level >= 0; level--) {
        const uint start = (level > 0) * bins + (level > 1) * bins / 16;
        const __local counts_t *from = (const __local counts_t *)(tally + start) + 4 * node;
        count_t sum = 0, before = 0;
        node *= 16;
        UNROLLED for (int i = 0; i < 4; i++) {
            const union { counts_t all; count_t at[4]; } counts = {from[i]};
            UNROLLED for (int j = 0; j < 4; j++) {
                sum += counts.at[j];
                node += sum <= *rank;
                before = sum <= *rank ? sum : before;
            }
        }
        *rank -= before;
        /* A rank is beyond the tally only if the input has changed between passes. */
        node = min(node, (bins >> 4 * level) - 1);
    }
    return node;
}
