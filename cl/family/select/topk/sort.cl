/* Sorts a list of entries, best first. Its size is a power of two, and the same for the whole group. */
/* Needs: LISTS_IN_SCRATCH, STRATEGY. */

#if LISTS_IN_SCRATCH
typedef __global entry_t *list_t;
#define LIST_FENCE (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
typedef __local entry_t *list_t;
#define LIST_FENCE CLK_LOCAL_MEM_FENCE
#endif

INLINE void meet_at_list(void)
{
    if (STRATEGY != STRATEGY_ITEM)
        barrier(LIST_FENCE);
}

INLINE void sort_bitonic(list_t entry, uint size, const team_t *team)
{
    /* One loop over all steps: each pair of `run` and `distance` in turn. */
    for (uint run = 2, distance = 1; run <= size;) {
        for (uint pair = team->lane; pair < size / 2; pair += team->lanes) {
            const uint low = 2 * pair - (pair & (distance - 1));
            const entry_t a = entry[low], b = entry[low + distance];
            if (beats(b, a) == ((low & run) == 0)) {
                entry[low] = b;
                entry[low + distance] = a;
            }
        }
        meet_at_list();
        run = distance == 1 ? 2 * run : run;
        distance = distance == 1 ? run / 2 : distance / 2;
    }
}
