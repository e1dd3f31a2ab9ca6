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

INLINE void exchange(fold_t *other, const fold_t *state, uint distance, __local uint *room)
{
    words_t x = {*state};
    EACH_WORD(x.word[w] = shuffled(x.word[w], distance));
    *other = x.state;
}
