/* Exchange by NVIDIA's shuffles, which need no local memory. */
/* Needs: no defines. */

#define SHUFFLES 1

INLINE uint item_number(void) { return get_local_id(0); }
INLINE uint subgroup_width(const grid_t *grid) { return 32; }

INLINE uint shuffled(uint word, uint distance)
{
    asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(word) : "r"(distance));
    return word;
}

#define HAS_VOTE

/* Whether any work-item of the warp, or of the group, says yes. */
INLINE bool vote(uint yes, bool in_group)
{
    if (in_group)
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; bar.red.or.pred p, 0, p; selp.u32 %0, 1, 0, p; }" : "+r"(yes));
    else
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.any.pred p, p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "+r"(yes));
    return yes;
}

INLINE void exchange(fold_t *other, const fold_t *state, uint distance, __local uint *room)
{
    words_t x = {*state};
    EACH_WORD(x.word[w] = shuffled(x.word[w], distance));
    *other = x.state;
}
