/* Exchange within the device's subgroups, by their shuffles if they have any. */
/* Needs: SHUFFLE. */

#define SHUFFLE_NONE 0
#define SHUFFLE_KHR 1
#define SHUFFLE_INTEL 2
#define SHUFFLES (SHUFFLE != SHUFFLE_NONE)

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

INLINE uint item_number(void)
{
    return get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
}

/* The compiler chooses the width for each kernel. */
INLINE uint subgroup_width(const grid_t *grid)
{
    const uint width = get_max_sub_group_size();
    return popcount(width) == 1 ? width : 1;
}

#if SHUFFLE == SHUFFLE_KHR
#define shuffled sub_group_shuffle_xor
#elif SHUFFLE == SHUFFLE_INTEL
#define shuffled intel_sub_group_shuffle_xor
#endif

INLINE void exchange(fold_t *other, const fold_t *state, uint distance, __local uint *room)
{
#if SHUFFLE == SHUFFLE_NONE
    publish(state, item_number(), room);
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    read_published(other, item_number() ^ distance, room);
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
#else
    words_t x = {*state};
    EACH_WORD(x.word[w] = shuffled(x.word[w], distance));
    *other = x.state;
#endif
}
