/* Gives all of a team's lanes the least of their values, through two words of local memory that start with
 * all bits set. Each lane offers its value, and after a barrier the whole group takes the least. Atomics
 * have 32 bits, so a wide value takes a second barrier. */
/* Needs: VALUE. */

INLINE void clear_least(__local uint *words)
{
    words[0] = words[1] = UINT_MAX;
}

INLINE void offer_least(__local uint *words, UNSIGNED(VALUE) mine)
{
    atomic_min(words, (uint)(mine >> (BITS(VALUE) - 32)));
}

INLINE UNSIGNED(VALUE) take_least(__local uint *words, UNSIGNED(VALUE) mine)
{
#if BITS(VALUE) == 64
    if (words[0] == mine >> 32)
        atomic_min(words + 1, (uint)mine);
    MEET(CLK_LOCAL_MEM_FENCE);
    return (ulong)words[0] << 32 | words[1];
#else
    return words[0];
#endif
}
