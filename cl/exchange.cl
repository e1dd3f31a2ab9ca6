/* Lane exchange, in three bodies. Each defines:
 *   item_number()      numbers a group's work-items, subgroup by subgroup
 *   subgroup_width()   a power of two
 *   exchange()         gets the state of the item whose number differs by `distance`,
 *                      a power of two below the width. The whole group calls it. */

#define EXCHANGE_LOCAL 0
#define EXCHANGE_PTX 1
#define EXCHANGE_SUBGROUPS 2

#define SHUFFLE_NONE 0
#define SHUFFLE_KHR 1
#define SHUFFLE_INTEL 2

#define STATE_WORDS ((int)sizeof(fold_t) / 4)
typedef union {
    fold_t state;
    uint word[STATE_WORDS];
} words_t;

/* Runs a statement for each word w. The first are spelt out: with a loop, even
 * an unrolled one, NVIDIA's compiler leaves a padded state in memory. */
#define WORD(n, statement) if (n < STATE_WORDS) { const int w = (n) % STATE_WORDS; statement; }
#define WORDS_4(n, s) WORD(n, s) WORD(n + 1, s) WORD(n + 2, s) WORD(n + 3, s)
#define WORDS_16(n, s) WORDS_4(n, s) WORDS_4(n + 4, s) WORDS_4(n + 8, s) WORDS_4(n + 12, s)
#if ON_CPU
#define EACH_WORD(s) _Pragma("nounroll") for (int w = 0; w < STATE_WORDS; w++) s
#else
#define EACH_WORD(s)                                                  \
    WORDS_16(0, s) WORDS_16(16, s) WORDS_16(32, s) WORDS_16(48, s)    \
    UNROLLED for (int w = 64; w < STATE_WORDS; w++) s
#endif

/* States lie in local memory word by word, which avoids bank conflicts. */
IN_TEAM void publish(const fold_t *state, uint item, uint items, __local uint *room)
{
    const words_t x = {*state};
    EACH_WORD(room[w * items + item] = x.word[w]);
}

IN_TEAM void read_published(fold_t *other, uint item, uint items, const __local uint *room)
{
    words_t x;
    EACH_WORD(x.word[w] = room[w * items + item]);
    *other = x.state;
}

#if EXCHANGE == EXCHANGE_PTX

INLINE uint item_number(void) { return get_local_id(0); }
INLINE uint subgroup_width(const stage_t *stage) { return 32; }

INLINE void exchange(fold_t *other, const fold_t *state, uint distance, __local uint *room)
{
    words_t x = {*state};
    EACH_WORD(asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(x.word[w]) : "r"(distance)));
    *other = x.state;
}

#elif EXCHANGE == EXCHANGE_SUBGROUPS

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

INLINE uint item_number(void)
{
    return get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
}

/* The compiler chooses the width for each kernel. */
INLINE uint subgroup_width(const stage_t *stage)
{
    const uint width = get_max_sub_group_size();
    return popcount(width) == 1 ? width : 1;
}

INLINE void exchange(fold_t *other, const fold_t *state, uint distance, __local uint *room)
{
#if SHUFFLE == SHUFFLE_NONE
    publish(state, item_number(), get_local_size(0), room);
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    read_published(other, item_number() ^ distance, get_local_size(0), room);
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
#else
    words_t x = {*state};
#if SHUFFLE == SHUFFLE_KHR
    EACH_WORD(x.word[w] = sub_group_shuffle_xor(x.word[w], distance));
#else
    EACH_WORD(x.word[w] = intel_sub_group_shuffle_xor(x.word[w], distance));
#endif
    *other = x.state;
#endif
}

#else

INLINE uint item_number(void) { return get_local_id(0); }
INLINE uint subgroup_width(const stage_t *stage) { return stage->subgroup_width; }

INLINE void exchange(fold_t *other, const fold_t *state, uint distance, __local uint *room)
{
    publish(state, item_number(), get_local_size(0), room);
    barrier(CLK_LOCAL_MEM_FENCE);
    read_published(other, item_number() ^ distance, get_local_size(0), room);
    barrier(CLK_LOCAL_MEM_FENCE);
}

#endif
