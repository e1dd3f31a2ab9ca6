/* Numbers the cells, and shares out the jobs of kernels in which each work-item is on its own. */
/* Needs: STRATEGY. */

INLINE uint cell_of(number_t slice, uint bin, const bins_t *bins)
{
    return (uint)slice * bins->slice_step + bin * bins->bin_step;
}

/* Gives the cell's bin, and its slice. */
INLINE uint split_cell(uint cell, uint *slice, const bins_t *bins)
{
    const bool bins_are_inner = bins->bin_step == 1;
    const uint inner = bins_are_inner ? bins->count : bins->bin_step, outer = cell / inner;
    *slice = bins_are_inner ? outer : cell - outer * inner;
    return bins_are_inner ? cell - outer * inner : outer;
}

/* A work-item's jobs are neighbours. There is only one on a GPU. */
#define FOR_JOBS(job, count)                                                                          \
    _Pragma("unroll 1") for (ulong job = (grid.first_batch * get_local_size(0) + get_global_id(0)) * grid.rounds, \
                             end = min(job + grid.rounds, (ulong)(count)); job < end; job++)

#define AREA(type, number) ((__global type *)(scratch + bins.area_at[number]))

/* A barrier for a group that may be a lone work-item. */
INLINE void meet(void)
{
    if (STRATEGY != STRATEGY_ITEM)
        MEET(CLK_LOCAL_MEM_FENCE);
}

#define FOR_SHARE(i, count) _Pragma("unroll 1") for (uint i = get_local_id(0); i < (count); i += get_local_size(0))

/* What takes the blocks of family/fold/tiles.cl. It never declines one. */
#define TAKER(name) taker_##name
#define taker_try(taker, block) (taker_take(taker, block), 0)
#define taker_take_declined(taker, block, declined)
