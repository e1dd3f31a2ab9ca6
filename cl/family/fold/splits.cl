/* Merges the states of a worker's splits, in a fixed order, and writes its results. If axes are
 * deferred, the state takes the place of the first split's. */
/* Needs: DEFERS, NVIDIA, STAGED, STATE_BYTES, STRATEGY. */

AROUND_TEAM void merge_rounds(__global fold_t *states, __local uint *room, const team_t team,
                              const sink_t sink, const grid_t grid, const geometry_t geometry)
{
    _Pragma("nounroll") for (uint round = 0; round < grid.rounds; round++) {
        const number_t worker = worker_of(&team, round);
        const bool busy = worker < (number_t)geometry.workers;
        fold_t state = fold_identity();
        take_splits(&state, states + (busy ? worker : 0), team.lane, busy ? grid.splits : 0, team.lanes,
                    geometry.workers);
        merge_team(&state, &team, &grid, room);
        if (DEFERS && busy && team.lane == 0)
            states[worker] = state;
        else if (busy && team.lane == 0)
            fold_write(&state, &sink, worker, geometry.length, &geometry);
    }
}

__kernel void merge_splits(PARAMETERS)
{
    const sink_t sink = SINK;
    merge_rounds((__global fold_t *)scratch, team_room(room, 0), join_team(item_number(), &grid),
                 sink, grid, geometry);
}

/* OpenCL cannot order work-groups, so merging takes a second launch. PTX can:
 * there, the last group of a batch to finish does the same merge at once. */
#define CAN_MERGE_AT_ONCE (NVIDIA >= 7 && STRATEGY == STRATEGY_GROUP && !STAGED && !DEFERS && STATE_BYTES <= HUGE_STATE_BYTES)
#if CAN_MERGE_AT_ONCE

/* Each batch has a ticket, which is 0 before and after a call. */
INLINE bool is_last_split(__global uint *tickets, __local uint *room, const grid_t *grid)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        const uint last = (uint)grid->splits - 1;
        uint ticket;
        asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                     : "=r"(ticket)
                     : "l"(tickets + grid->first_batch + get_group_id(0)), "r"(last)
                     : "memory");
        *room = ticket == last;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const bool is_last = *room;
    barrier(CLK_LOCAL_MEM_FENCE);
    return is_last;
}

#endif
