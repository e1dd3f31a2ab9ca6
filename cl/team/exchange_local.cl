/* Exchange through local memory, which every device has. */
/* Needs: no defines. */

#define SHUFFLES 0

INLINE uint item_number(void) { return get_local_id(0); }
INLINE uint subgroup_width(const grid_t *grid) { return grid->subgroup_width; }

INLINE void exchange(fold_t *other, const fold_t *state, uint distance, __local uint *room)
{
    publish(state, item_number(), room);
    barrier(CLK_LOCAL_MEM_FENCE);
    read_published(other, item_number() ^ distance, room);
    barrier(CLK_LOCAL_MEM_FENCE);
}
